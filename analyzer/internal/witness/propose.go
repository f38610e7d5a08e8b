package witness

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// The prices of literals. Flipping a switch is the most natural change, and one that must be found by trial the least.
const (
	priceOfDefinition = 2
	priceOfSwitch     = 4
	priceOfSetting    = 5
	priceOfTrial      = 7
)

// pricesFor returns the prices that all searches with the same restrictions share, until a schema bans a setting.
func (s *search) pricesFor(keep []*value.Slot) *bdd.Search {
	f, id := s.Finder, value.Hash([]any{s.goal.WithSet, s.goal.Hasty, s.thorough})
	for _, slot := range keep {
		id = value.Combine(id, value.Hash(slot))
	}
	if f.priceLists[id] == nil {
		pricer := &search{Finder: f, Space: f.Space, goal: Goal{Keep: keep, WithSet: s.goal.WithSet, Hasty: s.goal.Hasty}, thorough: s.thorough}
		f.priceLists[id] = f.Space.NewSearch(pricer.price)
	}
	return f.priceLists[id]
}

func (s *search) price(l bdd.Literal) int {
	if truth, known := s.Defaults.Atom(l.Var); known && truth == l.Value {
		return 0
	}
	atom := s.AtomOf(l.Var)
	if definition, ok := atom.Definition(); ok { // its atoms are paid for once it is taken in
		if s.pricesFor(nil).Cost(definition^bdd.Of(!l.Value)) == bdd.Impossible {
			return bdd.Impossible
		}
		return priceOfDefinition
	}
	if slot := atom.Subject.Slot; slot != nil {
		switch {
		case !s.canRealise(l, atom):
			return bdd.Impossible
		case slot.Kinds == value.Bool:
			return priceOfSwitch
		}
		return priceOfSetting
	}
	if s.TraitsOf(atom.Subject)&value.Free == 0 || s.isOffLimits(atom) {
		return bdd.Impossible
	}
	return priceOfTrial
}

// canRealise reports whether one setting makes a literal about an input hold. All searches share the first such setting.
func (s *search) canRealise(l bdd.Literal, atom *value.Atom) bool {
	realises := func(c value.Setting) bool {
		if s.Spend(1); c.Slot == atom.Subject.Slot && atom.Holds != nil {
			return atom.Holds(c.Value) == l.Value
		}
		return meets(s.Defaults.With(c), l)
	}
	key := realisation{l, s.goal.WithSet, s.thorough}
	first, known := s.realisations[key]
	if !known {
		all := s.sampler().Settings(atom.Subject.Slot, atom.Hints)
		if i := slices.IndexFunc(all, realises); i >= 0 {
			first = all[i]
		}
		s.realisations[key] = first
	}
	return first.Slot != nil && (s.allows(first) ||
		s.mayChange(atom.Subject.Slot) && slices.ContainsFunc(s.candidates(atom.Subject.Slot, atom.Hints), realises))
}

type realisation struct {
	bdd.Literal
	withSet, thorough bool
}

func (s *search) isOffLimits(atom *value.Atom) bool {
	return s.goal.Hasty && s.TraitsOf(atom.Subject)&value.Opaque != 0
}

func meets(a *value.Assignment, l bdd.Literal) bool {
	truth, known := a.Atom(l.Var)
	return known && truth == l.Value
}

// isUnknowable reports whether no witness can settle a variable.
func (s *search) isUnknowable(v bdd.Var) bool {
	atom := s.AtomOf(v)
	if atom == nil || s.TraitsOf(atom.Subject)&value.Unknown == 0 {
		return false
	}
	_, known := s.Defaults.Atom(v)
	return !known && !slices.ContainsFunc(s.Operands(atom.Subject), (*value.Slot).Undetermined)
}

// propose returns the cheapest assignment for the guard. If its literals contradict each other,
// it rules them out and returns nil. possible is false once the guard has no solution.
func (s *search) propose() (assignment *value.Assignment, possible bool) {
	guard := s.guard
	if s.GuardTraits(guard)&value.Unknown != 0 {
		guard = s.ForAll(guard, s.isUnknowable)
	}
	kube, helm, rest := s.bestVersions(guard)
	if rest == bdd.False {
		return nil, false
	}
	assignment = s.NewAssignment(kube, helm)
	for _, setting := range s.demanded {
		assignment = assignment.With(setting)
	}
	literals := s.prices.Cheapest(rest)
	for i, l := range literals {
		if meets(assignment, l) {
			continue
		}
		if definition, ok := s.AtomOf(l.Var).Definition(); ok {
			s.takeIn(l, definition, literals[:i])
			return nil, true
		}
		var conflict []bdd.Literal
		if assignment, conflict = s.realise(assignment, l, literals[:i]); assignment == nil {
			s.guard = s.And(s.guard, s.Guard(conflict...).Not())
			return nil, true
		}
	}
	for _, setting := range slices.Clone(assignment.Settings) {
		if smaller := assignment.Without(setting.Slot); !s.isDemanded(setting.Slot) {
			if holds, _ := smaller.Holds(guard); holds {
				assignment = smaller
			}
		}
	}
	return named(assignment, guard), true
}

