package value

import (
	"iter"
	"reflect"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
)

// A Turn is one run of a loop's body.
type Turn struct {
	Guard     bdd.Guard
	Key, Item Value
}

// A Stretch is part of a loop: one known turn, or any number of turns over what the user supplies.
type Stretch struct {
	Turn
	// Invent, if set, returns the first or the second of those turns. For proofs each stands for any of them.
	Invent func(number int) Turn
	// lookIn, if set, is a frozen map that must also have the turn's key.
	lookIn Value
}

// A Loop says how a range statement uses its collection.
type Loop struct {
	ID    uint64 // differs for each statement
	Keyed bool   // it looks like a loop over a map
}

// maxDefaultTurns bounds the turns over a computed default, which are only there to reach more of it.
const maxDefaultTurns = 64

// Stretches yields the turns of a loop over a live value, as it is now. Alternatives that are no collections give none.
func (s *Space) Stretches(v Value, loop Loop) iter.Seq[Stretch] {
	all := s.stretches(v, loop)
	return func(yield func(Stretch) bool) {
		for _, stretch := range all {
			// Asking only now keeps the atoms of one turn together. Otherwise what the turns add up grows exponentially.
			if !yield(s.lookedUp(stretch)) {
				return
			}
		}
	}
}

func (s *Space) stretches(v Value, loop Loop) (all []Stretch) {
	for _, alt := range s.Leaves(v) {
		all = append(all, s.restrict(alt.Guard, s.stretchesOf(alt.Value, loop))...)
	}
	return all
}

func (s *Space) lookedUp(stretch Stretch) Stretch {
	if stretch.lookIn != nil {
		stretch.Guard, stretch.lookIn = s.And(stretch.Guard, s.Has(stretch.lookIn, stretch.Key.(string))), nil
	}
	return stretch
}

func (s *Space) restrict(g bdd.Guard, stretches []Stretch) []Stretch {
	for i := range stretches {
		stretches[i].Guard = s.And(stretches[i].Guard, g)
	}
	return stretches
}

func (s *Space) stretchesOf(v Value, loop Loop) []Stretch {
	switch v := v.(type) {
	case *Object:
		if t, ok := v.base.(*Term); ok && len(v.entries) == 0 && s.ReasonableKinds(t) != Map && KindOf(s.presetUnder(bdd.True, t)) != Map {
			return s.stretchesOf(t, loop)
		}
		return s.mapStretches(v, loop)
	case *Term:
		if parts := s.Unfold(v); parts != Value(v) {
			return s.stretches(s.Thaw(parts), loop)
		}
		return s.termStretches(v, loop)
	}
	switch s.ReasonableKinds(v) {
	case Slice:
		return s.listStretches(s.Items(v), loop)
	case Map:
		return s.mapStretches(v, loop)
	case Int:
		var all []Stretch
		for n := range reflect.ValueOf(v).Seq() {
			s.Spend(stepsPerTurn)
			all = append(all, Stretch{Turn: Turn{bdd.True, nil, n.Interface()}})
		}
		return all
	}
	return nil
}

// stepsPerTurn charges for the memory of a turn before it is made.
const stepsPerTurn = 8

func (s *Space) listStretches(items []Item, loop Loop) (all []Stretch) {
	counted := true // the number of items so far is known
	for i, item := range items {
		var index Value = i
		if !counted {
			index = s.Defer(OpLen, s.Freeze(&List{Items: items[:i]}))
		}
		counted = counted && item.Guard == bdd.True && !item.Spliced
		if !item.Spliced {
			all = append(all, Stretch{Turn: Turn{item.Guard, index, item.Value}})
			continue
		}
		for _, stretch := range s.restrict(item.Guard, s.stretches(item.Value, Loop{ID: loop.ID})) {
			all = append(all, s.shifted(stretch, index))
		}
	}
	return all
}

var opShift = &Op{Name: "shift", Kinds: Int, Run: func(args []any) (any, error) {
	a, _ := args[0].(int)
	b, _ := args[1].(int)
	return a + b, nil
}}

func (s *Space) shifted(stretch Stretch, offset Value) Stretch {
	if invent := stretch.Invent; invent != nil {
		stretch.Invent = func(number int) Turn {
			turn := invent(number)
			turn.Key = s.Defer(opShift, offset, turn.Key)
			return turn
		}
	} else {
		stretch = s.lookedUp(stretch)
		stretch.Key = s.Defer(opShift, offset, stretch.Key)
	}
	return stretch
}

