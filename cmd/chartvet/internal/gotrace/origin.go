package gotrace

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// A choice is what a value may be.
type choice[T any] struct {
	known []T
	// unknown is set if it may also be something else.
	unknown bool
	// mixed is set if the alternatives come from several writes or callers, so that some may never get here.
	mixed bool
}

func (c choice[T]) count() int {
	if c.unknown {
		return len(c.known) + 1
	}
	return len(c.known)
}

func (c choice[T]) isSingle() bool { return len(c.known) == 1 && !c.unknown }

// isExact reports whether each known alternative does get here.
func (c choice[T]) isExact() bool { return !c.mixed || c.isSingle() }

func one[T any](v T) choice[T] { return choice[T]{known: []T{v}} }

// flatMap joins what f makes of each alternative.
func flatMap[T any, U comparable](c choice[T], f func(T) choice[U]) choice[U] {
	all := choice[U]{unknown: c.unknown, mixed: c.mixed}
	for _, v := range c.known {
		some := f(v)
		all.unknown, all.mixed = all.unknown || some.unknown, all.mixed || some.mixed
		for _, u := range some.known {
			if !slices.Contains(all.known, u) {
				all.known = append(all.known, u)
			}
		}
		if len(all.known) > maxAlternatives {
			return choice[U]{unknown: true}
		}
	}
	return all
}

// follow joins what f makes of each origin of a value. f may follow others, within the limits.
func follow[T comparable](t *tracer, r ref, f func(origin ref) choice[T]) choice[T] {
	if t.nesting == 0 {
		t.steps = 0
	}
	if t.nesting >= maxNesting {
		return choice[T]{unknown: true}
	}
	t.nesting++
	defer func() { t.nesting-- }()
	s := search{tracer: t, seen: map[ref]bool{}}
	s.visit(r)
	return flatMap(s.found, f)
}

// origins returns the instructions and constants that may have made a value.
func (t *tracer) origins(r ref) choice[ref] { return follow(t, r, one[ref]) }

// A search goes back from a value through all that only passes it on. A struct counts as the variable that holds it.
type search struct {
	*tracer
	seen  map[ref]bool
	found choice[ref]
}

func (s *search) visit(r ref) {
	if r = s.outsideLoop(r); s.seen[r] {
		return
	}
	if s.seen[r], s.steps = true, s.steps+1; s.steps > maxSteps {
		s.found.unknown = true
		return
	}
	switch v := r.value.(type) {
	case *ssa.Phi:
		s.found.mixed = s.found.mixed || isSorted(v)
		for _, edge := range v.Edges {
			s.visit(r.with(edge))
		}
	case *ssa.ChangeType:
		s.visit(r.with(v.X))
	case *ssa.ChangeInterface:
		s.visit(r.with(v.X))
	case *ssa.Parameter:
		s.parameter(v, r.frame)
	case *ssa.FreeVar:
		s.visitBinding(v, r.frame, s.visit)
	case *ssa.Call:
		s.result(r, 0)
	case *ssa.Extract:
		if _, isCall := v.Tuple.(*ssa.Call); isCall {
			s.result(r.with(v.Tuple), v.Index)
		} else {
			s.visit(r.with(v.Tuple))
		}
	case *ssa.UnOp:
		if v.Op == token.MUL {
			s.load(r.with(v.X))
		} else {
			s.found.unknown = true
		}
	case *ssa.Field:
		s.field(r.with(v.X), fieldOf(v.X.Type(), v.Field))
	case *ssa.Lookup:
		s.entry(r.with(v.X), r.with(v.Index))
	case *ssa.Alloc, *ssa.Global:
		s.variable(r)
	default:
		s.found.known = append(s.found.known, r)
	}
}

func (s *search) visitAll(values []ref) {
	s.found.unknown, s.found.mixed = s.found.unknown || values == nil, s.found.mixed || len(values) > 1
	for _, r := range values {
		s.visit(r)
	}
}

func (s *search) visitBinding(v *ssa.FreeVar, f *frame, visit func(ref)) {
	if bound := bindingOf(v); bound != nil {
		visit(ref{bound, s.frameOf(v.Parent().Parent(), f)})
	} else {
		s.found.unknown = true
	}
}

