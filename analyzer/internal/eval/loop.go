package eval

import (
	"fmt"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/heap"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A loop is one run of a range statement.
type loop struct {
	*state
	node       *parse.BranchNode
	branch     *Branch
	entry      bdd.Guard
	collection value.Value
	// What existed before the loop, so that a change to it may carry from iteration to iteration.
	outerVars       int
	firstAssignment int
	written         []heap.Cell
	// What of that has been seen to change.
	changedVars  []changedVar
	changedCells int
}

// A changedVar is a variable that a loop assigns to, with the kinds that it keeps.
type changedVar struct {
	index int
	kinds value.Kind
}

func (s *state) walkRange(dot binding, node *parse.BranchNode) {
	l := loop{state: s, node: node, branch: s.branchAt(node), entry: s.path, outerVars: len(s.vars)}
	defer s.pop(l.outerVars)
	escapes := len(s.escapes)
	collection := s.asHelmHasIt(s.evalPipeline(dot, node.Pipe))
	s.node, l.collection = node.Pipe, collection
	if s.program.Go != nil {
		collection = s.typedCollection(collection, len(node.Pipe.Decl))
	} else {
		s.checkRangeable(collection, len(node.Pipe.Decl))
	}
	some := s.Shorten(s.Truthy(collection), budget.ConditionNodes)
	s.watch(node, some)
	s.visit(l.branch, some, [2]bdd.Guard{s.And(l.entry, some), s.And(l.entry, some.Not())}, escapes)

	outerBroken, firstPiece := s.broken, len(s.pieces)
	s.broken, l.firstAssignment = bdd.False, len(s.assigned)
	s.loops++
	open := bdd.False // for a proof: where iterations that are not modelled may print
	for segment := range s.segments(collection, value.Loop{ID: l.identity(), Keyed: looksKeyed(node.Pipe)}) {
		pieces := len(s.pieces)
		switch spent := s.Spent(); {
		case !s.Overlap(l.entry, segment.Guard):
		case s.costlyLoops[node] && (segment.IsMadeUp || segment.Invent != nil):
			l.skip(segment)
		case segment.Invent == nil:
			l.iterate(segment.Iteration, bdd.True)
			l.noteCost(spent, budget.HugeIteration)
		default:
			l.inventIterations(segment)
			if l.noteCost(spent, budget.LastIteration); s.proof != nil && len(s.pieces) > pieces {
				open = s.Either(open, segment.Guard)
			}
		}
	}
	s.loops--
	if open = s.And(open, l.entry); open != bdd.False {
		more := func() value.Piece { return value.Piece{Guard: open, Value: s.Unknown(value.String), At: s.site(node)} }
		s.pieces = append(slices.Insert(s.pieces, firstPiece, more()), more())
	}

	s.broken = bdd.False
	empty := s.And(l.entry, some.Not())
	afterElse := empty
	s.Heap.Under(some.Not(), func() {
		afterElse = s.walkArm(dot, s.rebinding, node.ElseList, &Scope{Branch: l.branch, Else: true, guard: some.Not()}, empty)
	})
	afterElse, s.broken = s.Or(afterElse, s.broken), outerBroken // a break there ends only this statement
	if s.path = l.entry; afterElse != empty {
		s.path = s.Or(s.And(l.entry, some), afterElse)
	}
}

func (s *state) checkRangeable(collection value.Value, variables int) {
	const always = value.Nil | value.Slice | value.Map
	describe := func(leaf value.Value) string {
		if value.KindOf(leaf) == value.Int && variables > 1 && value.IsPlain(leaf) {
			return fmt.Sprintf("can't use %v to iterate over more than one variable", leaf)
		}
		if value.IsPlain(leaf) {
			return "range can't iterate over " + value.Print(leaf)
		}
		return "range can't iterate over a " + funcs.TypeName(leaf)
	}
	if s.Kinds(collection)&^always == 0 {
		return
	}
	noIntegers := s.Or(s.WhereGoBefore(kube.GoRangeOverInt), bdd.Of(variables > 1))
	if slot := value.SlotOf(collection); slot != nil && slot.Untyped() {
		noIntegers = bdd.True // nobody would supply one
	}
	s.Expect(noIntegers, collection, always, funcs.InvalidCall, describe)
	s.Expect(noIntegers.Not(), collection, always|value.Int, funcs.InvalidCall, describe)
}

func (l *loop) identity() uint64 {
	return value.Hash([]any{l.def.Name, int(l.node.Pos)})
}

// looksKeyed guesses from the variables' names whether a collection without a default is meant to be a map.
func looksKeyed(pipe *parse.PipeNode) bool {
	if len(pipe.Decl) < 2 {
		return false
	}
	name := strings.ToLower(pipe.Decl[0].Ident[0])
	return !slices.Contains([]string{"$i", "$j", "$n", "$_", "$idx"}, name) && !strings.Contains(name, "index")
}

func (l *loop) iterate(t value.Iteration, within bdd.Guard) {
	guard := l.And(within, l.Shorten(t.Guard, budget.ValueNodes))
	running := l.And(guard, l.broken.Not())
	path := l.And(l.entry, running)
	if path == bdd.False {
		return
	}
	l.path = path
	item := binding{l.Heap.Thaw(l.Narrow(t.Item, path)), true}
	bindings := []binding{{value: t.Key}, item}[2-len(l.node.Pipe.Decl):]
	for i, declared := range l.node.Pipe.Decl {
		if l.node.Pipe.IsAssign {
			l.setVar(declared.Ident[0], bindings[i])
		} else {
			l.vars[len(l.vars)-len(bindings)+i] = variable{declared.Ident[0], bindings[i], path}
		}
	}
	changes := l.Heap.Try(func() {
		l.walkArm(item, &Rebinding{At: l.site(l.node), Item: true}, l.node.List, &Scope{Branch: l.branch, guard: guard}, path)
	})
	if path == l.entry {
		l.Heap.Apply(changes)
	} else {
		l.Heap.Join(running, changes, nil)
	}
	if l.Mode != value.Fixed {
		l.written = changes.Cells(l.written)
	}
	l.path = l.entry
}

// inventIterations runs the body on elements that the user would add: one, and another if the first changed something,
// or printed something outside any other such loop, since a layout that suits one element may not suit two.
// For proofs, whatever the body changes is unknown before the last iteration, which so stands for all later ones.
func (l *loop) inventIterations(segment value.Segment) {
	l.noteChanges()
	pieces, spent := len(l.pieces), l.Spent()
	l.inventing++
	defer func() { l.inventing-- }()
	for number := range budget.Havocs {
		iteration := segment.Invent(min(number, 1))
		if l.program.Release == nil && l.program.Go == nil && l.Kinds(iteration.Key) == value.String {
			iteration.Key = l.Blind(value.AnyKind, "the key of a map, which may have any Go type")
		}
		l.iterate(iteration, segment.Guard)
		again := l.noteChanges()
		if l.proof == nil {
			cost := l.Spent() - spent
			again = number == 0 && l.inventing == 1 && (again && cost < budget.RepeatedIteration || len(l.pieces) > pieces && cost < budget.CheapIteration)
		}
		if !again {
			return
		}
	}
	panic(budget.Exceeded{})
}

// noteCost keeps the loop from running on made-up elements again, if more than a limit has been spent since some point.
func (l *loop) noteCost(since, limit int) {
	if l.Mode == value.Reasonable && l.Spent()-since > limit {
		l.costlyLoops[l.node] = true
	}
}

// skip leaves unknown what the iterations on made-up elements print. The loop's earlier run has shown its faults.
func (l *loop) skip(segment value.Segment) {
	l.Caveats++
	l.noteHandedOn(l.collection)
	l.GiveUp(budget.Iteration)
	l.pieces = append(l.pieces, value.Piece{Guard: l.And(l.entry, segment.Guard), Value: l.Blind(value.String, "a loop that is over budget"), At: l.site(l.node)})
}

// noteChanges reports whether the loop has changed anything new. For a proof, it makes all that unknown.
func (l *loop) noteChanges() (found bool) {
	for _, i := range l.assigned[l.firstAssignment:] {
		if i >= l.outerVars || slices.Contains(l.changedVars, changedVar{i, value.AnyKind}) {
			continue
		}
		v, changed := &l.vars[i], changedVar{i, value.AnyKind}
		if _, isList := v.value.(*value.List); isList { // it must stay one list, or each append would double it
			changed.kinds = value.Slice
		}
		if slices.Contains(l.changedVars, changed) {
			continue
		}
		if found, l.changedVars = true, append(l.changedVars, changed); l.proof != nil {
			if v.value = l.Heap.Thaw(l.Unknown(changed.kinds)); changed.kinds == value.Slice {
				v.value = value.NewList(l.Items(v.value))
			}
		}
	}
	for ; l.changedCells < len(l.written); l.changedCells++ {
		if found = true; l.proof != nil {
			l.Heap.Havoc(l.written[l.changedCells])
		}
	}
	return found
}
