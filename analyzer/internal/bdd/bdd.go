// Package bdd represents conditions as hash-consed binary decision diagrams.
// Two guards of one Table mean the same exactly when they are equal.
package bdd

import (
	"math"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
)

// A Guard is a boolean function of a Table's variables. Its lowest bit negates it.
type Guard uint32

// The constant guards are the same in every Table.
const (
	False Guard = 0
	True  Guard = 1
)

// Not returns the negation of g.
func (g Guard) Not() Guard { return g ^ 1 }

// Constant reports whether g is True or False.
func (g Guard) Constant() bool { return g <= True }

// Of returns the constant guard for b.
func Of(b bool) Guard {
	if b {
		return True
	}
	return False
}

// A Var is a boolean variable. Those of domains are tested first, and then the others from the newest on:
// so to narrow a path by a new condition takes one node, however long the path is.
type Var int32

const terminal Var = math.MaxInt32

type node struct {
	v         Var
	low, high Guard // low is never negated, which keeps the form canonical
}

type entry struct {
	node
	size        int32  // an upper bound on how many nodes it reaches, exact once Exceeds has looked
	walk        uint32 // the last that came to it
	firstParent uint32 // of those whose newer child it is
}

type conjunction struct{ a, b, result Guard }

// A Table owns guards. It is not safe for concurrent use.
type Table struct {
	*budget.Meter

	nodes []entry
	// unique finds a node, unless it is the first parent of its newer child. Most are, and are found without a cache miss.
	unique     []uint32 // open addressing; indexes into nodes
	hashed     int
	cache      []conjunction // lossy
	vars       Var
	domainVars Var
	walks      uint32
}

// NewTable returns a Table with no variables, whose work the meter counts.
func NewTable(meter *budget.Meter) *Table {
	const initial = 1 << 10
	return &Table{
		nodes:  []entry{{node: node{v: terminal}}},
		unique: make([]uint32, initial),
		cache:  make([]conjunction, initial),
		Meter:  meter,
	}
}

// NewVar adds a variable and returns it with the guard that holds when it is true.
func (t *Table) NewVar() (Var, Guard) {
	t.vars++
	return t.vars - 1, t.make(t.vars-1, False, True)
}

// Vars returns how many variables there are.
func (t *Table) Vars() int { return int(t.vars) }

// Split returns the first variable of a guard that is not constant, and what remains for each of its values.
func (t *Table) Split(g Guard) (v Var, low, high Guard) {
	n := &t.nodes[g>>1]
	return n.v, n.low ^ g&1, n.high ^ g&1
}

// And returns the conjunction of a and b.
func (t *Table) And(a, b Guard) Guard {
	if a > b {
		a, b = b, a
	}
	switch {
	case a == False, a == b.Not():
		return False
	case a == True, a == b:
		return b
	}
	key := mix(uint32(a), uint32(b), 0)
	if hit := t.cache[key&uint64(len(t.cache)-1)]; hit.a == a && hit.b == b {
		return hit.result
	}
	t.Spend(1)
	v, aLow, aHigh, bLow, bHigh := t.splitBoth(a, b)
	result := t.make(v, t.And(aLow, bLow), t.And(aHigh, bHigh))
	t.cache[key&uint64(len(t.cache)-1)] = conjunction{a, b, result}
	return result
}

// Or returns the disjunction of a and b.
func (t *Table) Or(a, b Guard) Guard { return t.And(a.Not(), b.Not()).Not() }

// If returns the guard that is then where condition holds, and otherwise elsewhere.
func (t *Table) If(condition, then, otherwise Guard) Guard {
	if then == otherwise {
		return then
	}
	return t.Or(t.And(condition, then), t.And(condition.Not(), otherwise))
}

// Overlap reports whether a and b can hold together.
// It makes no nodes, and stops at the first way in which they can.
func (t *Table) Overlap(a, b Guard) bool {
	if a > b {
		a, b = b, a
	}
	switch {
	case a == False, a == b.Not():
		return false
	case a == True, a == b:
		return true
	}
	known := &t.cache[mix(uint32(a), uint32(b), 0)&uint64(len(t.cache)-1)]
	if known.a == a && known.b == b {
		return known.result != False
	}
	t.Spend(1)
	_, aLow, aHigh, bLow, bHigh := t.splitBoth(a, b)
	if t.Overlap(aLow, bLow) || t.Overlap(aHigh, bHigh) {
		return true
	}
	*known = conjunction{a, b, False}
	return false
}

// splitBoth splits two guards on the first variable of either.
func (t *Table) splitBoth(a, b Guard) (v Var, aLow, aHigh, bLow, bHigh Guard) {
	va, aLow, aHigh := t.Split(a)
	vb, bLow, bHigh := t.Split(b)
	if v = t.first(va, vb); v != vb {
		bLow, bHigh = b, b
	} else if v != va {
		aLow, aHigh = a, a
	}
	return v, aLow, aHigh, bLow, bHigh
}

// first returns the variable that is tested first.
func (t *Table) first(a, b Var) Var {
	if min(a, b) < t.domainVars || max(a, b) == terminal {
		return min(a, b)
	}
	return max(a, b)
}

// Implies reports whether b holds wherever a does.
func (t *Table) Implies(a, b Guard) bool { return !t.Overlap(a, b.Not()) }

func (t *Table) make(v Var, low, high Guard) Guard {
	if low == high {
		return low
	}
	negated := low & 1
	wanted := node{v, low ^ negated, high ^ negated}
	place := &t.nodes[max(low, high)>>1].firstParent
	if *place != 0 && t.nodes[*place].node != wanted {
		if 2*t.hashed > len(t.unique) {
			t.grow()
		}
		if place = &t.unique[t.slotOf(wanted)]; *place == 0 {
			t.hashed++
		}
	}
	index := *place
	if index == 0 {
		if index, *place = uint32(len(t.nodes)), uint32(len(t.nodes)); len(t.nodes) == cap(t.nodes) {
			t.nodes = append(make([]entry, 0, 4*len(t.nodes)), t.nodes...) // append alone would touch all the new pages
		}
		t.nodes = append(t.nodes, entry{node: wanted, size: min(1+t.nodes[low>>1].size+t.nodes[high>>1].size, math.MaxInt32/4)})
	}
	return Guard(index<<1) | negated
}

func (t *Table) slotOf(n node) uint64 {
	mask := uint64(len(t.unique) - 1)
	slot := mix(uint32(n.low), uint32(n.high), uint32(n.v)) & mask
	for t.unique[slot] != 0 && t.nodes[t.unique[slot]].node != n {
		slot = (slot + 1) & mask
	}
	return slot
}

// maxCache keeps the cache within the processor's.
const maxCache = 1 << 16

func (t *Table) grow() {
	old := t.unique
	if t.unique = make([]uint32, 4*len(old)); len(t.cache) < maxCache {
		t.cache = make([]conjunction, min(len(old), maxCache))
	}
	for _, index := range old {
		if index != 0 {
			t.unique[t.slotOf(t.nodes[index].node)] = index
		}
	}
}

func mix(a, b, c uint32) uint64 {
	h := (uint64(a)<<32|uint64(b))*0x9e3779b97f4a7c15 + uint64(c)*0xc2b2ae3d27d4eb4f
	return h>>32 ^ h>>17
}
