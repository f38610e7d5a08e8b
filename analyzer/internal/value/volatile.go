package value

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
)

// Volatiles returns the results of chance or the clock that flow into a frozen value, each with where it does.
func (s *Space) Volatiles(v Value) []Alt {
	known := map[Value][]Alt{}
	var search func(Value) []Alt
	search = func(v Value) (found []Alt) {
		if IsPlain(v) || s.TraitsOf(v)&Volatile == 0 {
			return nil
		}
		if found, ok := known[v]; ok {
			return found
		}
		s.Spend(stepsPerEval)
		Parts(v, func(g bdd.Guard, part Value) {
			if s.Reasonable(g) == bdd.False {
				return
			}
			for _, source := range search(part) {
				s.Spend(1 + len(found)/16)
				source.Guard = s.And(source.Guard, g)
				if i := slices.IndexFunc(found, func(a Alt) bool { return a.Value == source.Value }); i >= 0 {
					found[i].Guard = s.Or(found[i].Guard, source.Guard)
				} else if source.Guard != bdd.False {
					found = append(found, source)
				}
			}
		})
		if t, ok := v.(*Term); ok && t.Op != nil && t.Op.Traits&Volatile != 0 {
			found = append(found, Alt{bdd.True, t})
		}
		known[v] = found
		return found
	}
	return search(v)
}

// RestsOnLookup reports whether objects in the cluster have a say in a guard, for any input.
func (s *Space) RestsOnLookup(g bdd.Guard) (rests bool) {
	guards, values := map[bdd.Guard]bool{}, map[Value]bool{}
	var search func(bdd.Guard, Value)
	search = func(g bdd.Guard, v Value) {
		s.Support(g, guards, func(v bdd.Var) {
			if atom := s.atoms[v]; atom != nil {
				search(bdd.True, atom.Subject)
			}
		})
		if rests || IsPlain(v) || values[v] {
			return
		}
		values[v] = true
		if t, ok := v.(*Term); ok && t.Op != nil && t.Op.Traits&Lookup != 0 {
			rests = true
		}
		Parts(v, search)
	}
	search(g, nil)
	return rests
}
