package eval

import (
	"slices"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/logic"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

func (s *state) branchAt(node *parse.BranchNode) *Branch {
	b := s.branches[node]
	if b == nil {
		b = &Branch{Node: node, In: s.def}
		s.branches[node] = b
		if s.in.Supported != logic.False {
			s.facts.Branches = append(s.facts.Branches, b)
		}
	}
	return b
}

// visit records which arms of a branch can be taken. escapes is how many there were before its condition ran.
func (s *state) visit(b *Branch, truth logic.Guard, paths [2]logic.Guard, escapes int) {
	if s.in.Supported == logic.False {
		return
	}
	const maxHolds = 4
	if holds := s.Reasonable(truth); len(b.Holds) < maxHolds && !s.generalising && s.Reasonable(s.path) != logic.False && !slices.Contains(b.Holds, holds) {
		b.Holds = append(b.Holds, holds)
	}
	if !b.Undecided && !s.generalising && s.GuardTraits(truth)&(value.Unknown|value.Opaque) != 0 && s.Reasonable(s.path) != logic.False {
		b.Undecided, b.Blindspot = true, s.Blindspot(truth)
	}
	for i, condition := range []logic.Guard{truth, truth.Not()} {
		arm := &b.Arms[i]
		arm.Run = arm.Run || paths[i] != logic.False && !s.generalising
		// What is dead only for this call may be alive for another caller's.
		if arm.Taken = arm.Taken || s.Overlap(paths[i], s.in.Supported) || s.LeansOnCall(s.began); arm.Taken {
			continue
		}
		possible := paths[i] != logic.False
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
		if arm.Taken = !proved; arm.Killer == nil {
			arm.Killer = killer
		}
	}
}

// killerOf finds the innermost scope that, with those inside it, contradicts a condition.
// The proof fails if unknown code has run since, as that may have changed the values that both test.
func (s *state) killerOf(condition logic.Guard, escapes int) (killer *Scope, proved bool) {
	if condition == logic.False {
		return nil, true
	}
	since := 0
	for scope, rest := s.scope, condition; scope != nil && killer == nil; scope = scope.outer {
		if rest = s.And(rest, scope.guard); rest == logic.False {
			killer, since = scope, scope.escapes
		}
	}
	escaped := slices.ContainsFunc(s.escapes[since:escapes], func(g logic.Guard) bool { return s.Overlap(g, s.path) })
	return killer, !escaped || !s.DependsOnValues(s.Reasonable(condition))
}

// unprove gives up the proofs about some branches.
func (r *run) unprove(which func(*Branch) bool) {
	for _, b := range r.facts.Branches {
		if which(b) {
			b.Arms[0].Taken, b.Arms[1].Taken = true, true
		}
	}
}

// maxCallers is how many different arguments of one helper are generalised.
const maxCallers = 16

// generalise runs again, with unknown arguments, each helper that seems to have a dead arm.
// An arm is not dead just because of what this chart happens to pass.
func (r *run) generalise() {
	r.generalising = true
	seen := map[*Definition]bool{}
	for _, b := range slices.Clone(r.facts.Branches) {
		suspect := !b.Arms[0].Taken || !b.Arms[1].Taken && b.Node.ElseList != nil
		if !suspect || seen[b.In] || r.program.Release != nil && b.In.Chart != r.program.Release.Root {
			continue
		}
		seen[b.In] = true
		r.stack, r.local = nil, nil
		var shapes []uint64
		finished := r.Within(entryBudget, func() {
			for _, arg := range r.callers[b.In] {
				if shape := r.contextShape(arg); !slices.Contains(shapes, shape) && len(shapes) <= maxCallers {
					shapes = append(shapes, shape)
					r.invoke(b.In, r.onlyContext(arg, true), logic.True)
				}
			}
		})
		if !finished || len(shapes) > maxCallers {
			r.unprove(func(other *Branch) bool { return other.In == b.In })
		}
	}
}

// contextShape is equal for arguments that hold roots in the same places.
func (r *run) contextShape(arg value.Value) uint64 { return r.Fingerprint(r.onlyContext(arg, false)) }

// onlyContext keeps the roots that an argument holds. The rest becomes unknown, or else nil.
func (r *run) onlyContext(arg value.Value, unknown bool) value.Value {
	blank := func(kinds value.Kind) value.Value {
		if unknown {
			return r.Thaw(r.Unknown(kinds))
		}
		return nil
	}
	switch arg := arg.(type) {
	case *value.Object:
		generic, ok := blank(value.Map).(*value.Object)
		if !ok {
			generic = r.NewMap(map[string]value.Entry{})
		}
		kept := false
		for _, key := range arg.OwnKeys() {
			if field := r.Field(arg, key); r.isRoot(field) || slices.Contains(funcs.RootFields, key) && r.Has(arg, "Capabilities") == logic.True {
				r.Link(generic, key, field)
				kept = true
			}
		}
		if kept {
			return generic
		}
	case *value.List:
		if slices.ContainsFunc(arg.Items, func(item value.Item) bool { return r.isRoot(item.Value) }) {
			items := slices.Clone(arg.Items)
			for i, item := range items {
				if !r.isRoot(item.Value) {
					items[i].Value = blank(value.AnyKind)
				}
			}
			return value.NewList(append(items, value.Item{Guard: logic.True, Value: blank(value.Slice), Spliced: true}))
		}
	}
	return blank(value.AnyKind)
}
