package analyzer_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/analyzer/internal/rules"
	"github.com/chartvet/chartvet/internal/casetest"
	"github.com/chartvet/chartvet/parser"
)

func TestRuleExamples(t *testing.T) {
	for _, rule := range rules.All() {
		isOfRule := func(f analyzer.Finding) bool { return f.Rule == rule.Name }
		t.Run(rule.Name+"/reported", func(t *testing.T) {
			findings := findingsOfExample(t, rule.Example, rule.Example.Template)
			if !slices.ContainsFunc(findings, isOfRule) {
				t.Error("the example is not reported under its rule")
				for _, f := range findings {
					t.Log(describe(f))
				}
			}
		})
		if rule.Example.Mended == "" {
			continue
		}
		t.Run(rule.Name+"/mended", func(t *testing.T) {
			for _, f := range findingsOfExample(t, rule.Example, rule.Example.Mended) {
				if isOfRule(f) {
					t.Errorf("unwanted %s", describe(f))
				}
			}
		})
	}
}

func findingsOfExample(t *testing.T, example rules.Example, template string) []analyzer.Finding {
	t.Helper()
	casetest.Enter(t, []txtar.File{
		{Name: "Chart.yaml", Data: []byte("apiVersion: v2\nname: demo\nversion: 0.1.0\n" + example.Chart)},
		{Name: "values.yaml", Data: []byte(example.Values)},
		{Name: "templates/_helpers.tpl", Data: []byte(example.Helpers)},
		{Name: "templates/example.yaml", Data: []byte(template)},
		{Name: "given.yaml", Data: []byte(example.Given)},
	})
	if example.Before != "" {
		return findingsSince(t, example)
	}
	return findingsOf(t, analyzer.Options{Values: parser.Values{Files: []string{"given.yaml"}}}, ".")
}

// findingsSince compares the chart in the working directory with the example's older version.
func findingsSince(t *testing.T, example rules.Example) []analyzer.Finding {
	t.Helper()
	old := filepath.Join(t.TempDir(), "old")
	if err := errors.Join(os.CopyFS(old, os.DirFS(".")), os.WriteFile(filepath.Join(old, "templates/example.yaml"), []byte(example.Before), 0o600)); err != nil {
		t.Fatal(err)
	}
	report, err := newAnalyzer(t, analyzer.Options{}).Diff(loadAll(t, old)[0], loadAll(t, ".")[0])
	if err != nil {
		t.Fatal(err)
	}
	return report.Findings
}
