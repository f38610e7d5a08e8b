package eval

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// runOrDegrade runs each entry. Where a part of one is too costly, it runs that entry again with only the versions symbolic.
func (r *run) runOrDegrade() {
	var onDefaults *run
	for _, entry := range r.program.Entries {
		r.cutShort = false
		if r.Spent() > budget.Evaluation || !r.Apart(budget.Activation, func() { r.runEntry(entry) }) {
			r.degrade(entry)
		}
		if !r.cutShort || r.program.TakesData() || r.Spent() > budget.Evaluation+budget.File {
			continue
		}
		if onDefaults == nil {
			in := r.in
			in.Values, in.Supported = r.program.Release.Values, bdd.False
			onDefaults = newRun(r.program, in, r.facts)
			// That the defaults are refused says nothing about other values, and would rule out every witness.
			onDefaults.Named, onDefaults.dropsRefusals = r.Named, !value.SlotOf(r.in.Values).Fixed
		}
		r.Apart(budget.Activation, func() { onDefaults.runEntry(entry) })
	}
}

// isOverBudget reports whether a call is not to be followed.
func (r *run) isOverBudget(def *Definition) bool {
	switch {
	case r.tooCostly[def]:
		r.cutShort = true
	case r.Mode == value.Reasonable && r.Charged()-r.entryStart > budget.File:
		r.noteDegraded(r.entry)
	default:
		return false
	}
	return true
}

// degrade gives a definition up, for all later calls too.
func (r *run) degrade(def *Definition) {
	if r.tooCostly[def] = true; def.File.Path == "" {
		def = r.entry
	}
	r.noteDegraded(def)
}

func (r *run) noteDegraded(def *Definition) {
	if r.cutShort = true; !slices.Contains(r.facts.Degraded, def) {
		r.facts.Degraded = append(r.facts.Degraded, def)
	}
}
