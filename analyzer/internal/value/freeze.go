package value

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
)

// Rebuild applies to each alternative a function that keeps different values different.
func (c *Choice) Rebuild(f func(Value) Value) *Choice {
	if c.Table {
		return c
	}
	var alts []Alt
	for i, alt := range c.Alts {
		changed := f(alt.Value)
		if alts == nil && !Identical(changed, alt.Value) {
			alts = slices.Clone(c.Alts)
		}
		if alts != nil {
			alts[i].Value = changed
		}
	}
	if alts == nil {
		return c
	}
	return &Choice{Alts: alts}
}

// Freeze returns a copy of v that later writes do not change: a plain value if it can be.
func (s *Space) Freeze(v Value) Value {
	switch v := v.(type) {
	case *Text:
		isNew := v.flat == nil
		flat, ok := v.Flat()
		if isNew {
			s.Spend(len(flat) / budget.BytesPerStep)
		}
		if ok {
			return flat
		}
	case *Choice:
		if frozen := v.Rebuild(s.Freeze); frozen != v {
			return s.Choose(frozen.Alts)
		}
	case *List:
		return s.freezeList(v)
	case Mutable:
		return v.Frozen()
	}
	return v
}

// FreezeAll freezes each of the values.
func (s *Space) FreezeAll(values []Value) []Value {
	frozen := make([]Value, len(values))
	for i, v := range values {
		frozen[i] = s.Freeze(v)
	}
	return frozen
}

func (s *Space) freezeList(l *List) Value {
	s.Spend(len(l.Items))
	items, plain := slices.Clone(l.Items), make([]any, 0, len(l.Items))
	for i, item := range items {
		items[i].Value = s.Freeze(item.Value)
		if item.Guard == bdd.True && !item.Spliced && IsPlain(items[i].Value) {
			plain = append(plain, items[i].Value)
		}
	}
	if len(plain) == len(items) {
		return s.Bounded(plain)
	}
	return &List{Items: items}
}

// Transform returns a frozen value in which f has replaced each scalar and each term that has a trait. f learns where that is there.
func (s *Space) Transform(v Value, trait Trait, f func(bdd.Guard, Value) Value) Value {
	if s.Spend(1); s.TraitsOf(v)&trait == 0 {
		return v
	}
	inner := func(g bdd.Guard, part Value) Value {
		return s.Transform(part, trait, func(deeper bdd.Guard, leaf Value) Value { return f(s.And(g, deeper), leaf) })
	}
	switch v := v.(type) {
	case *Choice:
		if !v.Table {
			return s.Map(v, inner)
		}
	case *List, []any:
		items := s.Items(v)
		for i, item := range items {
			items[i].Value = inner(item.Guard, item.Value)
		}
		return s.freezeList(&List{Items: items})
	case map[string]any:
		entries := make(map[string]Entry, len(v))
		for _, key := range plainKeys(v) {
			entries[key] = Entry{bdd.True, inner(bdd.True, v[key])}
		}
		return s.NewRecord(nil, entries, false)
	case *Record:
		entries := make(map[string]Entry, len(v.keys))
		for _, key := range v.keys {
			entries[key] = Entry{v.entries[key].Present, inner(v.entries[key].Present, v.entries[key].Value)}
		}
		return s.NewRecord(inner(bdd.True, v.base), entries, v.removes)
	}
	return f(bdd.True, v)
}
