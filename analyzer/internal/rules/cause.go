package rules

import (
	"maps"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/written"
)

// moveToCause makes a finding stand on the given value without which it does not show. The template's place becomes a related one.
func (p *Pass) moveToCause(f *Finding) {
	given := p.Finder.Given
	if f.cause == nil && f.Witness != nil && f.Witness.Shown != nil && len(given.Values) > 0 {
		p.Try(budget.Search, budget.Cause, func() { f.cause = p.causeOf(f) })
		// Where other values are free, a switch only leads to a fault of the chart, which stored baselines know by its place there.
		if v, _ := chart.At(given.Values, f.cause...); !given.Exact && value.KindOf(v) == value.Bool {
			return
		}
	}
	origin, isGiven := given.Sources.Find(f.cause...)
	if f.cause == nil || !isGiven {
		return
	}
	was := f.At
	if p.PlaceAt(f, origin, f.cause); f.At == was {
		return
	}
	f.Related, f.Fixes = slices.Insert(f.Related, 0, Related{At: was, Message: "in the chart, it comes from here"}), nil
	if v, _ := chart.At(given.Values, f.cause...); f.Rule == "mangled-value" && value.KindOf(v) == value.Float {
		f.Help = "put it in quotes"
	}
}

// causeOf returns the path of the innermost given value that a finding needs, or nil. A switch counts only if nothing else does.
func (p *Pass) causeOf(f *Finding) []string {
	needs := func(parent []string, names []string) bool {
		in := f.Witness.Replay.Input
		in.Given, _ = withoutParts(p.Finder.Given.Values, parent, names).(map[string]any)
		replay := p.Finder.Replay(in)
		if replay == nil {
			return false
		}
		_, shown := f.Witness.Shown(replay)
		return !shown
	}
	if needs(nil, nil) { // as for a fault of an older Helm, which a replay does not show again
		return nil
	}
	var cause []string
	var search func(parent, names []string, parts map[string]any) bool
	search = func(parent, names []string, parts map[string]any) (found bool) {
		switch {
		case len(names) == 0 || !needs(parent, names):
			return false
		case len(names) > 1:
			first, second := search(parent, names[:len(names)/2], parts), search(parent, names[len(names)/2:], parts)
			return first || second
		}
		path, v := append(slices.Clip(parent), names[0]), parts[names[0]]
		if inner := partsOf(v); !search(path, slices.Sorted(maps.Keys(inner)), inner) && (cause == nil || value.KindOf(v) != value.Bool) {
			cause = path
		}
		return true
	}
	search(nil, slices.Sorted(maps.Keys(p.Finder.Given.Values)), p.Finder.Given.Values)
	return cause
}

// partsOf returns the entries of a map or the items of a list, by their names in a path.
func partsOf(v any) map[string]any {
	parts, _ := v.(map[string]any)
	if list, isList := v.([]any); isList {
		parts = map[string]any{}
		for i, item := range list {
			parts[written.ItemName(i)] = item
		}
	}
	return parts
}

// withoutParts returns a tree without some parts of the map or list at a path.
func withoutParts(v any, path, names []string) any {
	parts := maps.Clone(partsOf(v))
	if len(path) > 0 {
		parts[path[0]] = withoutParts(parts[path[0]], path[1:], names)
	} else {
		maps.DeleteFunc(parts, func(name string, _ any) bool { return slices.Contains(names, name) })
	}
	list, isList := v.([]any)
	if !isList {
		return parts
	}
	items := []any{}
	for i := range list {
		if item, kept := parts[written.ItemName(i)]; kept {
			items = append(items, item)
		}
	}
	return items
}
