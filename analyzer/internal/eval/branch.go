package eval

import (
	"slices"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

func (s *state) branchAt(node *parse.BranchNode) *Branch {
	b := s.branches[node]
	if b == nil {
		b = &Branch{Node: node, In: s.def}
		s.branches[node] = b
		if s.in.Supported != bdd.False {
			s.facts.Branches = append(s.facts.Branches, b)
		}
	}
	return b
}

// visit records which arms of a branch can be taken. escapes is how many there were before its condition ran.
func (s *state) visit(b *Branch, truth bdd.Guard, paths [2]bdd.Guard, escapes int) {
	if s.in.Supported == bdd.False {
		return
	}
	const maxHolds = 4
	if holds := s.Reasonable(truth); len(b.Holds) < maxHolds && !s.generalising && s.Reasonable(s.path) != bdd.False && !slices.Contains(b.Holds, holds) {
		b.Holds = append(b.Holds, holds)
	}
	if !b.Undecided && !s.generalising && s.GuardTraits(truth)&(value.Unknown|value.Opaque) != 0 && s.Reasonable(s.path) != bdd.False {
		b.Undecided, b.Blindspot = true, s.Blindspot(truth)
	}
	for i, condition := range []bdd.Guard{truth, truth.Not()} {
		arm := &b.Arms[i]
		arm.Run = arm.Run || paths[i] != bdd.False && !s.generalising
		// What is dead only for this call may be alive for another caller's.
		if arm.Taken = arm.Taken || s.Overlap(paths[i], s.in.Supported) || s.LeansOnCall(s.began); arm.Taken {
			continue
		}
		possible := paths[i] != bdd.False
		supported := s.Overlap(s.path, s.in.Supported)
		if arm.TakenElsewhere = arm.TakenElsewhere || possible; possible && !supported {
			continue
		}
		if supported && !arm.Missed {
			arm.Missed, arm.Condition = true, condition
		}
		if possible {
			condition = s.And(condition, s.in.Supported)
		}
		killer, proved := s.killerOf(condition, escapes)
		if arm.Taken = !proved || s.isolated && s.mayMeetOtherValues(b, killer); arm.Killer == nil {
			arm.Killer = killer
		}
	}
}

// killerOf finds the innermost scope that, with those inside it, contradicts a condition.
// The proof fails if unknown code has run since, as that may have changed the values that both test.
func (s *state) killerOf(condition bdd.Guard, escapes int) (killer *Scope, proved bool) {
	if condition == bdd.False {
		return nil, true
	}
	since := 0
	for scope, rest := s.scope, condition; scope != nil && killer == nil; scope = scope.outer {
		if rest = s.And(rest, scope.guard); rest == bdd.False {
			killer, since = scope, scope.escapes
		}
	}
	escaped := slices.ContainsFunc(s.escapes[since:escapes], func(g bdd.Guard) bool { return s.Overlap(g, s.path) })
	return killer, !escaped || !s.DependsOnValues(s.Reasonable(condition))
}
