package eval

import (
	"maps"
	"slices"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/heap"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
)

// A Verdict is what a run on any input has found out about one arm.
type Verdict struct {
	// Taken is set if some input takes the arm on a supported version, or if the opposite was not proved.
	Taken bool
	// TakenElsewhere is set if some input takes it on a version that is not supported.
	TakenElsewhere bool
	// Missed is set if supported inputs come to the branch and pass the arm by.
	Missed bool
	// Constant is set if the condition alone decided that, for all versions.
	Constant bool
	// RuledOutBy is the enclosing arm that contradicts this one, or nil.
	RuledOutBy *Scope
}

// An ArmID names the body or the else of a branch.
type ArmID struct {
	Node *parse.BranchNode
	Else bool
}

// A proof is the attempt to show that no input takes some arms of one definition.
type proof struct {
	def      *Definition
	verdicts map[ArmID]*Verdict
	// isolated is set if no call is followed.
	isolated bool
}

// A Prover runs single definitions on any input. Whatever other code may have written before is unknown to them.
type Prover struct{ run *run }

// NewProver returns a prover. The space of the inputs must be for any input.
func NewProver(p *Program, in Inputs) Prover {
	return Prover{newRun(p, in, &Facts{Enabled: map[*chart.Chart]bdd.Guard{}})}
}

// Examine fills in the verdicts for an argument of one shape, and reports whether it could within a budget.
// An isolated run follows no call: what is dead then is dead whatever the helpers do.
func (p Prover) Examine(def *Definition, shape Shape, verdicts map[ArmID]*Verdict, isolated bool, limit int) bool {
	r := p.run
	r.proof, r.entry, r.stack, r.local = &proof{def: def, verdicts: verdicts, isolated: isolated}, def, nil, nil
	if delete(r.memo, def); isolated {
		clear(r.memo)
	}
	return r.Within(limit, func() {
		r.Heap.Try(func() {
			r.havocRoots()
			r.activate(def, r.argumentOf(shape), bdd.True)
		})
	})
}

// isSettled reports whether the rest of the definition can change no verdict.
func (s *state) isSettled(next parse.Node) bool {
	if s.proof == nil || len(s.stack) > 1 {
		return false
	}
	for arm, verdict := range s.proof.verdicts {
		if !verdict.Taken && (s.loops > 0 || arm.Node.Pos >= next.Position()) {
			return false
		}
	}
	return true
}

// refute is visit for a proof.
func (s *state) refute(b *Branch, truth bdd.Guard, paths [2]bdd.Guard, escapes int) {
	for i, condition := range []bdd.Guard{truth, truth.Not()} {
		arm := s.proof.verdicts[ArmID{b.Node, i == 1}]
		if arm == nil || arm.Taken {
			continue
		}
		if arm.Taken = s.Overlap(paths[i], s.in.Supported); arm.Taken {
			continue
		}
		possible, supported := paths[i] != bdd.False, s.Overlap(s.path, s.in.Supported)
		if arm.TakenElsewhere = arm.TakenElsewhere || possible; possible && !supported {
			continue
		}
		if supported && !arm.Missed {
			arm.Missed, arm.Constant = true, condition == bdd.False
		}
		if possible {
			condition = s.And(condition, s.in.Supported)
		}
		scope, proved := s.contradiction(condition, escapes)
		if arm.Taken = !proved; arm.RuledOutBy == nil {
			arm.RuledOutBy = scope
		}
	}
}

// contradiction finds the innermost scope that, with those inside it, rules a condition out.
// The proof fails if unknown code has run since, as that may have changed the values that both test.
func (s *state) contradiction(condition bdd.Guard, escapes int) (found *Scope, proved bool) {
	if condition == bdd.False {
		return nil, true
	}
	since := 0
	for scope, rest := s.scope, condition; scope != nil && found == nil; scope = scope.outer {
		if rest = s.And(rest, scope.guard); rest == bdd.False {
			found, since = scope, scope.escapes
		}
	}
	escaped := slices.ContainsFunc(s.escapes[since:escapes], func(g bdd.Guard) bool { return s.Overlap(g, s.path) })
	return found, !escaped || !s.DependsOnValues(condition)
}

// escape notes that code which is not known runs on an argument. For proofs, it may change what the chart put there.
func (s *state) escape(arg value.Value) {
	if s.proof == nil {
		return
	}
	s.escapes = append(s.escapes, s.path)
	s.havocWritten(arg, map[*heap.Map]bool{})
}

// havocWritten goes into nested maps too, which a variable may hold as well.
func (s *state) havocWritten(v value.Value, seen map[*heap.Map]bool) {
	m, ok := v.(*heap.Map)
	if !ok || seen[m] {
		return
	}
	seen[m] = true
	entries, _ := m.Written()
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		if !slices.Contains(funcs.RootFields, key) && s.rootOf(entries[key].Value) == nil {
			s.havocWritten(entries[key].Value, seen)
			m.HavocKey(key)
		}
	}
}

// havocRoots makes unknown what any file or helper may have written to a root.
func (r *run) havocRoots() {
	for _, root := range r.roots {
		if r.in.RootWrites.Any {
			r.Heap.Merge(root.dot, r.Heap.Thaw(r.Unknown(value.Map)), false)
		}
		for _, key := range slices.Sorted(maps.Keys(r.in.RootWrites.Keys)) {
			root.dot.HavocKey(key)
		}
		root.dot.Set("Template", r.Heap.ThawMap(r.Unknown(value.Map)).AsHelmValues())
	}
}
