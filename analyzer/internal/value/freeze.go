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

// AsDecoded returns a frozen value as it is once encoded and decoded: the integers that a chart put into it are float64.
func (s *Space) AsDecoded(v Value) Value {
	if s.Spend(1); s.TraitsOf(v)&Integers == 0 {
		return v
	}
	if number, ok := AsNumber(v); ok {
		return number
	}
	id := Hash(v)
	if s.decoded[id] == nil {
		decoded := s.decodeParts(v)
		s.decoded[id], s.decoded[Hash(decoded)] = decoded, decoded
	}
	return s.decoded[id]
}

func (s *Space) decodeParts(v Value) Value {
	switch v := v.(type) {
	case *Choice:
		if !v.Table {
			return s.Map(v, func(_ bdd.Guard, alt Value) Value { return s.AsDecoded(alt) })
		}
	case *List, []any:
		items := s.Items(v)
		for i, item := range items {
			items[i].Value = s.AsDecoded(item.Value)
		}
		return s.freezeList(&List{Items: items})
	case map[string]any:
		entries := make(map[string]Entry, len(v))
		for _, key := range plainKeys(v) {
			entries[key] = Entry{bdd.True, s.AsDecoded(v[key])}
		}
		return s.NewRecord(nil, entries, false)
	case *Record:
		entries := make(map[string]Entry, len(v.keys))
		for _, key := range v.keys {
			entries[key] = Entry{v.entries[key].Present, s.AsDecoded(v.entries[key].Value)}
		}
		return s.NewRecord(s.AsDecoded(v.base), entries, v.removes)
	case *Term:
		if v.Op == opPick {
			return &Term{Op: opPick, Args: []Value{v.Args[0].(*Choice).Rebuild(s.AsDecoded)}}
		}
	}
	return v
}
