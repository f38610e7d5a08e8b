package value

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
)

// What grows past these limits becomes an opaque term. Proofs then know nothing about it, but a witness still evaluates it exactly.
const (
	maxAlts         = 48
	maxGuardedItems = 64
	maxGuardNodes   = 1000
	// maxWeight is for work that copies a whole value.
	maxWeight = 2000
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
			kinds |= s.ReasonableKinds(alt.Value)
		}
	}
	return &Term{Op: &opaqueOps[kinds], Args: []Value{v}}
}

// Widen returns g, or an atom for it if it is large.
func (s *Space) Widen(g bdd.Guard) bdd.Guard {
	if !s.Exceeds(g, maxGuardNodes) {
		return g
	}
	return s.Truthy(s.Opaque(Cond(g&^1))) ^ g&1
}

// widened returns a live value, or an opaque one if it is large.
func (s *Space) widened(v Value) Value {
	large := false
	switch v := v.(type) {
	case *Choice:
		large = !v.Table && (len(v.Alts) > maxAlts || slices.ContainsFunc(v.Alts, func(a Alt) bool { return s.Exceeds(a.Guard, maxGuardNodes) }))
	case *List:
		guarded := 0
		for _, item := range v.Items {
			guarded += int(bdd.Of(item.Guard != bdd.True))
		}
		large = guarded > maxGuardedItems
	}
	if large {
		return s.Thaw(s.Opaque(s.Freeze(v)))
	}
	return v
}

// IsHeavy reports whether a frozen value, written out as a tree, has very many parts.
func IsHeavy(v Value) bool { return weight(v) > maxWeight }

func weight(v Value) int32 {
	m := memoOf(v)
	if m == nil || IsTable(v) {
		return 1
	}
	if m.weight == 0 {
		m.weight = 1
		Parts(v, func(_ bdd.Guard, part Value) { m.weight = min(m.weight+weight(part), 2*maxWeight) })
	}
	return m.weight
}

// truthyBudget bounds the work of joining the guards of many parts, which explodes if their atoms were made in an unlucky order.
const truthyBudget = 30_000

// BoundedTruthy returns what exact does, or else an atom that a witness can still evaluate.
func (s *Space) BoundedTruthy(v Value, exact func() bdd.Guard) (g bdd.Guard) {
	if len(s.unwieldy) > 0 && s.unwieldy[Hash(v)] || !s.Within(truthyBudget, func() { g = exact() }) {
		s.unwieldy[Hash(v)] = true
		return s.Truthy(s.Opaque(v))
	}
	return g
}
