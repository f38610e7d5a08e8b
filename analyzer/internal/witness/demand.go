package witness

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/inputs"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// demands are what a chart asks of every input, through fail, required or a schema, and what an ordinary search cannot give it.
type demands struct {
	learnt bool
	// settings meet them all.
	settings []value.Setting
	// If there are none, these are the ones that the defaults break. A witness leaves them as they are, and is masked.
	refusals   []*eval.Fault
	violations []run.Violation
}

func (d demands) leavesBroken(slot *value.Slot) bool {
	return slices.ContainsFunc(d.violations, func(v run.Violation) bool { return v.Slot == slot })
}

// isStuckOnDemand reports whether a search has failed at a demand that some input may yet meet together with the goal.
func (s *search) isStuckOnDemand() (stuck bool) {
	refusals := slices.DeleteFunc(slices.Clone(s.avoided), func(fault *eval.Fault) bool { return fault.Class != funcs.Refusal })
	if s.metSchema || len(refusals) == 0 {
		return s.metSchema
	}
	stuck = true
	s.Within(budget.SmallGoal, func() {
		rest := s.And(s.goal.Guard, s.Searched)
		for _, refusal := range refusals {
			if !s.Implies(s.Searched, refusal.Guard) {
				rest = s.And(rest, refusal.Guard.Not())
			}
		}
		stuck = rest != bdd.False
	})
	return stuck
}

// learnDemands looks once for an input that the chart accepts.
func (f *Finder) learnDemands() {
	if f.demands.learnt {
		return
	}
	f.demands.learnt = true
	anything := Goal{Guard: bdd.True, Despite: func(fault *eval.Fault) bool { return fault.Class != funcs.Refusal }}
	for _, thorough := range []bool{false, true} {
		var found *Witness
		f.Space.Within(budget.Demands, func() {
			s := newSearch(f, anything, thorough)
			found = s.solve(s.next())
		})
		if found != nil {
			if thorough {
				f.demands.settings = found.Assignment.Settings
			}
			return
		}
	}
	defaults := f.AnyInput(f.Space.Helms[len(f.Space.Helms)-1]).Assignment
	f.Space.Within(budget.Demands, func() { f.demands.settings = f.fromTrials(defaults) })
	if f.demands.settings == nil {
		f.demands.refusals, f.demands.violations = f.refusalsOf(defaults), f.Violations(defaults, f.Facts.Enabled)
	}
}

// fromTrials returns what it takes to be accepted of the first values that the chart is tested with and accepts.
func (f *Finder) fromTrials(defaults *value.Assignment) []value.Setting {
	if f.Values == nil {
		return nil
	}
	accepts := func(a *value.Assignment) bool {
		return f.refusalsOf(a) == nil && f.Violations(a, f.Facts.Enabled) == nil
	}
	for _, values := range f.Program.Release.Root.Trials() {
		if a := defaults.Having(inputs.SettingsOf(f.Values, values)); accepts(a) {
			return a.Shrink(accepts).Settings
		}
	}
	return nil
}

func (f *Finder) refusalsOf(a *value.Assignment) (all []*eval.Fault) {
	for _, fault := range f.Facts.Faults {
		if fault.Class == funcs.Refusal {
			if holds, _ := a.Holds(fault.Guard); holds {
				all = append(all, fault)
			}
		}
	}
	return all
}

// leavesUnmet reports whether a refusal, perhaps of a replay, is one that no search can get past and that has no part in the goal.
func (s *search) leavesUnmet(refusal *eval.Fault) bool {
	i := slices.IndexFunc(s.demands.refusals, func(known *eval.Fault) bool { return eval.SamePlace(known.Place, refusal.Place) })
	if i < 0 {
		return false
	}
	guard := s.demands.refusals[i].Guard
	if s.Implies(s.Searched, guard) { // nothing tells what it tests, and a later failure may be what it is there to prevent
		return s.goal.Place == nil && s.goal.Keep == nil
	}
	tested, _ := s.Influences(value.Boolean(guard))
	return s.Overlap(s.goal.Guard, guard.Not()) && !slices.ContainsFunc(tested, func(slot *value.Slot) bool { return slices.ContainsFunc(s.goal.Keep, slot.Within) })
}
