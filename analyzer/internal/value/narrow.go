package value

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
)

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

// HasGuardedWrites reports whether some write to the object happened only for some inputs.
func (o *Object) HasGuardedWrites() bool { return o.guarded }

// NarrowField drops, from a field that is read where g holds, what guarded writes have left there for other inputs.
// Otherwise a map that a loop sets and hands to helpers would bring the values of all earlier turns into each.
func (s *Space) NarrowField(o *Object, field Value, g bdd.Guard) Value {
	if o.base != nil { // on the user's maps it costs more than it saves
		return field
	}
	local := s.pruned(field, g)
	if len(Alts(local)) == 1 {
		return local
	}
	whole := s.pruned(local, s.writeGuard(o.object, g))
	if !identical(whole, local) {
		s.leanings = append(s.leanings, o.age)
	}
	return whole
}

// LeansOnCall reports whether something read since a helper began is right only where that call of it is made.
func (s *Space) LeansOnCall(began Moment) bool {
	return slices.ContainsFunc(s.leanings[began.leanings:], func(age int) bool { return age < began.objects })
}

// pruned returns a value that equals v where g holds, and has only the alternatives that are possible there.
func (s *Space) pruned(v Value, g bdd.Guard) Value {
	c, ok := v.(*Choice)
	if !ok || c.Table || g == bdd.True {
		return v
	}
	alts := slices.DeleteFunc(slices.Clone(c.Alts), func(alt Alt) bool { return !s.Overlap(alt.Guard, g) })
	switch len(alts) {
	case 0, len(c.Alts):
		return v
	case 1:
		return alts[0].Value
	}
	// One takes over what the others leave. It must not be one that only wild inputs have.
	heir := max(0, slices.IndexFunc(alts, func(alt Alt) bool { return s.Reasonable(alt.Guard) != bdd.False }))
	alts[heir].Guard = bdd.True
	for i, alt := range alts {
		if i != heir {
			alts[heir].Guard = s.And(alts[heir].Guard, alt.Guard.Not())
		}
	}
	return &Choice{Alts: alts}
}