func (s *search) parameter(p *ssa.Parameter, f *frame) {
	i := slices.Index(f.fn.Params, p)
	if f.site != nil {
		// Where the callers differ, each may have a way of its own through the function.
		if len(s.callers[f.fn]) > 1 && isSorted(p) {
			s.found.unknown, s.found.mixed = true, true
		}
		s.visit(ref{f.site.Common().Args[i], f.caller})
		return
	}
	if w := &s.watch; w.frame != nil && w.frame.root().fn == f.fn {
		w.needsCallers = true
	}
	var args []ref
	for _, site := range s.callers[f.fn] {
		args = append(args, ref{site.Common().Args[i], s.root(site.Parent())})
	}
	s.found.unknown = s.found.unknown || s.isValue[f.fn]
	s.visitAll(args)
}

// isSorted reports whether code may send some data, names or templates one way and some another.
// It asks what they are, or passes them on in branches that may exclude each other.
func isSorted(v ssa.Value) bool {
	if !types.IsInterface(v.Type()) && !isTemplate(v.Type()) && !isText(v.Type()) {
		return false
	}
	var blocks []*ssa.BasicBlock
	for _, use := range *v.Referrers() {
		switch use := use.(type) {
		case *ssa.TypeAssert:
			return true
		case *ssa.BinOp:
			if use.Op != token.ADD && !isEmpty(use.X) && !isEmpty(use.Y) {
				return true
			}
		case ssa.CallInstruction:
			here := use.Block()
			if slices.ContainsFunc(blocks, func(b *ssa.BasicBlock) bool { return !b.Dominates(here) && !here.Dominates(b) }) {
				return true
			}
			blocks = append(blocks, here)
		}
	}
	return false
}

func isEmpty(v ssa.Value) bool {
	c, ok := v.(*ssa.Const)
	return ok && (c.Value == nil || c.Value.ExactString() == `""`)
}

// result visits one result of a call. Of code that is not known, the call stands for the first.
func (s *search) result(r ref, i int) {
	call := r.call()
	switch name := apiName(call); {
	case name == "Must", isMethodCall(call) && slices.Contains([]string{"Parse", "ParseFiles", "ParseGlob", "ParseFS", "Funcs", "Delims", "Option"}, name):
		s.visit(r.arg(0))
		return
	case name == "" && !call.Call.IsInvoke():
		if callees := s.callees(r); callees.isSingle() && r.frame.depth < maxCalls && r.frame.find(callees.known[0]) == nil {
			s.returned(s.intern(frame{fn: callees.known[0], site: call, caller: r.frame}), i)
			return
		}
	}
	if i == 0 {
		s.found.known = append(s.found.known, r)
	} else {
		s.found.unknown = true
	}
}

// callees returns the functions with code that a call may run.
func (t *tracer) callees(call ref) choice[*ssa.Function] {
	withCode := func(fn *ssa.Function) choice[*ssa.Function] {
		if fn.Blocks == nil || fn.Synthetic != "" || len(fn.Params) != len(call.call().Call.Args) {
			return choice[*ssa.Function]{unknown: true}
		}
		return one(fn)
	}
	if callee := calleeOf(call.call()); callee != nil {
		return withCode(callee)
	}
	var function func(ref) choice[*ssa.Function]
	function = func(origin ref) choice[*ssa.Function] {
		switch v := origin.value.(type) {
		case *ssa.Function:
			return withCode(v)
		case *ssa.MakeClosure:
			return withCode(v.Fn.(*ssa.Function))
		}
		if name := qualifiedName(origin.value); name == "sync.OnceValue" || name == "sync.OnceValues" {
			return follow(t, origin.arg(0), function)
		}
		return choice[*ssa.Function]{unknown: true}
	}
	return follow(t, call.with(call.call().Call.Value), function)
}

func (s *search) returned(f *frame, i int) {
	var results []ref
	for _, block := range f.fn.Blocks {
		if exit, ok := block.Instrs[len(block.Instrs)-1].(*ssa.Return); ok && !isFailure(exit, i) {
			results = append(results, ref{exit.Results[i], f})
		}
	}
	s.visitAll(results)
}

// isFailure matches "return nil, err" and its like, whose result is not used.
func isFailure(exit *ssa.Return, i int) bool {
	last := exit.Results[len(exit.Results)-1]
	_, isPlaceholder := exit.Results[i].(*ssa.Const)
	_, succeeds := last.(*ssa.Const)
	return isPlaceholder && !succeeds && types.Identical(last.Type(), types.Universe.Lookup("error").Type())
}
