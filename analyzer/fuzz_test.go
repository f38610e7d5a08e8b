package analyzer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/parser"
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

const fuzzedObjects = `apiVersion: example.com/v1
kind: Widget
metadata: {name: {{ .Values.name }}}
spec:
  size: {{ .Values.port }}
  {{- if .Values.image.enabled }}
  tag: {{ .Values.image.tag }}
  {{- end }}
  labels: {{- toYaml .Values.labels | nindent 4 }}
`

// fuzzFile analyses a small chart with options that name a file of any content. That may be refused, but with no internal error.
func fuzzFile(f *testing.F, optionsFor func(file string) analyzer.Options, seeds ...string) {
	f.Helper()
	dir := f.TempDir()
	files := chartOf("name: web\nport: 80\nlabels: {}\nimage: {tag: '1.2', enabled: false}\n", txtar.File{Name: "templates/a.yaml", Data: []byte(fuzzedObjects)})
	if err := txtar.Write(&txtar.Archive{Files: files}, dir); err != nil {
		f.Fatal(err)
	}
	for _, seed := range seeds {
		f.Add([]byte(seed))
	}
	input, file := loadAll(f, dir)[0], filepath.Join(f.TempDir(), "given.yaml")
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := os.WriteFile(file, data, 0o600); err != nil {
			t.Fatal(err)
		}
		a, err := analyzer.New(optionsFor(file))
		if err != nil {
			return
		}
		if _, err := a.Analyze(input); err != nil && strings.Contains(err.Error(), "internal error") {
			t.Fatal(err)
		}
	})
}

func FuzzValuesFile(f *testing.F) {
	fuzzFile(f, func(file string) analyzer.Options {
		return analyzer.Options{Values: parser.Values{Files: []string{file}}, Exact: true}
	},
		"naem: a\r\nimage:\r\n  tag: 1.30\r\n", "x: &x {a: b}\nlabels:\n  <<: *x\n---\nimage: text\n", `{"port": "no", "port": [1e9], "password": "secret"}`, "\ufeffimage: {enabled: \"false\"}")
}

func FuzzDefinitions(f *testing.F) {
	fuzzFile(f, func(file string) analyzer.Options { return analyzer.Options{CRDs: []string{file}} }, `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget}
  versions:
  - name: v1
    served: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [tag]
            properties:
              size: {type: integer, enum: [1, 2]}
              tag: {type: string, pattern: "^v", nullable: true}
              labels: {type: object, additionalProperties: {type: string}}
              ports: {type: array, items: {type: object}, x-kubernetes-list-map-keys: [name]}
`)
}

// FuzzDiff fails on an internal error, and if a template differs from itself.
func FuzzDiff(f *testing.F) {
	dir := f.TempDir()
	if err := txtar.Write(&txtar.Archive{Files: chartOf("name: web\nport: 80\nlabels: {}\nimage: {tag: '1.2', enabled: false}\n", txtar.File{Name: "templates/a.yaml"})}, dir); err != nil {
		f.Fatal(err)
	}
	for _, kind := range []string{"StatefulSet", "Secret", "List", "{{ .Values.name }}"} {
		text := strings.Replace(fuzzedObjects, "Widget", kind, 1)
		f.Add(text, strings.Replace(text, "size:", "selector: |\n    {{ required \"x\" .Values.y }}", 1))
	}
	f.Add("", "\x00:")
	input, a := loadAll(f, dir)[0], newAnalyzer(f, analyzer.Options{})
	f.Fuzz(func(t *testing.T, oldText, newText string) {
		before, err := input.With(map[string]string{input.Path + "/templates/a.yaml": oldText})
		after, err2 := input.With(map[string]string{input.Path + "/templates/a.yaml": newText})
		if err != nil || err2 != nil {
			return
		}
		report, err := a.Diff(before, after)
		if err != nil && strings.Contains(err.Error(), "internal error") {
			t.Fatal(err)
		}
		if oldText == newText && len(report.Findings) > 0 {
			t.Errorf("it differs from itself: %s", describe(report.Findings[0]))
		}
	})
}
