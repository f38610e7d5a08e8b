package value

import (
	"maps"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
)

// A map with a key that inputs decide is a term, which compares that key with each one that is read.
// Its arguments are the map before, whether the write is made, the key, and the value unless the key is removed.
var opStore = &Op{Name: "set", Kinds: Map, Whole: true, Cost: Shallow, Run: runStore}

func init() {
	opStore.Truthy = func(s *Space, t *Term) (bdd.Guard, bool) {
		if w := s.writeOf(t); w.Present == bdd.True {
			return s.Either(w.when, s.Truthy(w.before)), true
		}
		return bdd.False, false
	}
}

func runStore(args []any) (any, error) {
	before, _ := args[0].(map[string]any)
	if args[1] == false && before != nil {
		return before, nil
	}
	table := make(map[string]any, len(before)+1)
	if maps.Copy(table, before); len(args) == 3 {
		delete(table, Print(args[2]))
	} else if args[1] == true {
		table[Print(args[2])] = args[3]
	}
	return table, nil
}

// A storeWrite is such a term, taken apart.
type storeWrite struct {
	before, key Value
	when        bdd.Guard
	Entry
}

func (s *Space) writeOf(t *Term) storeWrite {
	w := storeWrite{before: t.Args[0], when: s.Truthy(t.Args[1]), key: t.Args[2]}
	if len(t.Args) > 3 {
		w.Entry = Entry{bdd.True, t.Args[3]}
	}
	return w
}

// Stored returns a frozen map with one more entry, or without the key if the entry is not present.
func (s *Space) Stored(table, key Value, entry Entry) Value {
	if entry.Present == bdd.False {
		return s.Defer(opStore, table, true, key)
	}
	return s.Defer(opStore, table, true, key, entry.Value)
}

// pickStore makes a choice between maps into conditions of their last writes, so that n optional writes give one map.
func (s *Space) pickStore(g bdd.Guard, then, otherwise Value) (picked Value, ok bool) {
	writes := func(v Value) (n int) {
		for t, ok := v.(*Term); ok && t.Op == opStore; t, ok = t.Args[0].(*Term) {
			n++
		}
		return n
	}
	a, b := writes(then), writes(otherwise)
	if a+b == 0 || s.Kinds(then) != Map || s.Kinds(otherwise) != Map || HoldsMutable(then) || HoldsMutable(otherwise) {
		return nil, false
	}
	if s.Spend(1 + (a+b)/16); a < b {
		g, then, otherwise = g.Not(), otherwise, then
	}
	last := then.(*Term)
	args := slices.Clone(last.Args)
	args[0], args[1] = s.Pick(g, args[0], otherwise), Boolean(s.Shorten(s.And(g, s.Truthy(args[1])), budget.ValueNodes))
	return &Term{Op: opStore, Args: args}, true
}
