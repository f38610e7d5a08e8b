package eval

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/heap"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
)

// A member is a chart in its place in a release.
type member struct {
	*chart.Chart
	values  *heap.Map
	enabled bdd.Guard
	// written is what the user and the charts above give it.
	written map[string]any
	// tags are the defaults that those charts have for them, but for the top one's.
	tags map[string]any
}

// subchartsOf yields each subchart with where its parent switches it on. Once all are built, it gives the parent its view of their values.
func (r *run) subchartsOf(parent member) iter.Seq2[member, bdd.Guard] {
	return func(yield func(member, bdd.Guard) bool) {
		if len(parent.Subcharts) == 0 {
			return
		}
		written := chart.Overlay(parent.Defaults, parent.written)
		var withdrawals []func()
		for _, c := range parent.Subcharts {
			sub, on := member{Chart: c, tags: chart.Overlay(asTable(c.Defaults["tags"]), parent.tags), written: asTable(written[c.Name])}, bdd.True
			if sub.values, _ = r.Field(parent.values, c.Name).(*heap.Map); sub.values == nil {
				sub.values = r.Heap.NewMap(map[string]value.Entry{})
			}
			if r.Mode != value.Fixed && !c.Library { // Helm has dropped those that are off, and nobody switches off a library
				on = r.switchedOn(c, parent)
			}
			if !value.IsPlain(r.in.Values) { // else Helm has copied the globals
				r.shareGlobals(c, parent.values, sub.values)
			}
			if sub.enabled = r.And(parent.enabled, on); !yield(sub, on) {
				return
			}
			withdrawals = append(withdrawals, func() { r.withdrawDefaults(parent, sub, written, on) })
		}
		if r.Mode == value.Reasonable { // a proof assumes no default, and Helm has merged those of a replay
			r.removeNulled(parent)
			for _, withdraw := range withdrawals {
				withdraw()
			}
		}
	}
}

func asTable(v any) map[string]any {
	table, _ := v.(map[string]any)
	return table
}

// switchedOn follows Helm: the first condition that is a boolean decides, and failing that the tags do.
func (r *run) switchedOn(sub *chart.Chart, parent member) bdd.Guard {
	flag := func(from value.Value, path ...string) (is, on bdd.Guard) {
		for _, key := range path {
			from = r.Field(from, key)
		}
		r.Want(from, value.Bool)
		return r.Is(from, value.Bool), r.Truthy(from)
	}
	someOn, someOff := bdd.False, bdd.False
	for _, tag := range sub.Tags {
		is, on := flag(r.in.Values, "tags", tag)
		if preset, ok := parent.tags[tag].(bool); ok {
			is, on = bdd.True, r.If(is, on, bdd.Of(preset))
		}
		someOn, someOff = r.Or(someOn, r.And(is, on)), r.Or(someOff, r.And(is, on.Not()))
	}
	enabled := r.Or(someOn, someOff.Not())
	for _, condition := range slices.Backward(sub.Conditions) {
		is, on := flag(parent.values, strings.Split(condition, ".")...)
		enabled = r.If(is, on, enabled)
	}
	return enabled
}

func (r *run) shareGlobals(sub *chart.Chart, parentValues, own *heap.Map) {
	if !sub.Library {
		globals := r.Merged(r.Freeze(r.Field(own, "global")), r.Freeze(r.Field(parentValues, "global")), true)
		own.Link("global", r.Heap.Thaw(globals))
	}
}

// withdrawDefaults takes from a parent what it has only from a subchart, where that is off. written is what it has otherwise.
func (r *run) withdrawDefaults(parent, sub member, written map[string]any, on bdd.Guard) {
	if on == bdd.True {
		return
	}
	var rest value.Value
	switches := map[string]any{} // whoever switches it off gives one of these
	for _, condition := range sub.Conditions {
		switches = chart.Overlay(switches, chart.Nest(strings.Split(condition, "."), false))
	}
	if own := chart.Overlay(switches, written)[sub.Name]; own != nil {
		frozen := r.Freeze(sub.values)
		defaults, _ := r.Defaults.Eval(frozen)
		copied := r.Heap.ThawMap(frozen)
		r.removeAllBut(copied, asTable(defaults), asTable(own))
		rest = copied
	}
	parent.values.Link(sub.Name, r.Pick(on, sub.values, rest))
	r.Heap.Under(on.Not(), func() {
		for _, imported := range sub.Imports {
			r.removeAllBut(parent.values, imported, written)
		}
	})
}

// removeAllBut removes from a map the keys of one tree that another lacks.
func (r *run) removeAllBut(m *heap.Map, all, kept map[string]any) {
	for _, key := range slices.Sorted(maps.Keys(all)) {
		if _, stays := kept[key]; !stays {
			m.Unset(key)
		} else if asTable(all[key]) == nil {
			continue
		} else if inner, ok := m.Field(key).(*heap.Map); ok {
			r.removeAllBut(inner, asTable(all[key]), asTable(kept[key]))
		}
	}
}

// removeNulled removes the defaults of subcharts that a parent sets to null, in the Helm versions that do.
func (r *run) removeNulled(parent member) {
	_, paths := parent.Nulls()
	r.Heap.Under(r.WhereHelm(kube.Helm.NullRemovesSubchartDefault), func() {
		for _, path := range paths {
			holder, last := value.Value(parent.values), len(path)-1
			for _, key := range path[:last] {
				holder = r.Field(holder, key)
			}
			given, _ := chart.At(parent.written, path...)
			for _, alt := range value.Alts(holder) {
				if m, ok := alt.Value.(*heap.Map); ok && given == nil {
					m.Unset(path[last])
				}
			}
		}
	})
}
