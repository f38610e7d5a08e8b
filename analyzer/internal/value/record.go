package value

import (
	"maps"
	"reflect"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
)

// A Record is a frozen map: some entries on top of a base that holds the rest.
type Record struct {
	base    Value // nil if there are no others
	keys    []string
	entries map[string]Entry
	removes bool // an entry may hide one of the base
	memo
}

// An Entry is what a map holds under one key. Where it is not present, its value is nil.
type Entry struct {
	Present bdd.Guard
	Value   Value
}

func (s *Space) recordTruthy(r *Record) bdd.Guard {
	g := bdd.False
	for _, key := range r.keys {
		g = s.Or(g, r.entries[key].Present)
	}
	switch {
	case r.base == nil, g == bdd.True:
		return g
	case r.removes:
		return s.Or(g, s.And(s.Truthy(r.base), s.Truthy(&Term{Op: opWhole, Args: []Value{r}})))
	}
	return s.Or(g, s.Truthy(r.base))
}

var (
	opWhole = &Op{Name: "map", Cost: Shallow, Kinds: Map, Whole: true, Run: func(args []any) (any, error) { return args[0], nil }}
	opField = &Op{Name: "field", Cost: Shallow, Kinds: AnyKind, Run: func(args []any) (any, error) {
		v, _ := plainField(args[0], args[1].(string))
		return v, nil
	}}
	opHasKey = &Op{Name: "hasKey", Cost: Shallow, Kinds: Bool, Run: func(args []any) (any, error) {
		_, present := plainField(args[0], args[1].(string))
		return present, nil
	}}
)

// LooksAtShape reports whether a term only asks whether an input has one key, and so reads no other.
func LooksAtShape(t *Term) bool {
	if t.Op != opHasKey {
		return false
	}
	of, ok := t.Args[0].(*Term)
	return ok && of.Slot != nil
}

func plainField(v any, key string) (field any, present bool) {
	if table, ok := v.(map[string]any); ok {
		field, present = table[key]
		return field, present
	}
	table := reflect.ValueOf(v)
	if table.Kind() != reflect.Map || table.Type().Key().Kind() != reflect.String {
		return nil, false
	}
	if found := table.MapIndex(reflect.ValueOf(key)); found.IsValid() {
		return found.Interface(), true
	}
	return reflect.Zero(table.Type().Elem()).Interface(), false
}

// Field returns what a map holds under a key, and nil if it holds nothing or is no map. The result is live if v is.
func (s *Space) Field(v Value, key string) Value {
	switch v := v.(type) {
	case *Object:
		return s.get(v.object, key)
	case *Choice:
		if v.Table {
			return s.Run(opField, []Value{v, key})
		}
		return s.Map(v, func(_ bdd.Guard, alt Value) Value { return s.Field(alt, key) })
	case *Record:
		if entry, ok := v.entries[key]; ok {
			return entry.Value
		}
		return s.Field(v.base, key)
	case *Term:
		field, ok := v.children[key]
		if !ok {
			if field = s.termField(v, key); v.children == nil {
				v.children = map[string]Value{}
			}
			v.children[key] = field
		}
		return field
	case Cond, *Text, *List:
		return nil
	}
	field, _ := plainField(v, key)
	return field
}

func (s *Space) termField(t *Term, key string) Value {
	switch {
	case t.Kinds()&Map == 0:
		return nil
	case t.Slot != nil:
		child := t.Slot.Child(key)
		if child.ReadAt.File == nil && s.Where != nil {
			child.ReadAt = s.Where()
		}
		if t.view == 0 {
			return child.Term()
		}
		return &Term{Slot: child, view: t.view}
	case IsMerge(t):
		return s.mergedField(t, key)
	}
	if parts := s.Unfold(t); parts != Value(t) {
		return s.Field(parts, key)
	}
	return irreducible(opField, []Value{t, key})
}

// Has returns the guard under which a map has a key.
func (s *Space) Has(v Value, key string) bdd.Guard {
	switch v := v.(type) {
	case *Object:
		if entry, ok := v.entries[key]; ok {
			return entry.Present
		}
		return s.Has(v.base, key)
	case *Choice:
		return s.where(v, func(alt Value) bdd.Guard { return s.Has(alt, key) })
	case *Record:
		if entry, ok := v.entries[key]; ok {
			return entry.Present
		}
		return s.Has(v.base, key)
	case *Term:
		return s.once(v, key, func(*questions) bdd.Guard { return s.termHas(v, key) })
	case Cond, *Text, *List:
		return bdd.False
	}
	_, present := plainField(v, key)
	return bdd.Of(present)
}

func (s *Space) termHas(t *Term, key string) bdd.Guard {
	if IsMerge(t) {
		return s.Or(s.Has(t.Args[0], key), s.mergeOffers(t.Args[1], key, t.Op == opMergeOverwrite))
	}
	if parts := s.Unfold(t); parts != Value(t) {
		return s.Has(parts, key)
	}
	asked := irreducible(opHasKey, []Value{t, key})
	if t.Slot == nil {
		return s.Truthy(asked)
	}
	// Reasonable inputs set nothing to null, so only a default can be there and nil.
	null := s.And(s.Wild, s.Truthy(asked))
	if field, present := plainField(t.Slot.Default, key); present && field == nil {
		null = s.Or(null, s.Wild.Not())
	} else if t.Slot.Child(key).NullByDefault {
		null = s.Or(null, s.And(s.Wild.Not(), s.WhereHelm(keepsNull)))
	}
	return s.Or(s.Is(s.Field(t, key), Nil).Not(), null)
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

// Keys returns, sorted, the keys that a map is known to have on some input, and the terms that may add others.
func (s *Space) Keys(v Value) (keys []string, open []Alt) {
	var collect func(g bdd.Guard, v Value)
	seen := map[*Term]bdd.Guard{}
	collect = func(g bdd.Guard, v Value) {
		switch v := v.(type) {
		case *Object:
			keys = slices.AppendSeq(keys, maps.Keys(v.entries))
			collect(g, v.base)
		case *Record:
			keys = append(keys, v.keys...)
			collect(g, v.base)
		case *Choice:
			for _, alt := range v.Alts {
				collect(s.And(g, alt.Guard), alt.Value)
			}
		case *Term:
			if g = s.And(g, seen[v].Not()); g == bdd.False {
				return
			}
			seen[v] = s.Or(seen[v], g)
			if parts := s.Unfold(v); IsMerge(v) {
				collect(g, v.Args[0])
				collect(g, v.Args[1])
			} else if parts != Value(v) {
				collect(g, parts)
			} else if i := slices.IndexFunc(open, func(a Alt) bool { return a.Value == Value(v) }); i >= 0 {
				open[i].Guard = seen[v]
			} else {
				open = append(open, Alt{g, v})
				keys = append(keys, plainKeys(s.presetUnder(g, v))...)
			}
		default:
			keys = append(keys, plainKeys(v)...)
		}
	}
	collect(bdd.True, v)
	slices.Sort(keys)
	return slices.Compact(keys), open
}

// presetUnder returns the default of a term, or nil if it has none or no reasonable input meets g.
func (s *Space) presetUnder(g bdd.Guard, t *Term) any {
	if s.Reasonable(g) == bdd.False {
		return nil
	}
	preset, _ := s.Defaults.Eval(t)
	return preset
}
