package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

// stopsBefore names what Helm stops at before it shows a finding with its witness, in Helm's order.
func (p *Pass) stopsBefore(f Finding) (stops []string) {
	w := f.Witness
	add := func(what string, at source.Span, detail string) {
		if at != f.At {
			stops = append(stops, strings.TrimSuffix(fmt.Sprintf("%s at %s:%d: %s", what, at.File.Path, at.Line(), detail), ": "))
		}
	}
	if names := p.absentDependencies(); names != nil {
		stops = append(stops, fmt.Sprintf("what charts/ lacks (%s); run 'helm dependency build'", strings.Join(names, ", ")))
	}
	if at, broken := p.Survey.FirstFault(w.Replay.Helm); broken {
		add("the finding", at, "")
	}
	if len(w.Breaks) > 0 {
		add("the demand", w.Breaks[0].Chart.Schema.Line(1), fmt.Sprintf("%s: %s", w.Breaks[0].Slot, w.Breaks[0].Reason()))
	}
	switch stop := w.MaskedBy; {
	case stop == nil, stop.FromDependency && stops != nil:
	case stop.Class == funcs.Refusal:
		add("the demand", stop.Visible().Span(), shortened(stop.Message))
	case p.absentDependencies() == nil || stopsOf(p.failures())(stop):
		add("the finding", stop.Visible().Span(), "")
	}
	if f.Emitter == nil {
		return stops
	}
	for _, flaw := range p.flaws() {
		// Helm reads the files by name.
		if flaw.Class == manifest.Unparsable && (!f.ShowsAll || flaw.Entry.Name < f.Emitter.Name) && flaw.HappensIn(w.Assignment) {
			add("the broken YAML", flaw.At, "")
			break
		}
	}
	return stops
}

// absentDependencies returns the names of those that Helm wants in charts/, even if they are off.
func (p *Pass) absentDependencies() (names []string) {
	p.root().Walk(func(c *chart.Chart, path []string) {
		if c.Unbuilt && len(path) == 1 {
			names = append(names, c.Name)
		}
		for _, missing := range c.Missing {
			names = append(names, missing.Name)
		}
	})
	slices.Sort(names)
	return slices.Compact(names)
}
