package value

import (
	"iter"
	"reflect"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
)

// An Iteration is one run of a loop's body.
type Iteration struct {
	Guard     bdd.Guard
	Key, Item Value
}

// A Segment is part of a loop: one known iteration, or any number of iterations over what the user supplies.
type Segment struct {
	Iteration
	// Invent, if set, returns the first or the second of those iterations. For proofs each stands for any of them.
	Invent func(number int) Iteration
	// IsMadeUp marks a known iteration on an element that the user would add. That is known once the chart has written to it.
	IsMadeUp bool
	// lookIn, if set, is a frozen map that must also have the iteration's key.
	lookIn Value
}

// A Loop says how a range statement uses its collection.
type Loop struct {
	ID    uint64 // differs for each statement
	Keyed bool   // it looks like a loop over a map
}

// Segments yields the iterations of a loop over a value, as it is now. Their items may be frozen. Alternatives that are no collections give none.
func (s *Space) Segments(v Value, loop Loop) iter.Seq[Segment] {
	all := s.segments(v, loop)
	return func(yield func(Segment) bool) {
		for _, segment := range all {
			// Asking only now keeps the atoms of one iteration together. Otherwise what the iterations add up grows exponentially.
			if !yield(s.lookedUp(segment)) {
				return
			}
		}
	}
}

func (s *Space) segments(v Value, loop Loop) (all []Segment) {
	for _, alt := range s.Leaves(v) {
		all = append(all, s.restrict(alt.Guard, s.segmentsOf(alt.Value, loop))...)
	}
	return all
}

func (s *Space) lookedUp(segment Segment) Segment {
	if segment.lookIn != nil {
		segment.Guard, segment.lookIn = s.And(segment.Guard, s.Has(segment.lookIn, segment.Key.(string))), nil
	}
	return segment
}

func (s *Space) restrict(g bdd.Guard, segments []Segment) []Segment {
	for i := range segments {
		segments[i].Guard = s.And(segments[i].Guard, g)
	}
	return segments
}

func (s *Space) segmentsOf(v Value, loop Loop) []Segment {
	switch v := v.(type) {
	case Mutable:
		if t, ok := v.Outline().(*Term); ok && s.Kinds(t) != Map && KindOf(s.preset(t)) != Map {
			return s.segmentsOf(t, loop)
		}
		return s.mapSegments(v, loop)
	case *Term:
		if parts := s.Unfold(v); parts != Value(v) {
			return s.segments(parts, loop)
		}
		return s.termSegments(v, loop)
	}
	switch s.Kinds(v) {
	case Slice:
		return s.listSegments(s.Items(v), loop)
	case Map:
		return s.mapSegments(v, loop)
	case Int:
		var all []Segment
		for n := range reflect.ValueOf(v).Seq() {
			s.Spend(budget.StepsPerIteration)
			all = append(all, Segment{Iteration: Iteration{bdd.True, nil, n.Interface()}})
		}
		return all
	}
	return nil
}

func (s *Space) listSegments(items []Item, loop Loop) (all []Segment) {
	counted := true // the number of items so far is known
	for i, item := range items {
		var index Value = i
		if !counted {
			index = s.Defer(OpLen, s.Freeze(&List{Items: items[:i]}))
		}
		counted = counted && item.Guard == bdd.True && !item.Spliced
		if !item.Spliced {
			all = append(all, Segment{Iteration: Iteration{item.Guard, index, item.Value}})
			continue
		}
		for _, segment := range s.restrict(item.Guard, s.segments(item.Value, Loop{ID: loop.ID})) {
			all = append(all, s.shifted(segment, index))
		}
	}
	return all
}

var opShift = &Op{Name: "shift", Kinds: Int, Run: func(args []any) (any, error) {
	a, _ := args[0].(int)
	b, _ := args[1].(int)
	return a + b, nil
}}

func (s *Space) shifted(segment Segment, offset Value) Segment {
	if invent := segment.Invent; invent != nil {
		segment.Invent = func(number int) Iteration {
			iteration := invent(number)
			iteration.Key = s.Defer(opShift, offset, iteration.Key)
			return iteration
		}
	} else {
		segment = s.lookedUp(segment)
		segment.Key = s.Defer(opShift, offset, segment.Key)
	}
	return segment
}

