package eval

import (
	"fmt"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

func (s *state) walk(dot binding, node parse.Node) {
	s.Spend(1)
	s.node = node
	switch node := node.(type) {
	case *parse.ActionNode:
		if v := s.evalPipeline(dot, node.Pipe); len(node.Pipe.Decl) == 0 {
			s.printValue(node, v)
		} else {
			s.watch(node, bdd.True)
		}
	case *parse.BreakNode:
		s.broken, s.path = s.Or(s.broken, s.path), bdd.False
	case *parse.CommentNode:
	case *parse.ContinueNode:
		s.path = bdd.False
	case *parse.IfNode:
		s.walkIfOrWith(dot, &node.BranchNode)
	case *parse.ListNode:
		s.walkList(dot, node.Nodes)
	case *parse.RangeNode:
		s.walkRange(dot, &node.BranchNode)
	case *parse.TemplateNode:
		s.walkTemplate(dot, node)
	case *parse.TextNode:
		s.printValue(node, s.site(node).Span().Text())
	case *parse.WithNode:
		s.walkIfOrWith(dot, &node.BranchNode)
	default:
		panic(fmt.Sprintf("unknown node: %T", node))
	}
}

func (s *state) walkList(dot binding, nodes []parse.Node) {
	path := s.path
	for i, node := range nodes {
		if s.path != path { // a break or a continue
			s.Heap.Under(s.path, func() { s.walkList(dot, nodes[i:]) })
			return
		}
		if s.isSettled(node) {
			return
		}
		s.walk(dot, node)
	}
}

// watch observes that a node runs where g holds, if it has anything on the watched line.
func (s *state) watch(node parse.Node, g bdd.Guard) {
	if line := s.in.Watch; line.File == s.def.File {
		at := s.site(node).Span()
		at.Start, at.End = max(at.Start, line.Start), min(at.End, line.End)
		if at.Start < at.End && at.Trimmed().Text() != "" {
			s.node = node
			s.Observe(funcs.Observation{Guard: g, What: funcs.WatchedLineRuns})
		}
	}
}

func (s *state) printValue(node parse.Node, v value.Value) {
	s.watch(node, bdd.True)
	if _, isText := v.(*value.Text); !isText { // freezing would flatten it and lose its positions
		v = s.Freeze(v)
	}
	s.pieces = append(s.pieces, value.Piece{Guard: s.path, Value: v, At: s.site(node)})
}

func (s *state) walkIfOrWith(dot binding, node *parse.BranchNode) {
	defer s.pop(len(s.vars))
	branch, escapes, switches := s.branchAt(node), len(s.escapes), len(s.switches)
	inner, rebinding := dot, s.rebinding
	var truth bdd.Guard
	if node.NodeType == parse.NodeWith {
		inner, rebinding = binding{value: s.evalPipeline(dot, node.Pipe)}, &Rebinding{At: s.site(node)}
		truth = s.Truthy(inner.value)
		s.noteSwitch(node.Pipe, inner.value)
	} else {
		truth = s.evalCondition(dot, node.Pipe, branch)
	}
	entry := s.path
	truth = s.Shorten(truth, budget.ConditionNodes)
	s.watch(node, truth)
	taken, passed := s.And(entry, truth), s.And(entry, truth.Not())
	s.visit(branch, truth, [2]bdd.Guard{taken, passed}, escapes)

	firstPiece := len(s.pieces)
	inner.value = s.Narrow(inner.value, taken)
	afterBody, afterElse := taken, passed
	body := func() {
		afterBody = s.walkArm(inner, rebinding, node.List, &Scope{Branch: branch, guard: truth}, taken)
	}
	otherwise := func() {
		afterElse = s.walkArm(dot, s.rebinding, node.ElseList, &Scope{Branch: branch, Else: true, guard: truth.Not()}, passed)
	}
	switch bdd.False {
	case passed:
		body()
	case taken:
		otherwise()
	default:
		s.Heap.Join(truth, s.Heap.Try(body), s.Heap.Try(otherwise))
	}
	if s.path = entry; afterBody != taken || afterElse != passed { // a break or a continue
		s.path = s.Or(afterBody, afterElse)
	}
	s.judgeSwitches(switches, node.List, s.pieces[firstPiece:])
}

// walkArm runs a list where path holds, and returns where control reaches its end.
func (s *state) walkArm(dot binding, rebinding *Rebinding, list *parse.ListNode, scope *Scope, path bdd.Guard) bdd.Guard {
	if list == nil || path == bdd.False {
		return path
	}
	mark, outerRebinding := len(s.vars), s.rebinding
	scope.outer, scope.escapes = s.scope, len(s.escapes)
	s.scope, s.rebinding, s.path = scope, rebinding, path
	s.walk(dot, list)
	s.scope, s.rebinding = scope.outer, outerRebinding
	s.pop(mark)
	return s.path
}

func (s *state) walkTemplate(dot binding, node *parse.TemplateNode) {
	if s.lookup(node.Name) == nil { // found out before the argument is evaluated, which may be any part of $
		s.printValue(node, s.undefined(node.Name, s.vars[0].value, fmt.Sprintf("template %q not defined", node.Name)))
		return
	}
	arg := s.evalPipeline(dot, node.Pipe)
	s.node = node
	s.printValue(node, s.include(node.Name, arg))
}
