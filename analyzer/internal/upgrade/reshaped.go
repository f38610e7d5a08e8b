package upgrade

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/rules"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
	"github.com/chartvet/chartvet/internal/written"
)

// A reshapedKey has a default of another shape now. The symbolic inputs have the new one, and what users have set the old.
type reshapedKey struct {
	path []string
	at   source.Span
	// usual is a value of the old shape that a user would have had a reason to set.
	usual any
}

func (c *comparison) findReshaped() {
	if c.new.Finder.Given.Exact {
		return
	}
	olds, tried := map[string]*chart.Chart{}, 0
	c.old.root.Walk(func(old *chart.Chart, prefix []string) { olds[written.Dotted(prefix)] = old })
	c.new.root.Walk(func(current *chart.Chart, prefix []string) {
		old, keys := olds[written.Dotted(prefix)], sync.OnceValue(current.Keys)
		if old == nil {
			return
		}
		eachReshaped(nil, old.Defaults, current.Defaults, func(path []string, preset any) {
			if _, isGiven := chart.At(c.new.Finder.Given.Values, slices.Concat(prefix, path)...); isGiven {
				return
			}
			if tried++; tried > budget.ReshapedKeys {
				c.GiveUp(budget.Comparing)
				return
			}
			c.tryOldShape(reshapedKey{slices.Concat(prefix, path), cmp.Or(keys().Find(path...).At(), current.Manifest.Line(1)), usualValue(old.Example(path), preset)})
		})
	})
}

func eachReshaped(path []string, before, after any, visit func(path []string, before any)) {
	oldTable, wasMap := before.(map[string]any)
	newTable, isMap := after.(map[string]any)
	if wasMap && isMap {
		for _, key := range slices.Sorted(maps.Keys(oldTable)) {
			eachReshaped(append(slices.Clip(path), key), oldTable[key], newTable[key], visit)
		}
	} else if before != nil && after != nil && !haveOneShape(before, after) {
		visit(path, before)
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

func usualValue(example, preset any) any {
	if value.KindOf(example) == value.KindOf(preset) {
		return example
	} else if value.IsTrue(preset) {
		return preset
	}
	return map[value.Kind]any{
		value.Bool: true, value.Float: 1.0, value.String: value.SampleText,
		value.Map: map[string]any{value.SampleText: value.SampleText}, value.Slice: []any{value.SampleText},
	}[value.KindOf(preset)]
}

func (c *comparison) tryOldShape(key reshapedKey) {
	w := c.witnessOfRead(key.path)
	without := w.Replay.Input
	without.Skip, without.Changes = nil, chart.Without(without.Changes, key.path)
	with := without
	with.Changes = chart.Overlay(without.Changes, chart.Nest(key.path, key.usual))
	renders := func(r *run.Replay) bool { return r != nil && complaintOf(r) == "" }
	if w.Replay = c.new.Finder.Replay(with); w.Replay == nil || renders(w.Replay) || !renders(c.old.works(with)) {
		return
	}
	if !renders(c.new.Finder.Replay(without)) {
		c.GiveUp(budget.Comparing) // another failure hides what the key does
		return
	}
	c.report(rules.NarrowedSupport, rules.Finding{
		Severity: rules.Warning, At: key.at, Witness: w, Help: "take both forms, or say so in the notes on upgrading",
		Message: fmt.Sprintf("%s has changed its form, and the old one now fails: %s", written.Dotted(key.path), Brief(complaintOf(w.Replay))),
	})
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
