package value

import (
	"hash/crc32"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
)

// A footprint is a Bloom filter of inputs. Where that of a value misses an assignment's, the value has its default there,
// so the many assignments of a search share most of their work.
type footprint [4]uint64

// versionBit stands for both versions.
const versionBit = 0

func (f *footprint) add(bit uint8)      { f[bit>>6] |= 1 << (bit & 63) }
func (f *footprint) has(bit uint8) bool { return f[bit>>6]&(1<<(bit&63)) != 0 }

func (f *footprint) meets(g *footprint) bool { return f[0]&g[0]|f[1]&g[1]|f[2]&g[2]|f[3]&g[3] != 0 }

// joined returns the union of two footprints, which it does not change. Most often that is one of them.
func joined(f, g *footprint) *footprint {
	both := footprint{f[0] | g[0], f[1] | g[1], f[2] | g[2], f[3] | g[3]}
	switch both {
	case *f:
		return f
	case *g:
		return g
	}
	return new(both)
}

var noInputs = new(footprint)

// bitOf depends only on the slot's path, since what is shared decides how far a budget goes.
func bitOf(slot *Slot) uint8 {
	seed := uint32(0)
	if slot.Parent != nil {
		seed = uint32(slot.Parent.bit)
	}
	return 1 + uint8(crc32.Update(seed, crc32.IEEETable, []byte(slot.Key))%255)
}

func only(bit uint8) *footprint {
	f := new(footprint)
	f.add(bit)
	return f
}

// footprintOf returns the inputs that can change a frozen value.
func (s *Space) footprintOf(v Value) *footprint {
	if cond, ok := v.(Cond); ok {
		return s.guardFootprint(bdd.Guard(cond))
	}
	m := memoOf(v)
	if m == nil {
		return noInputs
	}
	if m.footprint == nil {
		f := noInputs
		if t, ok := v.(*Term); ok && t.Slot != nil {
			f = only(t.Slot.bit)
		}
		Parts(v, func(g bdd.Guard, part Value) {
			f = joined(joined(f, s.guardFootprint(g)), s.footprintOf(part))
		})
		m.footprint = f
	}
	return m.footprint
}

func (s *Space) guardFootprint(g bdd.Guard) *footprint {
	if g &^= 1; g == bdd.False {
		return noInputs
	}
	f := *s.guardFootprints.AtNode(g)
	if f == nil {
		v, low, high := s.Split(g)
		if f = joined(s.guardFootprint(low), s.guardFootprint(high)); v >= s.firstAtom {
			f = joined(f, s.footprintOf(s.atoms[v].Subject))
		} else if !f.has(versionBit) {
			f = joined(f, only(versionBit))
		}
		*s.guardFootprints.AtNode(g) = f
	}
	return f
}

// RulesOut reports whether a guard is false because of what the assignment leaves at its default, whatever its settings and its cluster.
func (a *Assignment) RulesOut(g bdd.Guard) bool {
	s := a.space
	truth, known := s.Decide(g, func(v bdd.Var) (truth, known bool) {
		if s.Kube.Owns(v) || v >= s.firstAtom && a.bearsOn(s.atoms[v].Subject) {
			return false, false
		}
		return a.Atom(v)
	})
	return known && !truth
}

// bearsOn reports whether a setting may change a value that is not plain. For an input itself, the answer is exact.
func (a *Assignment) bearsOn(v Value) bool {
	if t, ok := v.(*Term); ok && t.Slot != nil {
		return a.Changes(t.Slot)
	}
	a.indexAll()
	return a.space.footprintOf(v).meets(&a.changes)
}

// isDefaultFor reports whether a value that is not plain is sure to be what it is with the defaults.
func (a *Assignment) isDefaultFor(v Value) bool {
	defaults := a.space.Defaults
	sameVersions := a.Kube == defaults.Kube && a.Helm == defaults.Helm
	return a == defaults || !a.bearsOn(v) && (sameVersions || !a.space.footprintOf(v).has(versionBit))
}

// A Refutation remembers which inputs make one guard false with the defaults, on any cluster.
// Most assignments change none of them, and so need not look at the guard. The zero value is ready for use.
type Refutation struct {
	inputs        footprint
	sought, found bool
}

// Keeps reports whether g is false in the assignment for the reason that it is with the defaults. r must serve no other guard.
func (a *Assignment) Keeps(r *Refutation, g bdd.Guard) bool {
	s := a.space
	if !r.sought {
		inputs := noInputs
		truth, known := s.Decide(g, func(v bdd.Var) (truth, known bool) {
			if v >= s.firstAtom {
				inputs = joined(inputs, s.footprintOf(s.atoms[v].Subject))
			} else if s.Kube.Owns(v) {
				return false, false
			}
			return s.Defaults.Atom(v)
		})
		*r = Refutation{*inputs, true, known && !truth}
	}
	a.indexAll()
	return r.found && a.Helm == s.Defaults.Helm && !r.inputs.meets(&a.changes) && (!r.inputs.has(versionBit) || a.Kube == s.Defaults.Kube)
}
