package value

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
)

// An Alt is the value that something has where a guard holds.
type Alt struct {
	Guard bdd.Guard
	Value Value
}

// A Choice is one of several values. Their guards exclude each other.
type Choice struct {
	Alts []Alt
	// Table marks a function of the Kubernetes version with many plain results. A table stays whole
	// inside other choices, so that work on it is done once and shared.
	Table bool
	memo
}

// minTable is how many results make a table: about one for each minor.
const minTable = 30

// Pick returns the value that is then where g holds, and otherwise elsewhere.
func (s *Space) Pick(g bdd.Guard, then, otherwise Value) Value {
	switch {
	case g == bdd.True, Identical(then, otherwise):
		return then
	case g == bdd.False:
		return otherwise
	}
	if stored, ok := s.pickStore(g, then, otherwise); ok {
		return stored
	}
	return s.Choose([]Alt{{g, then}, {g.Not(), otherwise}})
}

// Choose returns the value that has the alternatives, whose guards must exclude each other.
func (s *Space) Choose(alts []Alt) Value { return s.choose(alts, false) }

func (s *Space) choose(alts []Alt, ofVersion bool) Value {
	merged := make([]Alt, 0, len(alts))
	add := func(g bdd.Guard, v Value) {
		if g == bdd.False {
			return
		}
		for i := len(merged) - 1; i >= 0; i-- {
			if Identical(merged[i].Value, v) {
				merged[i].Guard = s.Or(merged[i].Guard, g)
				return
			}
			if !ofVersion && isList(v) && isList(merged[i].Value) {
				merged[i] = Alt{s.Or(merged[i].Guard, g), s.pickList(s.Shorten(g, budget.PickNodes), v, merged[i].Value)}
				return
			}
			if sharesKeys(v, merged[i].Value, len(merged) >= budget.MapForms) {
				merged[i] = Alt{s.Or(merged[i].Guard, g), pickMap(s.Shorten(g, budget.PickNodes), v, merged[i].Value)}
				return
			}
		}
		merged = append(merged, Alt{g, v})
	}
	for _, alt := range alts {
		if inner, ok := alt.Value.(*Choice); ok && !inner.Table {
			for _, a := range inner.Alts {
				add(s.And(alt.Guard, a.Guard), a.Value)
			}
		} else {
			add(alt.Guard, alt.Value)
		}
	}
	s.Spend(len(merged))
	switch len(merged) {
	case 0:
		return nil
	case 1:
		if len(alts) > 1 && isList(merged[0].Value) {
			return s.widened(merged[0].Value)
		}
		return merged[0].Value
	}
	if g, ok := s.asCond(merged); ok {
		return Boolean(s.Shorten(g, budget.ValueNodes))
	}
	s.markStandIns(merged)
	return s.widened(&Choice{Alts: merged, Table: ofVersion && len(merged) >= minTable})
}

func (s *Space) asCond(alts []Alt) (bdd.Guard, bool) {
	for _, alt := range alts {
		switch alt.Value.(type) {
		case bool, Cond:
		default:
			return bdd.False, false
		}
	}
	g := bdd.False
	for _, alt := range alts {
		g = s.Or(g, s.And(alt.Guard, s.Truthy(alt.Value)))
	}
	return g, true
}

// markStandIns finds values that a chart uses in place of the cluster's version.
func (s *Space) markStandIns(alts []Alt) {
	if !slices.ContainsFunc(alts, func(a Alt) bool { return IsTable(a.Value) }) {
		return
	}
	for _, alt := range alts {
		if t, ok := s.Freeze(alt.Value).(*Term); ok {
			for _, slot := range s.Operands(t) {
				slot.StandsForVersion = slot.StandsForVersion || slot.Kinds&String != 0 && slot.Role == ValuesKey
			}
		}
	}
}

// IsTable reports whether v is a Choice that is a Table.
func IsTable(v Value) bool {
	c, ok := v.(*Choice)
	return ok && c.Table
}

// Map applies f to each alternative of v, or to v itself if it is no choice. Tables stay whole.
func (s *Space) Map(v Value, f func(g bdd.Guard, alt Value) Value) Value {
	c, ok := v.(*Choice)
	if !ok || c.Table {
		return f(bdd.True, v)
	}
	alts := make([]Alt, len(c.Alts))
	for i, alt := range c.Alts {
		alts[i] = Alt{alt.Guard, f(alt.Guard, alt.Value)}
	}
	return s.Choose(alts)
}

// Alts returns the alternatives of v, or v itself if it is no choice. Tables stay whole.
func Alts(v Value) []Alt {
	if c, ok := v.(*Choice); ok && !c.Table {
		return c.Alts
	}
	return []Alt{{bdd.True, v}}
}

// Leaves is like Alts, but opens tables too.
func (s *Space) Leaves(v Value) (leaves []Alt) {
	for _, alt := range Alts(v) {
		table, ok := alt.Value.(*Choice)
		if !ok {
			leaves = append(leaves, alt)
			continue
		}
		for _, row := range table.Alts {
			if g := s.And(alt.Guard, row.Guard); g != bdd.False {
				leaves = append(leaves, Alt{g, row.Value})
			}
		}
	}
	return leaves
}

// where returns the guard under which the chosen alternative passes a test.
func (s *Space) where(c *Choice, test func(Value) bdd.Guard) bdd.Guard {
	g := bdd.False
	for _, alt := range c.Alts {
		g = s.Either(g, s.And(alt.Guard, test(alt.Value)))
	}
	return g
}

// Narrow returns v's one alternative that is possible under g, or v if there are more.
func (s *Space) Narrow(v Value, g bdd.Guard) Value {
	c, ok := v.(*Choice)
	if !ok || c.Table || g == bdd.True {
		return v
	}
	only := -1
	for i, alt := range c.Alts {
		if s.Overlap(alt.Guard, g) {
			if only >= 0 {
				return v
			}
			only = i
		}
	}
	return c.Alts[max(only, 0)].Value
}
