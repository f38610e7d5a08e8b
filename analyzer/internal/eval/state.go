package eval

import (
	"fmt"
	"slices"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/source"
)

// A state is one activation of a definition.
type state struct {
	*run
	def *Definition
	// path holds where the current node runs, given that the definition does.
	// It does not say that nothing has failed so far: that would blow guards up.
	path bdd.Guard
	node parse.Node // where a fault would stand

	vars     []variable
	assigned []int // indexes into vars, one for each assignment
	pieces   []value.Piece
	events   []event
	escapes  []bdd.Guard // where code that is not known has run, and may have changed any map

	switches  []testedMap // of the conditions that are running
	loops     int         // how many are running
	scope     *Scope
	rebinding *Rebinding
	broken    bdd.Guard // where the innermost loop has met a break
}

// A binding is what the dot or a variable holds.
type binding struct {
	value value.Value
	// boxed marks an item of a list or a map. If it is nil, reading a field of it fails; other nils give nil.
	boxed bool
}

type variable struct {
	name string
	binding
	declared bdd.Guard
}

// An event is a fault, an observation, or a call that has some.
type event struct {
	guard       bdd.Guard
	fault       *Fault
	observation *Observation
	call        Call
	callee      *summary
}

func (s *state) site(node parse.Node) source.Site { return source.Site{File: s.def.File, Node: node} }

// reach returns where the current node runs and g holds. A proof looks for no faults, so for it that is nowhere.
func (s *state) reach(g bdd.Guard) bdd.Guard {
	if s.proof != nil {
		return bdd.False
	}
	return s.And(s.path, g)
}

// Fault implements funcs.Host.
func (r *run) Fault(f funcs.Fault) { r.current.record(Fault{Fault: f}) }

// Observe implements funcs.Host.
func (r *run) Observe(o funcs.Observation) {
	s := r.current
	if g := s.reach(o.Guard); g != bdd.False {
		s.events = append(s.events, event{guard: g, observation: &Observation{o, Place{At: s.site(s.node)}}})
	}
}

func (s *state) record(f Fault) {
	g := s.reach(f.Guard)
	if g == bdd.False {
		return
	}
	f.At = s.site(s.node)
	if _, fromDot := s.node.(*parse.FieldNode); fromDot {
		f.Dot = s.rebinding
	}
	f.FromDependency = f.FromDependency || f.Subject != nil && f.Subject.Undetermined() ||
		slices.ContainsFunc(f.Keep, (*value.Slot).Undetermined)
	s.events = append(s.events, event{guard: g, fault: &f})
}

// errorf records that the current node always fails, and returns a value on which nothing will be built.
func (s *state) errorf(format string, args ...any) value.Value {
	s.Fault(funcs.Fault{Guard: bdd.True, Class: funcs.InvalidCall, Message: fmt.Sprintf(format, args...)})
	return s.Unknown(value.AnyKind)
}

func (s *state) push(name string, b binding) { s.vars = append(s.vars, variable{name, b, s.path}) }

func (s *state) pop(mark int) { s.vars = s.vars[:mark] }

func (s *state) find(name string) int {
	s.Spend(len(s.vars) / 32)
	for i, v := range slices.Backward(s.vars) {
		if v.name == name {
			return i
		}
	}
	return -1
}

func (s *state) setVar(name string, b binding) {
	i := s.find(name)
	if i < 0 {
		s.errorf("undefined variable: %s", name)
		return
	}
	v := &s.vars[i]
	if s.path != v.declared {
		b.value = s.Heap.Pick(s.path, b.value, v.value)
	}
	v.binding = b
	s.assigned = append(s.assigned, i)
}

func (s *state) varValue(name string) binding {
	i := s.find(name)
	if i < 0 {
		return binding{value: s.errorf("undefined variable: %s", name)}
	}
	return binding{s.Narrow(s.vars[i].value, s.path), s.vars[i].boxed}
}

// under runs f with the path cut down to where g holds, unless that is nowhere.
func (s *state) under(g bdd.Guard, f func()) {
	outer := s.path
	if s.path = s.And(outer, g); s.path == outer {
		f()
	} else if s.path != bdd.False {
		s.Heap.Under(g, f)
	}
	s.path = outer
}
