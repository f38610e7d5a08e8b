package eval

import (
	"slices"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// branchAt returns the record of a branch. A run on fixed inputs keeps none.
func (s *state) branchAt(node *parse.BranchNode) *Branch {
	if s.Mode == value.Fixed {
		return nil
	}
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
	switch {
	case s.in.Supported == bdd.False:
		return
	case s.proof != nil:
		s.refute(b, truth, paths, escapes)
		return
	}
	if len(b.Holds) < budget.Visits && !slices.Contains(b.Holds, truth) {
		b.Holds = append(b.Holds, truth)
	}
	if !b.Undecided && s.GuardTraits(truth)&(value.Unknown|value.Opaque) != 0 {
		b.Undecided, b.Blindspot = true, s.Blindspot(truth)
	}
	for i, path := range paths {
		arm := &b.Arms[i]
		arm.Run, arm.Taken = arm.Run || path != bdd.False, arm.Taken || s.Overlap(path, s.in.Supported)
	}
}
