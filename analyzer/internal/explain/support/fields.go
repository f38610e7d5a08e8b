package support

import (
	"fmt"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/inputs"
	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/trial"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
)

// addFields counts the fields that a minor lacks. Each minor has a trial of its own, as if it alone were promised:
// one for all would see only the outer of two nested fields that came at different times.
func (t *tabulator) addFields() {
	doubts := make([][]yamltree.Doubt, len(t.index))
	for i, file := range t.index {
		t.Try(budget.Reading, budget.Queries, func() { doubts[i] = file.BadFields(nil, 1, inputs.Examples{}.ToTry) })
	}
	var tried []bdd.Guard
	var byDefault, other *Bound
	for minor := t.examined.Last; minor >= t.examined.First; minor-- {
		// Only the newest run of minors that work is reported, so what lies below that need not be tried.
		if !t.defaults.isOpen(minor, t.examined) && !t.anyValues.isOpen(minor, t.examined) {
			continue
		}
		if guards := t.stakesOn(minor, doubts); !slices.Equal(guards, tried) { // minors that are alike share one trial
			tried = guards
			byDefault, other = t.missingFields(minor, doubts)
		}
		t.add(minor, true, byDefault)
		t.add(minor, false, other)
	}
}

// stakesOn returns all that a trial on a minor depends on: what remains of each doubt, and whether its file's objects are served.
func (t *tabulator) stakesOn(minor int, doubts [][]yamltree.Doubt) (guards []bdd.Guard) {
	for i, file := range t.index {
		if doubts[i] == nil {
			continue
		}
		for _, doubt := range doubts[i] {
			guards = append(guards, t.on(doubt.Guard, minor))
		}
		for _, o := range file.Objects {
			guards = append(guards, bdd.Of(t.status(o.Type, minor).breaks()))
		}
	}
	return guards
}

// isOpen reports whether a minor may yet belong to the newest run, given that all newer ones are settled.
func (o *obstacles) isOpen(minor int, within Minors) bool {
	return o[minor] == nil && o.newestRun(within).Min <= minor
}

// missingFields returns one that the defaults emit on a minor, or else one that other values do. Both may be nil.
func (t *tabulator) missingFields(minor int, doubts [][]yamltree.Doubt) (byDefault, other *Bound) {
	finder := t.finderOn(minor)
	fields := trial.New(finder, nil, bdd.True)
	for i, file := range t.index {
		fields.Try(file, manifest.BadField, doubts[i])
	}
	for _, flaw := range fields.Flaws {
		reason := whyMissing(flaw)
		if reason == "" {
			continue
		}
		if flaw.HappensIn(t.minors[minor]) {
			return &Bound{flaw.At, reason}, nil
		}
		goal := flaw.Goal(t.Space)
		goal.Despite = func(f *eval.Fault) bool { return f.Class != funcs.Refusal }
		if other == nil && finder.Find(goal) != nil {
			other = &Bound{flaw.At, reason}
		}
	}
	return nil, other
}

// finderOn returns a finder for one minor and the newest Helm.
func (t *tabulator) finderOn(minor int) *witness.Finder {
	finder := *t.finder
	finder.Searched = t.And(t.Kube.Is(t.minors[minor].Kube), t.Helm.Is(t.Defaults.Helm))
	return &finder
}

// whyMissing is empty for a flaw that no choice of version would mend.
func whyMissing(flaw *trial.Flaw) string {
	switch field := flaw.Field; {
	case flaw.Class != manifest.BadField:
	case field.Fault == schema.TooNew:
		return fmt.Sprintf("%s has %s only from 1.%d", flaw.Type.Kind, field.Path, field.Minor)
	case field.Fault == schema.Removed:
		return fmt.Sprintf("%s lost %s in 1.%d", flaw.Type.Kind, field.Path, field.Minor)
	case field.Elsewhere != nil:
		return fmt.Sprintf("%s as %q has no %s", flaw.Type.Kind, flaw.Type.APIVersion, field.Path)
	}
	return ""
}
