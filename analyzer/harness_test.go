package analyzer_test

import (
	"fmt"
	"testing"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/parser"
)

func newAnalyzer(t testing.TB, options analyzer.Options) *analyzer.Analyzer {
	t.Helper()
	a, err := analyzer.New(options)
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func loadAll(t testing.TB, paths ...string) (inputs []*parser.Input) {
	t.Helper()
	targets, errs := parser.Find(paths)
	if errs != nil {
		t.Fatal(errs)
	}
	for _, target := range targets {
		input, err := parser.Load(target, nil)
		if err != nil {
			t.Fatal(err)
		}
		inputs = append(inputs, input)
	}
	return inputs
}

// reportOf analyses paths through the public API.
func reportOf(t *testing.T, options analyzer.Options, paths ...string) analyzer.Report {
	t.Helper()
	a := newAnalyzer(t, options)
	var reports []analyzer.Report
	for _, input := range loadAll(t, paths...) {
		report, err := a.Analyze(input)
		if err != nil {
			t.Fatal(err)
		}
		reports = append(reports, report)
	}
	return analyzer.Merge(reports...)
}

func findingsOf(t *testing.T, options analyzer.Options, paths ...string) []analyzer.Finding {
	t.Helper()
	return reportOf(t, options, paths...).Findings
}

func describe(f analyzer.Finding) string {
	return fmt.Sprintf("%s %s at %s:%d: %s", f.Severity, f.Rule, f.Location.File, f.Location.Line, f.Message)
}
