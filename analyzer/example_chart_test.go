package analyzer_test

import (
	"slices"
	"testing"

	"github.com/chartvet/chartvet/analyzer"
)

// The example chart is the first thing that a new user runs.
func TestExampleChart(t *testing.T) {
	t.Chdir("../testdata/example")
	var got []string
	for _, f := range findingsOf(t, analyzer.Options{}, ".") {
		if f.Severity != analyzer.Note {
			got = append(got, f.Location.File+" "+f.Rule)
		}
	}
	want := []string{
		"templates/_helpers.tpl api-unreachable",
		"templates/autoscaler.yaml api-unavailable",
		"templates/disruptionbudget.yaml incompatible-comparison",
		"templates/ingress.yaml nil-dereference",
		"templates/networkpolicy.yaml api-unknown",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}
