package gotrace_test

import (
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/gotrace"
	"github.com/chartvet/chartvet/internal/casetest"
)

// TestCases runs testdata/go. Each archive holds a module, and the lines "traced N", "untraced N" and "untyped N" give the counts of the summary.
func TestCases(t *testing.T) {
	casetest.Run(t, "../../../../testdata/go", func(t *testing.T, c casetest.Case) {
		report := reportOf(t, load(t, c.Archive))
		c.Check(t, report.Findings)
		summary := report.Charts[0]
		for keyword, count := range map[string]int{"traced": summary.Traced, "untraced": summary.Untraced, "untyped": summary.Untyped} {
			if want := c.Lines(keyword); want != nil && want[0] != strconv.Itoa(count) {
				t.Errorf("%s %d, want %s; gaps: %v", keyword, count, want[0], summary.Gaps)
			}
		}
	})
}

// load writes a module to a new working directory.
func load(t testing.TB, module *txtar.Archive) []gotrace.Package {
	t.Helper()
	casetest.Enter(t, module.Files)
	packages, errs := gotrace.Load(t.Context(), []string{"./..."}, "")
	if errs != nil {
		t.Fatal(errs)
	}
	return packages
}

func reportOf(t testing.TB, packages []gotrace.Package) analyzer.Report {
	t.Helper()
	program, err := gotrace.Trace(packages)
	if err != nil {
		t.Fatal(err)
	}
	a, err := analyzer.New(analyzer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	report, err := a.AnalyzeGo(".", program)
	if err != nil {
		t.Fatal(err)
	}
	return report
}
