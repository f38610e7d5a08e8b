package value

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
)

// Unfold turns a frozen value into a choice among plain values and terms that cannot be simplified.
func (s *Space) Unfold(v Value) Value {
	m := memoOf(v)
	if m == nil || IsTable(v) {
		return v
	}
	if !m.hasSplit {
		split := v
		switch v := v.(type) {
		case *Choice:
			alts := make([]Alt, len(v.Alts))
			for i, alt := range v.Alts {
				alts[i] = Alt{alt.Guard, s.Unfold(alt.Value)}
			}
			split = s.Choose(alts)
		case *Text:
			split = s.unfoldText(v)
		case *Term:
			split = s.unfoldTerm(v)
		}
		m.split, m.hasSplit = split, true
	}
	return m.split
}

func (s *Space) unfoldTerm(t *Term) Value {
	if t.Op == nil || t.Op.Whole || t.Op.Run == nil {
		return t
	}
	result := s.Lift(t.Args, func(_ bdd.Guard, args []Value) Value { return s.Run(t.Op, args) })
	if same, ok := result.(*Term); ok && Hash(same) == Hash(t) {
		return t
	}
	return result
}

// Lift calls f on each combination of the alternatives of frozen values and joins the results.
// Tables stay whole. If there are too many combinations, f gets the values as they are.
func (s *Space) Lift(args []Value, f func(g bdd.Guard, args []Value) Value) Value {
	if AllPlain(args) {
		return f(bdd.True, args)
	}
	type combination struct {
		guard bdd.Guard
		args  []Value
	}
	cases := []combination{{bdd.True, nil}}
	for _, arg := range args {
		var next []combination
		alts := s.casesOf(arg)
		for _, c := range cases {
			for _, alt := range alts {
				if g := s.And(c.guard, alt.Guard); g != bdd.False {
					next = append(next, combination{g, append(slices.Clip(c.args), alt.Value)})
				}
			}
			if len(next) > budget.Cases {
				return f(bdd.True, s.closed(args))
			}
		}
		cases = next
	}
	results := make([]Alt, len(cases))
	for i, c := range cases {
		results[i] = Alt{c.guard, f(c.guard, c.args)}
	}
	return s.Choose(results)
}

// closed replaces choices by terms, so that callers of Lift meet only one form.
func (s *Space) closed(args []Value) []Value {
	args = slices.Clone(args)
	for i, arg := range args {
		switch arg.(type) {
		case Cond, *Choice, *Text:
			args[i] = s.Opaque(arg)
		}
	}
	return args
}

// casesOf returns the alternatives of an argument, with plain values wherever there are some.
func (s *Space) casesOf(arg Value) (cases []Alt) {
	for _, alt := range Alts(s.Unfold(arg)) {
		if cond, ok := alt.Value.(Cond); ok {
			cases = append(cases, Alt{s.And(alt.Guard, bdd.Guard(cond)), true}, Alt{s.And(alt.Guard, bdd.Guard(cond).Not()), false})
		} else if t, ok := alt.Value.(*Term); ok && s.Mode != AnyInput && t.Slot != nil && t.Slot.Fixed && KindOf(t.Slot.Default)&Scalar != 0 {
			cases = append(cases, Alt{alt.Guard, t.Slot.Default})
		} else {
			cases = append(cases, alt)
		}
	}
	return cases
}

// Run applies a function to one combination from Lift. Where it fails, the result is a term with Err set.
func (s *Space) Run(op *Op, args []Value) Value {
	s.Spend(1)
	if AllPlain(args) && op.Run != nil {
		result, err := s.apply(op, args)
		switch {
		case err == ErrUnknown: //nolint:errorlint // never wrapped
			return s.Unknown(op.Kinds)
		case err != nil:
			return s.Failed(err)
		}
		return result
	}
	t := Sealed(op, args...)
	if op.Run != nil && !slices.ContainsFunc(args, func(arg Value) bool { return !IsPlain(arg) && !IsTable(arg) }) {
		return s.runOnVersions(t)
	}
	if op.Reduce != nil {
		if simpler, ok := op.Reduce(s, t); ok {
			return simpler
		}
	}
	return t
}

// Sealed returns an application that is never simplified.
func Sealed(op *Op, args ...Value) *Term {
	t := &Term{Op: op, Args: args}
	t.split, t.hasSplit = t, true
	return t
}

// runOnVersions runs a function on each row of the tables among its arguments.
func (s *Space) runOnVersions(t *Term) Value {
	if result, ok := s.tables[Hash(t)]; ok {
		return result
	}
	var failed *Term
	var rows []Alt
	var run func(g bdd.Guard, args []Value)
	run = func(g bdd.Guard, args []Value) {
		i := slices.IndexFunc(args, IsTable)
		if i < 0 {
			result := s.Run(t.Op, args)
			if term, ok := result.(*Term); ok { // one failure stands for all, or the table would not shrink
				if failed == nil {
					failed = term
				}
				result = failed
			}
			rows = append(rows, Alt{g, result})
			return
		}
		for _, row := range args[i].(*Choice).Alts {
			if both := s.And(g, row.Guard); both != bdd.False {
				chosen := slices.Clone(args)
				chosen[i] = row.Value
				run(both, chosen)
			}
		}
	}
	run(bdd.True, t.Args)
	result := s.choose(rows, true)
	// A result that no longer identifies the minor may rest on a patch or a suffix that the space lacks.
	if s.Mode == AnyInput && !IsTable(result) && (t.Op.Exact == nil || !t.Op.Exact(s, t.Args)) {
		result = t
	}
	s.tables[Hash(t)] = result
	return result
}

// Pin gives a term its default value where it has that value, for callers that need a plain one.
func (s *Space) Pin(v Value) Value {
	return s.Map(s.Unfold(v), func(_ bdd.Guard, leaf Value) Value {
		t, ok := leaf.(*Term)
		if !ok || s.Mode == AnyInput {
			return leaf
		}
		preset, err := s.Defaults.Eval(t)
		if err != nil {
			return t
		}
		return s.Pick(s.Equals(t, preset), preset, t)
	})
}