func (s *Space) mapSegments(v Value, loop Loop) (all []Segment) {
	outline := v
	if m, ok := v.(Mutable); ok { // the body may change it
		outline = m.Outline()
	}
	keys, open := s.Keys(outline)
	for _, key := range keys {
		madeUp := slices.ContainsFunc(open, func(source Alt) bool {
			slot := SlotOf(source.Value)
			return slot != nil && slot.children[key] != nil && slices.Contains(slot.extras[:], slot.children[key])
		})
		all = append(all, Segment{Iteration: Iteration{bdd.True, key, s.Field(v, key)}, IsMadeUp: madeUp, lookIn: outline})
	}
	var slots []*Slot
	someSlot := bdd.False
	for _, source := range open {
		switch t := source.Value.(*Term); {
		case t.Op == opStore:
			w := s.writeOf(t)
			all = append(all, Segment{Iteration: Iteration{s.And(s.And(source.Guard, w.when), w.Present), w.key, w.Value}})
		case t.Slot == nil || s.Mode == AnyInput:
			all = append(all, s.computed(t, s.And(source.Guard, s.Truthy(t)), loop, keys))
		default:
			t.Slot.Looped, t.Slot.Wants = true, t.Slot.Wants|Map
			slots, someSlot = append(slots, t.Slot), s.Or(someSlot, s.And(source.Guard, s.Truthy(t)))
		}
	}
	if slots == nil {
		return all
	}
	// The user's maps get the same made-up keys, so these are merged and shared like any others.
	return append(all, Segment{Iteration: Iteration{Guard: someSlot}, Invent: func(number int) Iteration {
		var key string
		for _, slot := range slices.Backward(slots) {
			key = slot.Extra(number).Key
		}
		if slices.Contains(keys, key) {
			return Iteration{}
		}
		return Iteration{s.Has(outline, key), key, s.Field(v, key)}
	}})
}

func (s *Space) termSegments(t *Term, loop Loop) []Segment {
	preset, kinds := s.preset(t), s.Kinds(t)
	isInput := t.Slot != nil && s.Mode != AnyInput
	if KindOf(preset) == Map || IsLazy(t) || t.Op == opStore || isInput && (kinds&Slice == 0 || kinds&Map != 0 && preset == nil && loop.Keyed) {
		return s.mapSegments(t, loop)
	}
	var all []Segment
	others := s.Truthy(t)
	if KindOf(preset) == Slice && IsTrue(preset) && (t.Slot != nil || reflect.ValueOf(preset).Len() <= budget.DefaultIterations) {
		unchanged := s.Equals(t, preset)
		all = s.restrict(unchanged, s.segments(preset, loop))
		others = s.And(others, unchanged.Not())
	}
	if !isInput {
		return append(all, s.computed(t, others, loop, nil))
	}
	return append(all, Segment{Iteration: Iteration{Guard: others}, Invent: func(number int) Iteration {
		element, exists := t.Slot.Element(number), bdd.True
		if t.Slot.Wants |= Slice; number > 0 {
			exists = s.hasElement(t, element)
		}
		return Iteration{exists, number, element.Term()}
	}})
}

// computed returns the iterations over the elements of a term that is no input, but for those under the known keys.
func (s *Space) computed(t *Term, g bdd.Guard, loop Loop, known []string) Segment {
	return Segment{Iteration: Iteration{Guard: g}, Invent: func(number int) Iteration {
		entry, exists := Sealed(opEntry, t, number, known), bdd.True
		if s.Mode == AnyInput { // each stands for any element, so those of two loops are not equal
			entry.view = loop.ID
		}
		if number > 0 || known != nil {
			exists = s.Truthy(entry)
		}
		return Iteration{exists, Sealed(opKey, entry), Sealed(opItem, entry)}
	}}
}

func (s *Space) hasElement(t *Term, element *Slot) bdd.Guard {
	return s.once(t, element, func(*questions) bdd.Guard {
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
