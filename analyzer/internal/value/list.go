package value

import (
	"reflect"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
)

// A List is a list whose items are each there only under a guard. It is frozen if its items are.
type List struct {
	Items []Item
	memo
}

// An Item is one element of a List.
type Item struct {
	Guard bdd.Guard
	Value Value
	// Spliced marks a value that is itself a list, of unknown length, whose elements stand here.
	Spliced bool
}

// NewList returns the list of the items: a plain one if it can be.
func NewList(items []Item) Value {
	items = slices.DeleteFunc(items, func(item Item) bool { return item.Guard == bdd.False })
	if slices.ContainsFunc(items, func(item Item) bool { return item.Guard != bdd.True || !IsImmutable(item.Value) }) {
		return &List{Items: items}
	}
	plain := make([]any, len(items))
	for i, item := range items {
		plain[i] = item.Value
	}
	return plain
}

// ListOf returns the list of the values.
func ListOf(values []Value) Value {
	items := make([]Item, len(values))
	for i, v := range values {
		items[i] = Item{Guard: bdd.True, Value: v}
	}
	return NewList(items)
}

// IsImmutable reports whether v is plain and holds nothing that a template could write to.
func IsImmutable(v Value) bool {
	switch v := v.(type) {
	case map[string]any:
		return false
	case []any:
		return !slices.ContainsFunc(v, func(item any) bool { return !IsImmutable(item) })
	}
	return IsPlain(v)
}

// Items returns the items of a value that is a list. Alternatives that are no lists give none.
func (s *Space) Items(v Value) (items []Item) {
	switch v := v.(type) {
	case *List:
		return append(make([]Item, 0, len(v.Items)+1), v.Items...)
	case *Choice:
		if v.Table {
			return []Item{{bdd.True, v, true}}
		}
		for _, alt := range v.Alts {
			for _, item := range s.Items(alt.Value) {
				item.Guard = s.And(item.Guard, alt.Guard)
				items = append(items, item)
			}
		}
		return items
	case *Term, Mutable:
		return []Item{{bdd.True, v, true}}
	}
	if IsPlain(v) && KindOf(v) == Slice {
		list := reflect.ValueOf(v)
		s.Spend(list.Len() / 2)
		items = make([]Item, list.Len(), list.Len()+1)
		for i := range items {
			items[i] = Item{Guard: bdd.True, Value: list.Index(i).Interface()}
		}
	}
	return items
}

// itemsOf is Items for a caller that does not change them.
func (s *Space) itemsOf(v Value) []Item {
	if l, ok := v.(*List); ok {
		return l.Items
	}
	return s.Items(v)
}

func (s *Space) listTruthy(l *List) bdd.Guard {
	g := bdd.False
	for _, item := range slices.Backward(l.Items) {
		if item.Spliced {
			item.Guard = s.And(item.Guard, s.Truthy(item.Value))
		}
		g = s.Either(g, item.Guard)
	}
	return g
}

func isList(v Value) bool {
	switch v.(type) {
	case *List, []any:
		return true
	}
	return false
}

// pickList merges two lists by the items that they share, so that n optional appends give n items and not 2^n lists.
func (s *Space) pickList(g bdd.Guard, then, otherwise Value) Value {
	a, b := s.itemsOf(then), s.itemsOf(otherwise)
	shared := 0
	for shared < min(len(a), len(b)) && a[shared].Guard == b[shared].Guard && a[shared].Spliced == b[shared].Spliced && Identical(a[shared].Value, b[shared].Value) {
		shared++
	}
	items := append(make([]Item, 0, max(len(a), len(b))), a[:shared]...)
	a, b = a[shared:], b[shared:]
	s.Spend(shared/8 + len(a) + len(b))
	add := func(item Item, inA, inB bdd.Guard) {
		if item.Guard = s.If(g, inA, inB); item.Guard != bdd.False {
			items = append(items, item)
		}
	}
	for _, item := range a {
		const lookahead = 8
		twin := slices.IndexFunc(b[:min(len(b), lookahead)], func(other Item) bool {
			return item.Spliced == other.Spliced && Identical(item.Value, other.Value)
		})
		if twin < 0 {
			add(item, item.Guard, bdd.False)
			continue
		}
		for _, skipped := range b[:twin] {
			add(skipped, bdd.False, skipped.Guard)
		}
		add(item, item.Guard, b[twin].Guard)
		b = b[twin+1:]
	}
	for _, item := range b {
		add(item, bdd.False, item.Guard)
	}
	return &List{Items: items}
}
