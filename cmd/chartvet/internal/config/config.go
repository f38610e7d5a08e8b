// Package config reads .chartvet.yaml, and applies it to the options and the findings of each chart.
package config

import (
	"slices"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/checkout"
)

// off stands in the place of a severity for a rule that is not reported.
const off analyzer.Severity = "off"

// A Config is one configuration file. The zero value changes nothing.
type Config struct {
	dir     string // absolute; patterns start here
	exclude []string
	// layers holds the file's own settings, and then its overrides. Later ones win.
	layers   []layer
	baseline string // from the working directory
	failOn   string
	wanted   func(analyzer.Finding) bool // nil for all

	environments []Environment
	charts       []string
}

// Baseline returns the file of accepted findings, or "". It need not exist.
func (c *Config) Baseline() string { return c.baseline }

// FailOn returns the lowest severity that fails a run, "never", or "" if the file does not say.
func (c *Config) FailOn() string { return c.failOn }

// Only returns a copy whose Apply also drops what is not wanted at its configured severity.
func (c *Config) Only(wanted func(analyzer.Finding) bool) *Config {
	narrowed := *c
	narrowed.wanted = wanted
	return &narrowed
}

// A layer is a group of settings. Nil and empty ones are not given.
type layer struct {
	paths                     []string // nil for everywhere
	kubeVersion, helmVersion  *string
	exact                     *bool
	values, apiVersions, crds []string
	customAPIs                []analyzer.CustomAPI
	rules                     map[string]analyzer.Severity
	functions                 []string // given even if it is empty
}

// Excludes reports whether a chart or a file is to be left out.
func (c *Config) Excludes(path string) bool { return c.matches(c.exclude, path) }

// Options returns the options for the chart or plain template at a path.
func (c *Config) Options(path string) (o analyzer.Options) {
	for _, l := range c.layersAt(path) {
		assign(&o.KubeVersion, l.kubeVersion)
		assign(&o.HelmVersion, l.helmVersion)
		assign(&o.Exact, l.exact)
		o.Values.Files = append(o.Values.Files, l.values...)
		o.APIVersions = append(o.APIVersions, l.apiVersions...)
		o.CRDs = slices.Concat(l.crds, o.CRDs) // the first definition of a kind wins
		if l.functions != nil {
			o.Functions = append(append([]string{}, o.Functions...), l.functions...)
		}
		for _, api := range l.customAPIs {
			o.CustomAPIs = append(slices.DeleteFunc(o.CustomAPIs, sameAPI(api)), api)
		}
	}
	return o
}

func assign[T any](to, from *T) {
	if from != nil {
		*to = *from
	}
}

// Apply gives findings their configured severities, and drops those in excluded files or of rules that are off.
func (c *Config) Apply(findings []analyzer.Finding) (kept []analyzer.Finding) {
	for _, f := range findings {
		for _, l := range c.layersAt(f.Location.File) {
			if severity, ok := l.rules[f.Rule]; ok {
				f.Severity = severity
			}
		}
		if f.Severity != off && !c.Excludes(f.Location.File) && (c.wanted == nil || c.wanted(f)) {
			kept = append(kept, f)
		}
	}
	return kept
}

func (c *Config) layersAt(path string) []layer {
	return slices.DeleteFunc(slices.Clone(c.layers), func(l layer) bool { return l.paths != nil && !c.matches(l.paths, path) })
}

// matches reports whether a pattern matches the path or a folder above it.
func (c *Config) matches(patterns []string, path string) bool {
	if len(patterns) == 0 {
		return false
	}
	relative := checkout.Relative(c.dir, absolute(path))
	if relative == "." { // not a name for * to match
		return slices.Contains(patterns, "**")
	}
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		return doublestar.MatchUnvalidated(pattern, relative) || doublestar.MatchUnvalidated(pattern+"/**", relative)
	})
}