func (s *Space) mapStretches(v Value, loop Loop) (all []Stretch) {
	keys, open := s.Keys(v)
	for _, key := range keys {
		stretch := Stretch{Turn: Turn{bdd.True, key, s.Field(v, key)}, lookIn: v}
		if o, ok := v.(*Object); ok { // the body may change it
			if entry, own := o.entries[key]; own {
				stretch.Guard, stretch.lookIn = entry.Present, nil
			} else {
				stretch.lookIn = o.base
			}
		}
		all = append(all, stretch)
	}
	for _, source := range open {
		t := source.Value.(*Term)
		if t.Slot != nil {
			t.Slot.Looped = true
		}
		all = append(all, s.invented(t, s.And(source.Guard, s.Truthy(t)), loop, true, keys))
	}
	return all
}

func (s *Space) termStretches(t *Term, loop Loop) []Stretch {
	preset := s.presetUnder(bdd.True, t)
	if KindOf(preset) == Map {
		return s.mapStretches(t, loop)
	}
	var all []Stretch
	others := s.Truthy(t)
	if KindOf(preset) == Slice && IsTrue(preset) && (t.Slot != nil || reflect.ValueOf(preset).Len() <= maxDefaultTurns) {
		unchanged := s.Equals(t, preset)
		all = s.restrict(unchanged, s.stretches(s.Thaw(preset), loop))
		others = s.And(others, unchanged.Not())
	}
	kinds := s.ReasonableKinds(t)
	return append(all, s.invented(t, others, loop, kinds&Slice == 0 || kinds&Map != 0 && preset == nil && loop.Keyed, nil))
}

// invented returns the turns over the elements of t that are not under the known keys.
func (s *Space) invented(t *Term, g bdd.Guard, loop Loop, keyed bool, known []string) Stretch {
	return Stretch{Turn: Turn{Guard: g}, Invent: func(number int) Turn {
		view := combine(combine(t.view, loop.ID), uint64(number))
		entry := irreducible(opEntry, []Value{t, number, known})
		entry.view = view
		key, item := irreducible(opKey, []Value{entry}), irreducible(opItem, []Value{entry})
		if t.Slot == nil {
			if number == 0 && known == nil {
				return Turn{bdd.True, key, s.Thaw(item)}
			}
			return Turn{s.Truthy(entry), key, s.Thaw(item)}
		}
		var element *Slot
		var plainKey any = number
		if keyed {
			element = t.Slot.Extra(number)
			t.Slot.Wants, plainKey = t.Slot.Wants|Map, element.Key
		} else {
			element = t.Slot.Element(number)
			t.Slot.Wants |= Slice
		}
		exists := bdd.True
		if number > 0 || keyed && IsTrue(t.Slot.Default) {
			exists = s.hasElement(t, element, view)
		}
		if number > 0 && keyed {
			exists = s.And(exists, s.Or(s.Wild, s.hasElement(t, t.Slot.Extra(0), view+1)))
		}
		return Turn{exists, s.Pick(s.Wild, key, plainKey), s.Thaw(&Term{Slot: element, view: view})}
	}}
}

func (s *Space) hasElement(t *Term, element *Slot, view uint64) bdd.Guard {
	return s.once(t, askFilled(view), func(*questions) bdd.Guard {
		return s.newAtom(&Atom{Subject: t, Hints: []any{element}, Asks: HasElement, About: element, Holds: func(v any) bool {
			if list, ok := v.([]any); ok {
				return element.Index >= 0 && element.Index < len(list)
			}
			_, present := plainField(v, element.Key)
			return present
		}})
	})
}

// opEntry gives the key and the item of one of a collection's elements as a list, which is empty if there are too few.
var (
	opEntry = &Op{Name: "entry", Kinds: Slice, Run: runEntry}
	opKey   = &Op{Name: "key", Kinds: Int | String, Run: func(args []any) (any, error) { return half(args[0], 0) }}
	opItem  = &Op{Name: "item", Kinds: AnyKind, Run: func(args []any) (any, error) { return half(args[0], 1) }}
)

func runEntry(args []any) (any, error) {
	collection, number, known := args[0], args[1].(int), args[2].([]string)
	if list := reflect.ValueOf(collection); list.Kind() == reflect.Slice && number < list.Len() {
		return []any{number, list.Index(number).Interface()}, nil
	}
	for _, key := range plainKeys(collection) {
		if !slices.Contains(known, key) {
			if number--; number < 0 {
				item, _ := plainField(collection, key)
				return []any{key, item}, nil
			}
		}
	}
	return []any{}, nil
}

func half(entry any, which int) (any, error) {
	if pair := entry.([]any); len(pair) > 0 {
		return pair[which], nil
	}
	return nil, ErrUnknown
}
