package witness

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A Sketcher makes assignments in which to look for a fault. Unlike a witness, such an assignment may be one that the chart refuses.
type Sketcher struct {
	search  *search
	samples map[*value.Slot][]value.Setting
}

// NewSketcher returns a sketcher for the finder's inputs.
func (f *Finder) NewSketcher() *Sketcher {
	return &Sketcher{newSearch(f, Goal{Guard: bdd.True, Hasty: true}, false), map[*value.Slot][]value.Setting{}}
}

// Sketch returns a small assignment that meets a guard, or nil if it finds none.
func (k *Sketcher) Sketch(g bdd.Guard) *value.Assignment {
	s := k.search
	s.guard, s.roundsLeft = s.And(g, s.Searched), budget.SketchRounds
	assignment := s.next()
	if assignment == nil && s.roundsLeft == 0 {
		s.GiveUp(budget.Layout)
	}
	return assignment
}

// Versions returns the defaults on the versions that suit a guard best, or nil if none does.
func (k *Sketcher) Versions(g bdd.Guard) *value.Assignment {
	s := k.search
	if kube, helm, rest := s.bestVersions(s.And(g, s.Searched)); rest != bdd.False {
		return s.NewAssignment(kube, helm)
	}
	return nil
}

// MayChange reports whether a user would set a slot.
func (k *Sketcher) MayChange(slot *value.Slot) bool { return k.search.mayChange(slot) }

// SecondEntry returns a setting that gives a second entry to a collection that has one.
func (k *Sketcher) SecondEntry(a *value.Assignment, slot *value.Slot) (_ value.Setting, ok bool) {
	switch v := a.ValueOf(slot).(type) {
	case []any:
		if len(v) == 1 {
			return value.Setting{Slot: slot.Element(1), Value: v[0]}, true
		}
	case map[string]any:
		if len(v) == 1 {
			extra := slot.Extra(0)
			if a.Changes(extra) {
				extra = slot.Extra(1)
			}
			for _, first := range v {
				return value.Setting{Slot: extra, Value: first}, true
			}
		}
	}
	return value.Setting{}, false
}

// Samples returns, for each kind that a slot can have, a setting that makes it true. The most natural comes first.
func (k *Sketcher) Samples(slot *value.Slot) []value.Setting {
	samples, known := k.samples[slot]
	if known {
		return samples
	}
	seen := value.Kind(0)
	for _, setting := range k.search.candidates(slot, nil) {
		v := k.search.Defaults.With(setting).ValueOf(slot)
		if kind := value.KindOf(v); value.IsTrue(v) && seen&kind == 0 {
			seen, samples = seen|kind, append(samples, setting)
		}
	}
	k.samples[slot] = slices.Clip(samples)
	return k.samples[slot]
}
