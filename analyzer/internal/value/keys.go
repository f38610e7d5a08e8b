package value

import (
	"maps"
	"reflect"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
)

// ClosedKeys returns the keys that a frozen map can have, if they are all known.
func ClosedKeys(v Value) (keys []string, closed bool) {
	switch v := v.(type) {
	case *Record:
		keys, closed = ClosedKeys(v.base)
		return append(keys, v.keys...), closed
	case *Choice:
		for _, alt := range v.Alts {
			more, closed := ClosedKeys(alt.Value)
			if !closed {
				return nil, false
			}
			keys = append(keys, more...)
		}
		return keys, true
	}
	return plainKeys(v), IsPlain(v)
}

// KeysOfMaps returns the keys under which a frozen map is known to hold others, on some input or by default.
func KeysOfMaps(v Value) (keys []string) {
	seen := map[Value]bool{}
	var collect func(bdd.Guard, Value)
	collect = func(_ bdd.Guard, v Value) {
		if !IsPlain(v) && seen[v] {
			return
		}
		switch v := v.(type) {
		case map[string]any:
			for key, field := range v {
				if KindOf(field) == Map {
					keys = append(keys, key)
				}
			}
		case *Record:
			seen[v], keys = true, append(keys, v.keys...)
			collect(bdd.True, v.base)
		case *Choice:
			seen[v] = true
			Parts(v, collect)
		case *Term:
			if seen[v] = true; v.Slot != nil {
				collect(bdd.True, v.Slot.Default)
			} else if IsLazy(v) {
				Parts(v, collect)
			}
		}
	}
	collect(bdd.True, v)
	return keys
}

func plainKeys(v any) []string {
	if table, ok := v.(map[string]any); ok {
		return slices.Sorted(maps.Keys(table))
	}
	var keys []string
	if table := reflect.ValueOf(v); table.Kind() == reflect.Map && table.Type().Key().Kind() == reflect.String {
		for _, key := range table.MapKeys() {
			keys = append(keys, key.String())
		}
	}
	slices.Sort(keys)
	return keys
}

// Keys returns, sorted, the keys that a frozen map is known to have on some input, and the terms that may add others.
// The caller must not change either.
func (s *Space) Keys(v Value) (keys []string, open []Alt) {
	if m, ok := v.(Mutable); ok {
		v = m.Outline()
	}
	m := memoOf(v)
	if m == nil {
		return plainKeys(v), nil
	}
	if m.keys != nil {
		return m.keys.known, m.keys.open
	}
	add := func(g bdd.Guard, part Value) {
		known, sources := s.Keys(part)
		s.Spend(1 + len(known)/8 + len(sources))
		keys = append(keys, known...)
		for _, source := range sources {
			source.Guard = s.And(source.Guard, g)
			if i := slices.IndexFunc(open, func(other Alt) bool { return other.Value == source.Value }); i >= 0 {
				open[i].Guard = s.Either(open[i].Guard, source.Guard)
			} else if source.Guard != bdd.False {
				open = append(open, source)
			}
		}
	}
	switch v := v.(type) {
	case *Record:
		keys = slices.Clone(v.keys)
		add(bdd.True, v.base)
	case *Choice:
		Parts(v, add)
	case *Term:
		switch parts := s.Unfold(v); {
		case IsLazy(v):
			Parts(v, add)
		case v.Op == opStore:
			add(bdd.True, v.Args[0])
			open = append(open, Alt{bdd.True, v})
		case parts != Value(v):
			add(bdd.True, parts)
		default:
			if keys, open = plainKeys(s.preset(v)), []Alt{{bdd.True, v}}; v.Slot != nil {
				keys = append(keys, v.Slot.Nulls...)
			}
		}
	}
	slices.Sort(keys)
	m.keys = &keySet{slices.Compact(keys), open}
	return m.keys.known, open
}

type keySet struct {
	known []string
	open  []Alt
}
