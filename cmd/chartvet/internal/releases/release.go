// Package releases finds configurations: values files in charts, environments, Flux HelmReleases and Argo CD Applications.
package releases

import (
	"fmt"
	"slices"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/config"
	"github.com/chartvet/chartvet/internal/given"
)

// A Release is a chart with what one installation gives it.
type Release struct {
	// Title is how reports name it.
	Title string
	// Environment is its name in .chartvet.yaml, if it is one of those.
	Environment string
	// File declares it, at Line. Line is 0 unless that is a Flux or Argo CD object.
	File string
	Line int
	// Files are those that its values come from, and File.
	Files []string

	Chart   string // a folder or an archive
	Config  *config.Config
	Options analyzer.Options

	// Skipped says why it cannot be checked, if so. Pull is then the command that would get its chart, or empty.
	Skipped, Pull string
	// Err is set if its own files are at fault.
	Err error
}

// ID tells it from all others.
func (r *Release) ID() string { return fmt.Sprintf("%s:%d: %s", r.File, r.Line, r.Title) }

// Narrow keeps the findings that concern whoever installs the chart, and names the release in them.
// What holds whatever the values are, such as dead code, is for the chart's own check.
func (r *Release) Narrow(report analyzer.Report) analyzer.Report {
	report.Findings = slices.DeleteFunc(report.Findings, func(f analyzer.Finding) bool {
		inConfiguration := slices.Contains(r.Files, f.Location.File) || slices.Contains(r.Options.Values.Files, f.Location.File)
		return !inConfiguration && f.Witness == nil && f.Severity != analyzer.Error && f.Rule != "missing-dependency"
	})
	for i := range report.Findings {
		report.Findings[i].Configurations = []string{r.Title}
	}
	for i := range report.Charts {
		report.Charts[i].Configuration = r.Title
	}
	return report
}

// Analyzer returns one for options that start from the release's. Its error says which release is meant.
func (r *Release) Analyzer(options analyzer.Options) (*analyzer.Analyzer, error) {
	if r.Err != nil {
		return nil, r.Err
	}
	a, err := analyzer.New(options)
	if err != nil && r.Line > 0 {
		err = fmt.Errorf("%s: %w", r.ID(), err)
	}
	return a, err
}

// add lays values over the earlier ones. The first error is kept.
func (r *Release) add(layer *given.Layer, err error) {
	if err != nil {
		r.fail(err)
	} else {
		r.Options.Values.Beneath = append(r.Options.Values.Beneath, layer)
	}
}

func (r *Release) fail(err error) {
	if r.Err == nil {
		r.Err = err
	}
}

// addUnknown leaves free what an argument such as a.b[0]=… would set, or all values if the key is empty.
func (r *Release) addUnknown(key string) {
	if fluxVariable.MatchString(key) {
		key = ""
	}
	r.add(given.UnknownAt(key), nil)
}
