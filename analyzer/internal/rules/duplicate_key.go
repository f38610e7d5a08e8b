package rules

import (
	"fmt"
	"maps"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/trial"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

var _ = register(&Rule{
	Name:     "duplicate-key",
	Summary:  "A mapping gets one key twice, in the output or in a values file.",
	Severity: "warning; note where a user's map overrides a key on purpose",
	Text: `Helm keeps the last value and drops the first without a word. Kustomize, and so Flux and most post-renderers, refuse the document.

Keys that a user would add to a map are not compared with the chart's own.`,
	Example: Example{
		Values:   "debug: false\n",
		Template: "level: info\n{{- if .Values.debug }}\nlevel: debug\n{{- end }}\n",
		Mended:   "level: {{ ternary \"debug\" \"info\" .Values.debug }}\n",
	},
	check: func(p *Pass) []Finding {
		return append(p.flawsOf(manifest.DuplicateKey, describeDuplicate), p.repeatedValues()...)
	},
})

// repeatedValues finds the keys that are written twice in values.yaml, or in a file of the user.
func (p *Pass) repeatedValues() (findings []Finding) {
	add := func(name string, at, first source.Span) {
		f := Finding{Severity: Warning, At: at, Message: fmt.Sprintf("the key %q is given twice, and the first value is lost", name), Help: "merge the two"}
		f.Relate(first, "the first one")
		findings = append(findings, f)
	}
	for _, key := range p.Finder.Given.Sources.Keys() {
		if key.Repeats.File != nil {
			add(key.Path[len(key.Path)-1], key.Key, key.Repeats)
		}
	}
	var walk func(*chart.Key)
	walk = func(parent *chart.Key) {
		for _, key := range slices.SortedFunc(maps.Values(parent.Below), (*chart.Key).Compare) {
			if walk(key); key.Repeats != nil && !key.SaysTheSame(key.Repeats) {
				add(key.Name, key.At(), key.Repeats.At())
			}
		}
	}
	if p.knowsAllReads() {
		walk(p.keys())
	}
	return findings
}

func describeDuplicate(flaw *trial.Flaw, f *Finding) {
	f.Severity, f.Message = Warning, fmt.Sprintf("the key %q is given twice, and the first value is lost", flaw.Name)
	f.Help = "remove one of the two, or make their conditions exclude each other"
	switch {
	case flaw.Name == "apiVersion", flaw.Name == "kind" && f.Output[f.BadLine][0] != ' ':
		f.Message, f.Help = "two objects run together into one document, and the first is lost", "put --- between them"
	case flaw.InDefault != nil:
		f.Severity, f.Help = Note, "if "+flaw.Prints[0].String()+" is meant to override it, merge the two before they are printed"
	case flaw.Twin == flaw.At:
		f.Help = "each iteration of the loop gives it again; start each with a dash, to make it an item of a list"
	}
	f.Relate(flaw.Twin, "the first one")
}
