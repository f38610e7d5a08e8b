package heap

import (
	"maps"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// Merge merges a live map into another, as sprig does: nested maps end up shared, and are merged in place.
// If the source may have keys that are not known, only those that something else can see are merged at once.
func (h *Heap) Merge(dst *Map, src value.Value, overwrite bool) { h.merge(dst, src, overwrite, 0) }

func (h *Heap) merge(dst *Map, src value.Value, overwrite bool, depth int) {
	s := h.space
	if src = s.Map(src, func(_ bdd.Guard, alt value.Value) value.Value { return dst.unlessSame(alt) }); src == nil || depth > budget.MapDepth {
		return
	}
	var keys []string
	rest := h.layerOf(src, func(t *table) *layer {
		t.note(allKeys, "")
		keys = slices.AppendSeq(keys, maps.Keys(t.entries))
		if closed, ok := value.ClosedKeys(t.rest.content()); ok {
			keys = append(keys, closed...)
			return nil
		}
		t.note(allContent, "")
		dst.removes = dst.removes || t.removes
		keys = slices.AppendSeq(keys, maps.Keys(t.rest.changed))
		return t.rest
	})
	var own map[string]value.Entry
	if rest != nil {
		dst.note(allKeys, "")
		own, keys = dst.entries, append(keys, dst.rest.sharedKeys()...)
	}
	for _, key := range sortedKeys(own, keys) {
		s.Spend(1)
		deeper, replaced := s.MergeCases(dst, src, key, overwrite)
		var offered value.Value
		if replaced = s.Shorten(replaced, budget.PickNodes); deeper != bdd.False || replaced != bdd.False {
			offered = h.gather(s.Field(src, key), nil, "")
		}
		if deeper != bdd.False {
			// A map of another Go type, such as split gives, is not on the heap until it takes part in a merge.
			own, from := dst.Field(key), h.onHeap(offered)
			if moved := h.onHeap(own); !value.Identical(moved, own) {
				own = moved
				dst.store(key, value.Entry{Present: dst.Has(key), Value: own})
			}
			for _, alt := range value.Alts(own) {
				if inner, ok := alt.Value.(*Map); ok {
					h.Under(s.Shorten(s.And(deeper, alt.Guard), budget.PickNodes), func() { h.merge(inner, from, overwrite, depth+1) })
				}
			}
		}
		if replaced == bdd.True {
			dst.store(key, value.Entry{Present: bdd.True, Value: offered})
		} else if replaced != bdd.False || rest != nil {
			dst.store(key, value.Entry{Present: s.Or(dst.Has(key), replaced), Value: h.Pick(replaced, offered, dst.Field(key))})
		}
	}
	lent := false
	if rest != nil {
		dst.rest.walk(func(_ *layer, isLent bool) { lent = lent || isLent })
		dst.setRest(h.mergeLayers(dst.rest, rest, overwrite))
	}
	if lent || dst.isInput() {
		h.havocInputs(dst.table)
	}
}

func (h *Heap) onHeap(v value.Value) value.Value {
	if _, there := v.(*Map); there || value.HoldsMutable(v) || h.space.Kinds(v) != value.Map {
		return v
	}
	return h.ThawMap(v)
}

// unlessSame returns a value, or nil if it is the table itself or an unchanged copy, so that merging it in would change nothing.
func (t *table) unlessSame(v value.Value) value.Value {
	m, ok := v.(*Map)
	if ok && (m.table == t || m.isPristine() && t.isPristine() && t.heap.space.Mode == value.Reasonable && value.Identical(m.Origin(), t.Origin()) && value.Identical(m.Frozen(), t.Frozen())) {
		return nil
	}
	return v
}
