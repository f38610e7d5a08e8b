package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/near"
)

var severities = []string{"error", "warning", "note"}

// filterFlags choose the findings that a run is about.
type filterFlags struct {
	minSeverity string
	rules       []string
}

func (f *filterFlags) addTo(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.minSeverity, "min-severity", "note", "lowest `severity` to report: error, warning or note")
	cmd.Flags().StringSliceVar(&f.rules, "rule", nil, "report only the findings of these `rules` (repeatable, or with commas)")
}

func (f *filterFlags) validate() error {
	if !slices.Contains(severities, f.minSeverity) {
		return fmt.Errorf("--min-severity: %q is not error, warning or note", f.minSeverity)
	}
	var known []string
	for _, r := range analyzer.Rules() {
		known = append(known, r.Name)
	}
	for i, name := range f.rules {
		if f.rules[i] = strings.TrimSpace(name); slices.Contains(known, f.rules[i]) {
			continue
		}
		if meant := near.Name(name, known); meant != "" {
			return fmt.Errorf("--rule: no rule is named %q; did you mean %s?", name, meant)
		}
		return fmt.Errorf("--rule: no rule is named %q; 'chartvet rules' lists them", name)
	}
	return nil
}

func (f *filterFlags) wants(x analyzer.Finding) bool {
	return x.Severity.AtLeast(analyzer.Severity(f.minSeverity)) && (len(f.rules) == 0 || slices.Contains(f.rules, x.Rule))
}

func (f *filterFlags) split(findings []analyzer.Finding) (shown, hidden []analyzer.Finding) {
	shown = []analyzer.Finding{} // not null in JSON
	for _, x := range findings {
		if f.wants(x) {
			shown = append(shown, x)
		} else {
			hidden = append(hidden, x)
		}
	}
	return shown, hidden
}

// narrow returns jobs that see only the wanted findings, so that nothing is fixed which the report would not show.
func (f *filterFlags) narrow(jobs []job) []job {
	jobs = slices.Clone(jobs)
	for i, j := range jobs {
		jobs[i].config = j.config.Only(f.wants)
	}
	return jobs
}
