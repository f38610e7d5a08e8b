package main

import "github.com/chartvet/chartvet/analyzer"

// origins says which inputs gave each finding of a merged report. Charts that share a file may have different settings.
type origins map[site][]origin

type site struct {
	rule string
	at   analyzer.Location
}

// An origin is an input, with the severity that its configuration gives the finding.
type origin struct {
	*job
	severity analyzer.Severity
}

func originsOf(results []result) origins {
	all := origins{}
	for i := range results {
		for _, f := range results[i].report.Findings {
			all[site{f.Rule, f.Location}] = append(all.of(f), origin{&results[i].job, f.Severity})
		}
	}
	return all
}

func (o origins) of(f analyzer.Finding) []origin { return o[site{f.Rule, f.Location}] }

// fails reports whether a finding is at or above the threshold of any input that gave it.
func (o origins) fails(f analyzer.Finding) bool {
	for _, from := range o.of(f) {
		threshold := analyzer.Severity(from.failOn)
		if from.failOn != "never" && f.Severity.AtLeast(threshold) && from.severity.AtLeast(threshold) {
			return true
		}
	}
	return false
}
