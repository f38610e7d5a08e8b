package trial

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
)

// tryExample records the defect that one of the chart's examples gives. Unlike a made-up value, that is proper, so the chart is to blame.
func (t *Trial) tryExample(f *file, doubt yamltree.Doubt, at place) {
	s, input := t.space, doubt.Example[0].Slot.Collection()
	isExample := func(slot *value.Slot) bool {
		return slices.ContainsFunc(doubt.Example, func(example value.Setting) bool { return slot.Within(example.Slot) })
	}
	g := s.And(s.And(doubt.Guard, f.avoid.Not()), s.Truthy(input.Term()))
	a := t.sketcher.Sketch(g)
	if a == nil {
		return
	}
	f.tried[at]++
	a = a.Having(append(slices.DeleteFunc(slices.Clone(a.Settings), func(other value.Setting) bool { return isExample(other.Slot) }), doubt.Example...))
	if !a.Meets(g) {
		return
	}
	for _, o := range t.occurrences(t.filledView(f, a, g, yamltree.Doubt{}), at.outermost) {
		if !slices.ContainsFunc(t.operands(o), isExample) {
			continue
		}
		found := o.Class == manifest.Unparsable || o.Class == at.class
		if o.Class == manifest.BadField {
			o, found = t.onAffectedCluster(o)
		}
		if found && t.examined.add(suspicion{o.Class, "", doubt.At.Span(), at.outermost}) {
			t.record(o, nil).Example, f.tried[at] = input, budget.TrialsPerPlace
			return
		}
	}
}
