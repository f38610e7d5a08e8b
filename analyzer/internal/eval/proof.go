package eval

import (
	"slices"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/source"
)

// unprove gives up the proofs about some branches, but for those that hold within one definition.
func (r *run) unprove(which func(*Branch) bool) {
	isolated := map[*Definition]map[*parse.BranchNode]*Branch{}
	for _, b := range r.facts.Branches {
		if !which(b) {
			continue
		}
		for i := range b.Arms {
			arm := &b.Arms[i]
			if arm.Taken || arm.Killer == nil || !arm.Missed {
				arm.Taken = true
				continue
			}
			if isolated[b.In] == nil {
				isolated[b.In] = r.isolate(b.In)
			}
			again := isolated[b.In][b.Node]
			arm.Taken = again == nil || again.Arms[i].Taken || !again.Arms[i].Missed
		}
	}
}

// isolate returns the branches of a definition that knows nothing of its argument, or of what its helpers do.
// What is dead then is dead however the rest of the chart runs. There are none if that is too costly.
func (r *run) isolate(def *Definition) map[*parse.BranchNode]*Branch {
	alone := newRootlessRun(r.program, r.in, &Facts{})
	alone.generalising, alone.isolated = true, true
	if !r.Within(entryBudget/4, func() { alone.invoke(def, r.Thaw(r.Unknown(value.AnyKind)), bdd.True) }) {
		clear(alone.branches)
	}
	return alone.branches
}

// mayMeetOtherValues reports whether a test and the scope that contradicts it may read a key that has changed in between:
// by a write to a map that the argument holds twice, or by a helper that ran after a variable had taken the key's value.
func (s *state) mayMeetOtherValues(b *Branch, killer *Scope) (may bool) {
	if killer == nil || s.ChangedSince(killer.began) {
		return true
	}
	inspect := func(node parse.Node) {
		variable, ok := node.(*parse.VariableNode)
		may = may || ok && len(variable.Ident) == 1 && killer.escapes > 0
	}
	source.Inspect(b.Node.Pipe, inspect)
	for scope := s.scope; scope != killer.outer; scope = scope.outer {
		source.Inspect(scope.Branch.Node.Pipe, inspect)
	}
	return may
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
					r.invoke(b.In, r.onlyContext(arg, true), bdd.True)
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
			if field := r.Field(arg, key); r.isRoot(field) || slices.Contains(funcs.RootFields, key) && r.Has(arg, "Capabilities") == bdd.True {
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
			return value.NewList(append(items, value.Item{Guard: bdd.True, Value: blank(value.Slice), Spliced: true}))
		}
	}
	return blank(value.AnyKind)
}
