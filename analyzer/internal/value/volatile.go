package value

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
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
		s.Spend(budget.StepsPerPart)
		Parts(v, func(g bdd.Guard, part Value) {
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
