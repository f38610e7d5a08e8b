package value

import (
	"maps"
	"reflect"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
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

// NewRecord returns a frozen map: a plain one if it can be. It keeps the entries. removes says that they may hide keys of the base.
func (s *Space) NewRecord(base Value, entries map[string]Entry, removes bool) Value {
	inherit := func(key string, entry Entry) {
		if _, own := entries[key]; !own {
			entries[key] = entry
		}
	}
	if inner, ok := base.(*Record); ok {
		for key, entry := range inner.entries {
			inherit(key, entry)
		}
		base, removes = inner.base, removes || inner.removes
	} else if IsPlain(base) {
		for _, key := range plainKeys(base) {
			inherit(key, Entry{bdd.True, s.Field(base, key)})
		}
		base = nil
	}
	s.Spend(len(entries) / 2)
	plain := map[string]any{}
	for key, entry := range entries {
		if base != nil || !entry.Present.Constant() || !IsPlain(entry.Value) {
			return &Record{base: base, keys: slices.Sorted(maps.Keys(entries)), entries: entries, removes: removes}
		}
		if entry.Present == bdd.True {
			plain[key] = entry.Value
		}
	}
	if base != nil {
		return base
	}
	return plain
}

func (s *Space) recordTruthy(r *Record) bdd.Guard {
	g := bdd.False
	for _, key := range r.keys {
		g = s.Either(g, r.entries[key].Present)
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

// FieldOf returns the map and the key of a term that reads from one which is not known.
func FieldOf(v Value) (table Value, key string, ok bool) {
	if t, isTerm := v.(*Term); isTerm && t.Op == opField {
		return t.Args[0], t.Args[1].(string), true
	}
	return nil, "", false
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
	case Mutable:
		return v.Field(key)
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
		if s.isNeverGiven(v, key) {
			return nil
		}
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

// isNeverGiven keeps a user's map from colliding with each key of every map that it is merged with, which would multiply their forms.
func (s *Space) isNeverGiven(t *Term, key string) bool {
	if t.Slot == nil || s.IsNamed == nil || t.Slot.children[key] != nil {
		return false
	}
	_, declared := plainField(t.Slot.Default, key)
	return !declared && !s.IsNamed(key) && !slices.Contains(t.Slot.Nulls, key)
}

// NoteRead records that the current node reads an input where a guard holds.
func (s *Space) NoteRead(g bdd.Guard, slot *Slot) {
	if slot.ReadAt.File == nil && s.Where != nil {
		slot.ReadAt = s.Where()
	}
	if s.OnRead != nil {
		s.OnRead(g, slot)
	}
}

func (s *Space) termField(t *Term, key string) Value {
	switch {
	case t.Kinds()&Map == 0:
		return nil
	case t.Slot != nil:
		child := t.Slot.Child(key)
		s.NoteRead(bdd.True, child)
		return child.Term()
	case t.Op == opStore:
		w := s.writeOf(t)
		return s.Pick(s.And(w.when, s.Equals(w.key, key)), w.Value, s.Field(w.before, key))
	case t.Op == opPick:
		return s.Field(t.Args[0], key)
	case IsMerge(t):
		return s.mergedField(t, key)
	}
	if parts := s.Unfold(t); parts != Value(t) {
		return s.Field(parts, key)
	}
	return Sealed(opField, t, key)
}

// Has returns the guard under which a map has a key.
func (s *Space) Has(v Value, key string) bdd.Guard {
	switch v := v.(type) {
	case Mutable:
		return v.Has(key)
	case *Choice:
		return s.where(v, func(alt Value) bdd.Guard { return s.Has(alt, key) })
	case *Record:
		if entry, ok := v.entries[key]; ok {
			return entry.Present
		}
		return s.Has(v.base, key)
	case *Term:
		if s.isNeverGiven(v, key) {
			return bdd.False
		}
		return s.once(v, key, func(*questions) bdd.Guard { return s.termHas(v, key) })
	case Cond, *Text, *List:
		return bdd.False
	}
	_, present := plainField(v, key)
	return bdd.Of(present)
}

func (s *Space) termHas(t *Term, key string) bdd.Guard {
	switch {
	case t.Op == opPick:
		return s.Shorten(s.Has(t.Args[0], key), budget.ValueNodes)
	case IsMerge(t):
		_, replaced := s.MergeCases(t.Args[0], t.Args[1], key, t.Op == opMergeOverwrite)
		if replaced == bdd.True {
			return replaced
		}
		return s.Or(s.Has(t.Args[0], key), replaced)
	case t.Op == opStore:
		w := s.writeOf(t)
		return s.Shorten(s.If(s.And(w.when, s.Equals(w.key, key)), w.Present, s.Has(w.before, key)), budget.ValueNodes)
	case t.Slot != nil && s.Mode != AnyInput && (t.Slot.Kinds&Map != 0 || t.Slot.Looped):
		return s.slotHas(t, key)
	case s.Kinds(t)&Map == 0:
		return bdd.False
	}
	if parts := s.Unfold(t); parts != Value(t) {
		return s.Has(parts, key)
	}
	has := s.Truthy(Sealed(opHasKey, t, key))
	if t.Slot != nil {
		return s.Or(s.Is(s.Field(t, key), Nil).Not(), has)
	}
	return has
}

// slotHas uses that reasonable inputs set nothing to null, so only a default can be there and nil.
func (s *Space) slotHas(t *Term, key string) bdd.Guard {
	child, null := t.Slot.Child(key), bdd.False
	switch field, present := plainField(t.Slot.Default, key); {
	case child.Invented && child == t.Slot.extras[0] && !IsTrue(t.Slot.Default) && t.Slot.Nulls == nil:
		return s.Truthy(t)
	case child.Invented && child == t.Slot.extras[0]:
		return s.hasElement(t, child)
	case child.Invented && child == t.Slot.extras[1]: // that the map is not empty says nothing of the first, if it has the second
		return s.And(s.Has(t, t.Slot.Extra(0).Key), s.And(s.hasElement(t, t.Slot.Extra(0)), s.hasElement(t, child)))
	case present && field == nil:
		null = bdd.True
	case slices.Contains(t.Slot.Nulls, key):
		null = s.WhereHelm(kube.Helm.KeepsNullDefaults)
	}
	return s.Or(s.Is(s.Field(t, key), Nil).Not(), null)
}

// preset returns the default of a term. It is nil for proofs, where defaults mean nothing.
func (s *Space) preset(t *Term) any {
	if s.Mode == AnyInput {
		return nil
	}
	preset, _ := s.Defaults.Eval(t)
	return preset
}
