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
func (h *Heap) ThawMap(v value.Value) *Map { return h.mapOf(h.newLayer(v)) }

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

// Pick is that of the space, but keeps the maps among the alternatives few. Proofs need every one to stay shared.
func (h *Heap) Pick(g bdd.Guard, then, otherwise value.Value) value.Value {
	s := h.space
	picked := s.Pick(g, then, otherwise)
	c, ok := picked.(*value.Choice)
	if !ok || len(c.Alts) <= budget.MapForms || s.Mode != value.Reasonable {
		return picked
	}
	var tables, others []value.Alt
	some := bdd.False
	for _, alt := range c.Alts {
		if m, ok := alt.Value.(*Map); ok && m.Label == 0 && !m.HelmValues && s.Kinds(m) == value.Map {
			tables, some = append(tables, alt), s.Or(some, alt.Guard)
		} else {
			others = append(others, alt)
		}
	}
	if len(tables) <= budget.MapForms {
		return picked
	}
	tables[0].Guard = s.Or(tables[0].Guard, some.Not())
	return s.Choose(append(others, value.Alt{Guard: some, Value: h.ThawMap(s.Freeze(&value.Choice{Alts: tables}))}))
}
