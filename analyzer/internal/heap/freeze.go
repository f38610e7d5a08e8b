package heap

import (
	"maps"
	"reflect"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// Thaw returns a live copy of a frozen value. Maps are copied only as far as they are read. Live values stay as they are.
func (h *Heap) Thaw(v value.Value) value.Value { return h.thaw(v, nil, "") }

// ThawMap is Thaw for a value that is a map in each alternative. It gives one map for all, which is cheaper to change.
func (h *Heap) ThawMap(v value.Value) *Map { return h.heldMap(v, nil, "") }

var mapType = reflect.TypeFor[map[string]any]()

// thaw makes the value of a key of holder, or of nothing if that is nil.
func (h *Heap) thaw(v value.Value, holder *layer, key string) value.Value {
	s := h.space
	switch v := v.(type) {
	case map[string]any, *value.Record:
	case *value.Term:
		if s.Kinds(v)&value.Map == 0 || v.Op != nil && v.Op.Type != nil && v.Op.Type != mapType {
			return v
		}
	case *value.Choice:
		return v.Rebuild(func(alt value.Value) value.Value { return h.thaw(alt, holder, key) })
	case []any, *value.List:
		if value.IsImmutable(v) {
			return v
		}
		items := s.Items(v)
		s.Spend(len(items))
		for i := range items {
			items[i].Value = h.thaw(items[i].Value, holder, key)
		}
		return &value.List{Items: items}
	default:
		return v
	}
	return h.heldMap(v, holder, key)
}

func (h *Heap) heldMap(v value.Value, holder *layer, key string) *Map {
	l := h.newLayer(v)
	if holder != nil {
		l.age, l.holder, l.key = holder.age, holder, key
	}
	return h.mapOf(l)
}

// Frozen implements value.Mutable.
func (t *table) Frozen() value.Value {
	h, s := t.heap, t.heap.space
	t.note(allContent, "")
	switch {
	case t.isPristine():
		return t.rest.frozen
	case t.frozenAt == h.clock+1:
		return t.frozen
	case t.freezing: // it contains itself
		return s.Unknown(value.Map)
	}
	t.freezing = true
	defer func() { t.freezing = false }()
	var changed []string
	if t.rest != nil {
		changed = slices.Collect(maps.Keys(t.rest.changed))
	}
	s.Spend(len(t.entries) + len(changed))
	entries := make(map[string]value.Entry, len(t.entries)+len(changed))
	for _, key := range sortedKeys(t.entries, changed) {
		entry, own := t.entries[key]
		if !own {
			entry = value.Entry{Present: s.Has(t.rest.frozen, key), Value: h.field(t.rest, key)}
		}
		entries[key] = value.Entry{Present: entry.Present, Value: s.Freeze(entry.Value)}
	}
	t.frozen, t.frozenAt = s.Bounded(s.NewRecord(t.rest.content(), entries, t.removes)), h.clock+1
	return t.frozen
}

// isPristine reports whether the frozen content of the table's layer is all that it holds.
func (t *table) isPristine() bool {
	return len(t.entries) == 0 && t.rest != nil && t.rest.changed == nil
}

// DeepCopy returns a map that shares nothing with m. Unlike freezing and thawing, it keeps Helm's map type.
func (h *Heap) DeepCopy(m *Map) *Map {
	copied := h.ThawMap(m.Frozen())
	copied.HelmValues = m.HelmValues
	for _, key := range sortedKeys(m.entries) {
		if original, ok := m.entries[key].Value.(*Map); ok && original.HelmValues {
			if inner, ok := copied.Field(key).(*Map); ok {
				inner.HelmValues = true
			}
		}
	}
	return copied
}

// Pick is that of the space, but keeps the maps among the alternatives few.
func (h *Heap) Pick(g bdd.Guard, then, otherwise value.Value) value.Value {
	return h.gather(h.space.Pick(g, then, otherwise), nil, "")
}

// gather replaces many maps among the alternatives of a value by one copy, which is the value of a key of holder as in thaw.
// What may be no map joins only its equals. Proofs need every map to stay shared.
func (h *Heap) gather(v value.Value, holder *layer, key string) value.Value {
	s := h.space
	c, ok := v.(*value.Choice)
	if !ok || len(c.Alts) <= budget.MapForms || s.Mode != value.Reasonable {
		return v
	}
	var groups [][]value.Alt
	var alts []value.Alt
	for _, alt := range c.Alts {
		m, ok := alt.Value.(*Map)
		if !ok || m.Label != 0 || m.HelmValues {
			alts = append(alts, alt)
			continue
		}
		i := slices.IndexFunc(groups, func(group []value.Alt) bool {
			other := group[0].Value.(*Map)
			return s.Kinds(m)|s.Kinds(other) == value.Map || value.Identical(m.Origin(), other.Origin())
		})
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], alt)
	}
	if len(c.Alts)-len(alts) <= budget.MapForms {
		return v
	}
	for _, group := range groups {
		joined := group[0]
		if len(group) > 1 {
			frozen := s.Freeze(joined.Value)
			for _, alt := range group[1:] {
				joined.Guard, frozen = s.Or(joined.Guard, alt.Guard), s.Pick(alt.Guard, s.Freeze(alt.Value), frozen)
			}
			joined.Value = h.heldMap(frozen, holder, key)
		}
		alts = append(alts, joined)
	}
	return s.Choose(alts)
}
