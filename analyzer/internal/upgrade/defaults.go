package upgrade

import (
	"slices"
	"strings"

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
	if d.written == nil && !d.metadataDiffers {
		return false
	}
	own, known := ownDefault(sub, slot)
	return known && value.Hash(own) != value.Hash(slot.Default)
}

func watched(facts *eval.Facts) []*eval.Observation {
	return slices.DeleteFunc(slices.Clone(facts.Observations), func(o *eval.Observation) bool { return o.What != funcs.WatchedValueIsRead })
}

func dotted(path []string) string { return strings.ReplaceAll(strings.Join(path, "."), ".[", "[") }
