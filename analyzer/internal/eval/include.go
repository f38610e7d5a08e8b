package eval

import (
	"fmt"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/heap"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/source"
)

// A summary is what a definition does with one argument, wherever it is called.
type summary struct {
	text    *value.Text
	events  []event
	escapes bool
	caveats int
}

// An activation is a definition that is running.
type activation struct {
	*state
	guard bdd.Guard // where it is called, given that its caller runs
}

// Include implements funcs.Host.
func (r *run) Include(name, dot value.Value) value.Value {
	s := r.current
	return s.Map(s.Pin(s.Freeze(name)), func(g bdd.Guard, name value.Value) (text value.Value) {
		text = ""
		s.under(g, func() {
			known, ok := name.(string)
			switch {
			case !ok:
				s.handOn(dot)
				text = s.Blind(value.String, "include of a computed name")
			case s.lookup(known) == nil:
				text = s.undefined(known, dot, fmt.Sprintf(`error calling include: template: no template %q associated with template "gotpl"`, known))
			default:
				text = s.include(known, dot)
			}
		})
		return text
	})
}

func (r *run) lookup(name string) *Definition {
	for _, defines := range slices.Backward(r.local) {
		if d := defines[name]; d != nil {
			return d
		}
	}
	return r.program.Definitions[name]
}

func (s *state) undefined(name string, dot value.Value, message string) value.Value {
	blameless := s.program.mayComeFromDependency(name)
	s.record(Fault{
		Fault: funcs.Fault{Guard: bdd.True, Class: funcs.UndefinedTemplate, Message: message, Blame: funcs.Blame{Blameless: blameless}},
		Name:  name, FromDependency: blameless,
	})
	s.escape(nil)
	if blameless {
		s.noteHandedOn(dot)
	}
	return s.Blind(value.String, "a helper that is missing")
}

func (s *state) include(name string, dot value.Value) value.Value {
	def := s.lookup(name)
	if owner := s.rootFor(def.Chart); owner != nil && owner.enabled != bdd.True && !s.program.shadowed[name] {
		s.record(Fault{Name: name, Fault: funcs.Fault{
			Guard: owner.enabled.Not(), Class: funcs.UndefinedTemplate, Message: fmt.Sprintf("template %q not defined", name),
		}})
	}
	if def.Body == nil {
		s.escape(dot)
		return s.Blind(value.String, "a helper that does not parse")
	}
	if s.proof != nil && def.IsHook() {
		s.handOn(dot)
		return s.Unknown(value.String)
	}
	return s.call(def, dot)
}

// call runs a definition from the current node.
func (s *state) call(def *Definition, dot value.Value) value.Value {
	nesting, conditional := 0, s.path != bdd.True
	for _, a := range slices.Backward(s.stack) {
		if a.def == def {
			nesting++
		} else if nesting == 0 {
			conditional = conditional || a.guard != bdd.True
		}
	}
	s.Spend(len(s.stack) / 8)
	switch {
	case s.proof != nil && (s.proof.isolated || nesting > 0), s.isOverBudget(def):
		s.handOn(dot)
		return s.Blind(value.String, overBudget)
	case nesting > budget.Reentries && conditional:
		s.noteHandedOn(dot) // no caveat: the levels so far have shown its faults
		return s.Blind(value.String, "deep recursion")
	case nesting >= budget.Nesting:
		return s.errorf("rendering template has a nested reference name: %s: unable to execute template", def.Name)
	}
	at := s.site(s.node)
	if s.Mode == value.Reasonable {
		if s.noteShape(def, dot); !s.callSites[callSite{def, at}] {
			s.callSites[callSite{def, at}], s.facts.CallSites[def] = true, append(s.facts.CallSites[def], at)
		}
	}
	call := Call{at, def, s.rootOf(dot) != nil, s.rebinding != nil}
	result := s.invoke(def, dot, s.path)
	if result.events != nil {
		s.events = append(s.events, event{guard: s.path, call: call, callee: result})
	}
	if result.escapes {
		s.escapes = append(s.escapes, s.path)
	}
	if result.text == nil {
		s.handOn(dot)
		return s.Blind(value.String, overBudget)
	}
	return result.text
}

const overBudget = "a helper that is over budget"

type callSite struct {
	callee *Definition
	at     source.Site
}

// invoke runs a definition as if for all inputs, so that the result serves every call whose argument reads alike.
func (r *run) invoke(def *Definition, dot value.Value, g bdd.Guard) *summary {
	if r.local != nil { // its names may mean other definitions
		return r.activate(def, dot, g)
	}
	if r.memo[def] == nil {
		r.memo[def] = &heap.Memo[*summary]{}
	}
	result := r.memo[def].Call(r.Heap, dot, func() (*summary, bool) {
		volatiles := r.Volatiles
		result := r.activate(def, dot, g)
		return result, r.Volatiles == volatiles && result.text != nil
	})
	r.Caveats += min(result.caveats, 1)
	return result
}

// activate runs a definition. If that is too costly, its result has no text, but keeps the faults that were met so far.
func (r *run) activate(def *Definition, dot value.Value, g bdd.Guard) *summary {
	caller, depth, caveats := r.current, len(r.stack), r.Caveats
	s := &state{run: r, def: def, path: bdd.True}
	r.current, r.stack = s, append(r.stack, activation{s, g})
	s.push("$", binding{value: dot})
	result, walk := &summary{}, func() { s.walk(binding{value: dot}, def.Body) }
	if r.Mode != value.Reasonable {
		walk()
	} else if !r.Apart(budget.Activation, walk) {
		r.degrade(def)
	}
	r.current, r.stack = caller, r.stack[:depth]
	if result.events, result.escapes, result.caveats = s.events, s.escapes != nil, r.Caveats-caveats; !r.tooCostly[def] {
		result.text = &value.Text{Pieces: s.pieces}
	}
	return result
}

// handOn notes that a helper which is not followed gets an argument.
func (s *state) handOn(arg value.Value) {
	s.Caveats++
	s.noteHandedOn(arg)
	s.escape(arg)
	s.Heap.Havoc(heap.Cell{})
}

func (s *state) noteHandedOn(arg value.Value) {
	if s.Mode == value.Reasonable {
		s.facts.HandedOn = append(s.facts.HandedOn, s.Freeze(arg))
	}
}
