package upgrade

import (
	"fmt"
	"maps"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/rules"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/written"
)

// findReshaped tries the keys whose default has another shape now. The symbolic inputs have the new one, and what users have set the old.
func (c *comparison) findReshaped(path []string, before, after any) {
	oldTable, wasMap := before.(map[string]any)
	newTable, isMap := after.(map[string]any)
	_, isGiven := chart.At(c.new.Finder.Given.Values, path...)
	switch {
	case c.new.Finder.Given.Exact, before == nil, after == nil:
	case wasMap && isMap:
		for _, key := range slices.Sorted(maps.Keys(oldTable)) {
			c.findReshaped(append(slices.Clip(path), key), oldTable[key], newTable[key])
		}
	case !isGiven && !haveOneShape(before, after):
		c.tryOldShape(path, before)
	}
}

func haveOneShape(a, b any) bool {
	first, isList := a.([]any)
	second, bothAre := b.([]any)
	if isList && bothAre {
		return len(first) == 0 || len(second) == 0 || haveOneShape(first[0], second[0])
	}
	return value.KindOf(a)&(value.Map|value.Slice) == value.KindOf(b)&(value.Map|value.Slice)
}

// usersValue returns one of the old shape that a user would have had a reason to set.
func (c *comparison) usersValue(path []string, preset any) any {
	if example := c.old.root.Example(path); value.KindOf(example) == value.KindOf(preset) {
		return example
	} else if value.IsTrue(preset) {
		return preset
	}
	return map[value.Kind]any{
		value.Bool: true, value.Float: 1.0, value.String: value.SampleText,
		value.Map: map[string]any{value.SampleText: value.SampleText}, value.Slice: []any{value.SampleText},
	}[value.KindOf(preset)]
}

func (c *comparison) tryOldShape(path []string, preset any) {
	w := c.witnessOfRead(path)
	in := w.Replay.Input
	in.Skip, in.Changes = nil, chart.Overlay(chart.Without(in.Changes, path), chart.Nest(path, c.usersValue(path, preset)))
	if before := c.old.works(in); before == nil || complaintOf(before) != "" {
		return
	}

	if w.Replay = c.new.Finder.Replay(in); w.Replay != nil && complaintOf(w.Replay) != "" {
		c.report(rules.NarrowedSupport, rules.Finding{
			Severity: rules.Warning, At: c.new.root.Keys().Find(path...).At(), Witness: w, Help: "take both forms, or say so in the notes on upgrading",
			Message: fmt.Sprintf("%s has changed its form, and the old one now fails: %s", written.Dotted(path), Brief(complaintOf(w.Replay))),
		})
	}
}

// witnessOfRead returns an input on which either version reads a key, or else the defaults.
func (c *comparison) witnessOfRead(path []string) *witness.Witness {
	for _, s := range []*side{c.new, c.old} {
		reads := watched(s.Facts)
		if i := slices.IndexFunc(reads, func(o *eval.Observation) bool { return slices.Equal(o.Slot.Path(), path) }); i >= 0 {
			if w := s.Finder.Find(witness.Goal{Guard: reads[i].Guard, Shown: func(*run.Replay) (int, bool) { return 0, true }}); w != nil {
				return w
			}
		}
	}
	return c.new.Finder.AnyInput(c.Helms[len(c.Helms)-1])
}

// complaintOf says why Helm fails on a replay, or returns "".
func complaintOf(r *run.Replay) string {
	if stop := r.Stop(); stop != nil {
		return stop.Message
	}
	for _, output := range r.Facts.Outputs {
		if !output.Entry.IsNotes() && manifest.IsBroken(output.Text) {
			return nameOf(output.Entry) + " is not valid YAML"
		}
	}
	return ""
}
