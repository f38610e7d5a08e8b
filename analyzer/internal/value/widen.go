package value

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
)

var opaqueOps = func() (ops [256]Op) {
	for k := range ops {
		ops[k] = Op{
			Name: "a value with too many forms", Kinds: Kind(k), Whole: true, Traits: Opaque, Cost: Shallow,
			Run: func(args []any) (any, error) { return args[0], nil },
		}
	}
	return ops
}()

// Opaque wraps a frozen value that is not to be looked into.
func (s *Space) Opaque(v Value) *Term {
	kinds := Kind(0)
	for _, alt := range Alts(v) {
		if t, ok := alt.Value.(*Term); ok {
			kinds |= t.Kinds()
		} else {
			kinds |= s.Kinds(alt.Value)
		}
	}
	return &Term{Op: &opaqueOps[kinds], Args: []Value{v}}
}

// opDefined is the subject of an atom that stands for a guard.
var opDefined = &Op{Name: "a condition", Kinds: Bool, Whole: true, Cost: Shallow, Run: func(args []any) (any, error) { return args[0], nil }}

// Definition returns the guard that an atom stands for, if it is one that Shorten has made.
func (a *Atom) Definition() (_ bdd.Guard, ok bool) {
	if a == nil || a.Subject.Op != opDefined {
		return bdd.False, false
	}
	return bdd.Guard(a.Subject.Args[0].(Cond)), true
}

// Shorten returns g, or if that has more nodes than limit, a guard with new atoms that are defined as its parts below the versions.
// So guards stop multiplying. An assignment evaluates the definitions, and a search takes in those that it needs.
func (s *Space) Shorten(g bdd.Guard, limit int) bdd.Guard {
	if !s.Exceeds(g, limit) {
		return g
	}
	v, low, high := s.Split(g)
	if v >= s.firstAtom {
		return s.Truthy(Sealed(opDefined, Cond(g&^1))) ^ g&1
	}
	return s.If(s.Guard(bdd.Literal{Var: v, Value: true}), s.Shorten(high, limit), s.Shorten(low, limit))
}

// Expand returns a guard without defined atoms.
func (s *Space) Expand(g bdd.Guard) bdd.Guard {
	done := map[bdd.Guard]bdd.Guard{bdd.False: bdd.False, bdd.True: bdd.True}
	var expand func(bdd.Guard) bdd.Guard
	expand = func(g bdd.Guard) bdd.Guard {
		if _, known := done[g]; !known {
			v, low, high := s.Split(g)
			test := s.Guard(bdd.Literal{Var: v, Value: true})
			if definition, ok := s.atoms[v].Definition(); ok {
				test = expand(definition)
			}
			done[g] = s.If(test, expand(high), expand(low))
		}
		return done[g]
	}
	return expand(g)
}

// Either is Or for guards that add up over many steps.
func (s *Space) Either(a, b bdd.Guard) bdd.Guard { return s.Shorten(s.Or(a, b), budget.ConditionNodes) }

// widened keeps a value small. One with too many forms becomes opaque, unless it holds maps that must stay shared.
func (s *Space) widened(v Value) Value {
	forms := 0
	switch v := v.(type) {
	case *Choice:
		if v.Table {
			return v
		}
		if forms = len(v.Alts); slices.ContainsFunc(v.Alts, func(a Alt) bool { return s.Exceeds(a.Guard, budget.ValueNodes) }) {
			rest := bdd.True
			for i, alt := range v.Alts[:forms-1] {
				short := s.Shorten(alt.Guard, budget.PickNodes)
				v.Alts[i].Guard, rest = s.And(rest, short), s.And(rest, short.Not())
			}
			v.Alts[forms-1].Guard = rest
		}
	case *List:
		for i, item := range v.Items {
			v.Items[i].Guard = s.Shorten(item.Guard, budget.ValueNodes)
			forms += int(bdd.Of(item.Guard != bdd.True))
		}
		forms /= 4 // they only add up, where alternatives multiply
	}
	if forms > budget.Forms && !HoldsMutable(v) {
		return s.Opaque(v)
	}
	return v
}

// BoundedTruthy returns what exact does, or else an atom that a witness can still evaluate.
func (s *Space) BoundedTruthy(v Value, exact func() bdd.Guard) (g bdd.Guard) {
	if len(s.unwieldy) > 0 && s.unwieldy[Hash(v)] || !s.Within(budget.Truth, func() { g = exact() }) {
		s.unwieldy[Hash(v)] = true
		return s.Truthy(s.Opaque(v))
	}
	return g
}
