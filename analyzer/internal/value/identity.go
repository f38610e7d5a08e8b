package value

import (
	"fmt"
	"hash/maphash"
	"math"
	"reflect"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
)

// A memo keeps what has been worked out about a frozen value.
type memo struct {
	hash      uint64
	walk      uint32 // the last walker that came to it
	traits    Trait
	hasTraits bool
	hasSplit  bool
	split     Value
	footprint *footprint
	operands  *[]*Slot
	keys      *keySet
}

func memoOf(v Value) *memo {
	switch v := v.(type) {
	case *Choice:
		return &v.memo
	case *Text:
		return &v.memo
	case *List:
		return &v.memo
	case *Record:
		return &v.memo
	case *Term:
		return &v.memo
	}
	return nil
}

var seed = maphash.MakeSeed()

// Combine returns the hash of two.
func Combine(h, x uint64) uint64 { return maphash.Comparable(seed, [2]uint64{h, x}) }

// Hash identifies a frozen value by its structure. With 64 bits, equal hashes are taken for equal values.
func Hash(v Value) uint64 {
	m := memoOf(v)
	if m == nil {
		return hashPlain(v)
	}
	if m.hash != 0 {
		return m.hash
	}
	h := maphash.Comparable(seed, reflect.TypeOf(v))
	switch v := v.(type) {
	case *Term:
		h = Combine(v.view, maphash.Comparable(seed, [2]any{v.Slot, v.Op}))
	case *List:
		for _, item := range v.Items {
			h = Combine(h, uint64(bdd.Of(item.Spliced)))
		}
	case *Record:
		for _, key := range v.keys {
			h = Combine(h, maphash.String(seed, key))
		}
	}
	Parts(v, func(g bdd.Guard, part Value) { h = Combine(Combine(h, uint64(g)), Hash(part)) })
	m.hash = h
	return h
}

func hashPlain(v any) uint64 {
	switch v := v.(type) {
	case string:
		return maphash.String(seed, v)
	case float64:
		return Combine(1, math.Float64bits(v))
	case nil, bool, int, int64, Cond:
		return Combine(maphash.Comparable(seed, reflect.TypeOf(v)), maphash.Comparable(seed, v))
	case []any:
		h := uint64(2)
		for _, item := range v {
			h = Combine(h, hashPlain(item))
		}
		return h
	case map[string]any:
		h := uint64(3)
		for key, item := range v {
			h += Combine(maphash.String(seed, key), hashPlain(item))
		}
		return h
	case Files:
		h := uint64(4)
		for name, data := range v {
			h += maphash.Comparable(seed, [3]any{name, len(data), reflect.ValueOf(data).Pointer()})
		}
		return h
	}
	if reflect.TypeOf(v).Kind() == reflect.Pointer {
		return maphash.Comparable(seed, v)
	}
	return hashPlain(fmt.Sprintf("%#v", v))
}

// TraitsOf returns what a frozen value rests on.
func (s *Space) TraitsOf(v Value) (traits Trait) {
	if cond, ok := v.(Cond); ok {
		return s.GuardTraits(bdd.Guard(cond))
	}
	m := memoOf(v)
	if m == nil {
		return plainTraits(v)
	}
	if m.hasTraits {
		return m.traits
	}
	if t, ok := v.(*Term); ok && t.Slot != nil {
		traits = t.Slot.traits()
	} else if ok {
		traits = t.Op.Traits
	}
	Parts(v, func(g bdd.Guard, part Value) {
		traits |= s.GuardTraits(g) | s.TraitsOf(part)
	})
	m.traits, m.hasTraits = traits, true
	return traits
}

// GuardTraits returns what a guard rests on.
func (s *Space) GuardTraits(g bdd.Guard) Trait {
	if g.Constant() {
		return 0
	}
	traits := *s.guardTraits.AtNode(g)
	if traits == 0 {
		v, low, high := s.Split(g)
		traits = Free | s.GuardTraits(low) | s.GuardTraits(high)
		if atom := s.atoms[v]; atom != nil {
			traits |= s.TraitsOf(atom.Subject) & (Unknown | Opaque | Lookup)
		}
		*s.guardTraits.AtNode(g) = traits
	}
	return traits
}

// Blindspot names the first thing that a guard rests on and that is not modelled, or closed to reasoning.
func (s *Space) Blindspot(g bdd.Guard) (name string) {
	const blind = Unknown | Opaque
	var search func(g bdd.Guard, v Value)
	search = func(g bdd.Guard, v Value) {
		if name != "" {
			return
		}
		if s.GuardTraits(g)&blind != 0 {
			s.Support(g, map[bdd.Guard]bool{}, func(v bdd.Var) {
				if atom := s.atoms[v]; atom != nil {
					search(bdd.True, atom.Subject)
				}
			})
		}
		switch t, isTerm := v.(*Term); {
		case name != "", s.TraitsOf(v)&blind == 0:
		case isTerm && t.Slot != nil:
			name = "a value of a missing dependency"
		case isTerm && t.Op.Traits&blind != 0:
			name = t.Op.Name
		default:
			Parts(v, search)
		}
	}
	search(g, nil)
	return name
}

func plainTraits(v any) (traits Trait) {
	switch v := v.(type) {
	case string:
		return textTraits(v)
	case int, int64:
		return Integers
	case Files:
		if len(v) > 0 {
			return Templated
		}
	case []any:
		for _, item := range v {
			traits |= plainTraits(item)
		}
	case map[string]any:
		for key, item := range v {
			traits |= textTraits(key) | plainTraits(item)
		}
	}
	return traits
}

func textTraits(text string) Trait {
	if strings.Contains(text, "{{") {
		return Templated
	}
	return 0
}
