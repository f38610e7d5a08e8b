package analyzer_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
)

// FuzzTemplate fails on an internal error, and on a finding that points outside its file.
func FuzzTemplate(f *testing.F) {
	const values = "on: false\nname: web\nport: 80\nnone: null\nlabels: {}\nlist: [a, {b: 1}]\nimage: {tag: 1.2.3, enabled: true}\ntext: '{{ .Release.Name }}'\n"
	cases, err := filepath.Glob("../testdata/cases/*.txtar")
	if err != nil {
		f.Fatal(err)
	}
	for _, name := range cases {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			f.Fatal(err)
		}
		var whole strings.Builder
		for _, file := range archive.Files {
			if strings.HasPrefix(file.Name, "templates/") {
				whole.Write(file.Data)
			}
		}
		f.Add(whole.String())
	}
	for _, function := range funcs.Names() {
		f.Add(fmt.Sprintf("a: {{ %[1]s .Values.labels }}\n{{ if %[1]s .Values.name .Values.list }}{{ %[1]s 1 .Values.none $ }}{{ end }}", function))
	}
	dir := f.TempDir()
	if err := txtar.Write(&txtar.Archive{Files: chartOf(values, txtar.File{Name: "templates/a.yaml"})}, dir); err != nil {
		f.Fatal(err)
	}
	input, a := loadAll(f, dir)[0], newAnalyzer(f, analyzer.Options{})
	f.Fuzz(func(t *testing.T, text string) {
		edited, err := input.With(map[string]string{input.Path + "/templates/a.yaml": text})
		if err != nil {
			return // a clear refusal
		}
		report, err := a.Analyze(edited)
		if err != nil {
			t.Fatal(err)
		}
		for _, finding := range report.Findings {
			if l := finding.Location; strings.HasSuffix(l.File, "a.yaml") && (l.Line < 1 || l.EndLine < l.Line || l.EndLine > 1+strings.Count(text, "\n")) {
				t.Errorf("outside the file: %+v", finding)
			}
		}
	})
}
