package upgrade

import (
	"errors"
	"reflect"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
)

// defaults are the inputs that the user leaves alone, and on which the versions disagree.
type defaults struct {
	// written are those of the charts' values.
	written []Difference
	// metadataDiffers is set if any Chart.yaml does.
	metadataDiffers bool
}

func compareDefaults(before, after *run.Subject) (d defaults) {
	d.written = differences(nil, before.Program.Release.Values, after.Program.Release.Values, false)
	d.written = slices.DeleteFunc(d.written, func(diff Difference) bool { return slices.Index(diff.Path, "global") > 0 })
	digest := func(sub *run.Subject) (sum uint64) {
		sub.Program.Release.Root.Walk(func(c *chart.Chart, _ []string) { sum += value.Hash(c.Metadata) })
		return sum
	}
	d.metadataDiffers = digest(before) != digest(after)
	return d
}

func (d defaults) areSame() bool { return d.written == nil && !d.metadataDiffers }

// ownDefault returns what a slot holds for one version. The slot itself has the default of the new one, or else of the old.
func ownDefault(sub *run.Subject, slot *value.Slot) (preset any, known bool) {
	top := slot
	for top.Parent != nil {
		top = top.Parent
	}
	tree := any(sub.Program.Release.Values)
	if slot.Role == value.Metadata {
		tree = nil
		sub.Program.Release.Root.Walk(func(c *chart.Chart, _ []string) {
			if sub.Metadata[chart.InChart(c.BasePath)] == top {
				tree = c.Metadata
			}
		})
	}
	preset, _ = chart.At(tree, slot.Path()...)
	return preset, tree != nil && !slot.Invented && (slot.Role == value.ValuesKey || slot.Role == value.Metadata)
}

// differsAt reports whether a version was run with another default than its own at a slot.
// Two maps that both have entries do not count, as each key that is read of them does by itself.
func (d defaults) differsAt(sub *run.Subject, slot *value.Slot) bool {
	if d.written == nil && (!d.metadataDiffers || slot.Role != value.Metadata) {
		return false
	}
	own, known := ownDefault(sub, slot)
	if value.KindOf(own) == value.Map && value.KindOf(slot.Default) == value.Map && value.IsTrue(own) && !slot.Looped {
		return false
	}
	return known && value.Hash(own) != value.Hash(slot.Default)
}

// differsBelow is differsAt for an input that is used whole.
func (d defaults) differsBelow(sub *run.Subject, slot *value.Slot) bool {
	if d.areSame() {
		return false
	}
	own, known := ownDefault(sub, slot)
	return known && value.Hash(own) != value.Hash(slot.Default)
}

// decisiveIn returns the fixed inputs for whose old defaults some test may come out otherwise.
func (c *comparison) decisiveIn(tests []*value.Term) (decisive []*value.Slot) {
	if c.defaults.areSame() {
		return nil
	}
	old, seen := c.old.Finder.Subject, map[uint64]bool{}
	for _, t := range tests {
		if seen[value.Hash(t)] {
			continue
		}
		seen[value.Hash(t)] = true
		var olds, blanks []value.Setting
		for _, slot := range c.Operands(t) {
			if own, _ := ownDefault(old, slot); slot.Fixed && c.defaults.differsBelow(old, slot) {
				olds = append(olds, value.Setting{Slot: slot, Value: own})
			} else if _, isText := slot.Default.(string); isText && !slot.Fixed {
				blanks = append(blanks, value.Setting{Slot: slot, Value: ""}) // a version is often the fallback of a tag
			}
		}
		if olds == nil {
			continue
		}
		isAlike := false
		c.try(func() { isAlike = !c.comparesWithUsers(t) && c.isAlike(t, nil, olds) && c.isAlike(t, blanks, olds) })
		for _, setting := range olds {
			if !isAlike {
				decisive = append(decisive, setting.Slot)
			}
		}
	}
	return decisive
}

// comparesWithUsers reports whether a test has two operands that vary, so that no few trials tell how it comes out.
func (c *comparison) comparesWithUsers(t *value.Term) bool {
	return c.TraitsOf(t)&value.Free != 0 && len(slices.DeleteFunc(slices.Clone(t.Args), value.IsPlain)) > 1
}

// isAlike reports whether a term is known to keep its value when more settings join some.
func (c *comparison) isAlike(t *value.Term, settings, more []value.Setting) bool {
	before, err := c.Defaults.Having(settings).Eval(t)
	after, err2 := c.Defaults.Having(slices.Concat(settings, more)).Eval(t)
	return !errors.Is(err, value.ErrUnknown) && (err == nil) == (err2 == nil) && reflect.DeepEqual(before, after)
}

func watched(facts *eval.Facts) []*eval.Observation {
	return slices.DeleteFunc(slices.Clone(facts.Observations), func(o *eval.Observation) bool { return o.What != funcs.WatchedValueIsRead })
}