// takeIn ties an atom that a path needs to its definition. If that has been done, the path is at odds with it in some other way.
func (s *search) takeIn(l bdd.Literal, definition bdd.Guard, earlier []bdd.Literal) {
	tied := s.And(s.guard, s.If(s.Guard(l), definition^bdd.Of(!l.Value), bdd.True))
	if tied == s.guard {
		tied = s.And(s.guard, s.Guard(append(slices.Clone(earlier), l)...).Not())
	}
	s.guard = tied
}

// named gives a name to each made-up item whose name the chart reads. Without one, what is made from the item is rarely whole.
func named(assignment *value.Assignment, guard bdd.Guard) *value.Assignment {
	for _, setting := range slices.Clone(assignment.Settings) {
		for item := setting.Slot; item != nil && item.Invented; item = item.Parent {
			i := slices.IndexFunc(item.Children(), func(child *value.Slot) bool { return child.Key == "name" && child.ReadAt.File != nil })
			if item.Index < 0 || i < 0 || item.Children()[i].Fixed || assignment.ValueOf(item.Children()[i]) != nil {
				continue
			}
			next := assignment.With(value.Setting{Slot: item.Children()[i], Value: value.SampleText})
			if holds, _ := next.Holds(guard); holds {
				assignment = next
			}
		}
	}
	return assignment
}

// bestVersions prefers the newest Helm, then a cluster without a vendor's suffix, then few settings, then a new cluster.
func (s *search) bestVersions(guard bdd.Guard) (kube, helm int, rest bdd.Guard) {
	onKube := make([]bdd.Guard, len(s.Kubes))
	for i := range onKube {
		onKube[i] = s.Kube.Fix(guard, i)
	}
	for helm = len(s.Helms) - 1; helm >= 0; helm-- {
		for _, suffixed := range []bool{false, true} {
			cheapest := bdd.Impossible
			for i, k := range slices.Backward(s.Kubes) {
				if (k.Suffix != "") != suffixed || onKube[i] == bdd.False {
					continue
				}
				g := s.Helm.Fix(onKube[i], helm)
				// EKS sorts before GKE; it is the one whose Minor always has a plus.
				if cost := s.prices.Cost(g); cost < cheapest || cost == cheapest && rest != bdd.False && k.SameNumber(s.Kubes[kube]) {
					cheapest, kube, rest = cost, i, g
				}
			}
			if rest != bdd.False {
				return kube, helm, rest
			}
		}
	}
	return 0, 0, bdd.False
}

// realise changes one setting so that a literal holds, and the earlier ones still do. Failing that, it says which clash.
func (s *search) realise(assignment *value.Assignment, wanted bdd.Literal, earlier []bdd.Literal) (*value.Assignment, []bdd.Literal) {
	conflict, trials := []bdd.Literal{wanted}, 0
	atom := s.AtomOf(wanted.Var)
	if s.isOffLimits(atom) {
		return nil, conflict
	}
	in := s.influenceOn(atom)
	for _, slot := range in.slots {
		for _, setting := range s.candidates(slot, in.hints) {
			if trials++; trials > budget.Settings {
				s.unsure = true
				return nil, conflict
			}
			next := assignment.With(setting)
			if !meets(next, wanted) {
				continue
			}
			broken := slices.IndexFunc(earlier, func(l bdd.Literal) bool { return !meets(next, l) })
			if broken < 0 {
				return next, nil
			}
			conflict = append(conflict, earlier[broken])
		}
	}
	return nil, conflict
}

func (s *search) influenceOn(atom *value.Atom) influence {
	slots, constants := s.Influences(atom.Subject)
	return influence{likeliestFirst(slots, atom.Subject), slices.Concat(atom.Hints, constants[:min(len(constants), budget.Hints)])}
}

// likeliestFirst puts first the inputs that are named like the field which a term reads, and then the switches.
func likeliestFirst(slots []*value.Slot, t *value.Term) []*value.Slot {
	rank := func(slot *value.Slot) int {
		switch {
		case slices.ContainsFunc(t.Args, func(arg value.Value) bool { return arg == slot.Key }):
			return 0
		case slot.Kinds == value.Bool:
			return 1
		}
		return 2
	}
	slices.SortStableFunc(slots, func(a, b *value.Slot) int { return rank(a) - rank(b) })
	return slots
}

// An influence is what can change the answer of an atom.
type influence struct {
	slots []*value.Slot
	hints []any
}
