package eval

import (
	"fmt"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A summary is what a definition does with one argument, wherever it is called.
type summary struct {
	text    *value.Text
	events  []event
	escapes bool
	caveats int
	// onlyIn is set if the definition read .Template, which differs from file to file.
	onlyIn *Definition
}

type memoKey struct {
	def *Definition
	arg uint64
}

// An activation is a definition that is running.
type activation struct {
	*state
	guard  bdd.Guard // where it is called, given that its caller runs
	budget int       // what was left when it began
}

const (
	// maxReentries is how often a recursion is followed when inputs decide whether it goes on.
	maxReentries = 2
	// maxNesting is Helm's own limit on nested includes of one name.
	maxNesting = 1001
)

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
	excused := s.program.mayComeFromDependency(name)
	s.record(Fault{
		Fault: funcs.Fault{Guard: bdd.True, Class: funcs.UndefinedTemplate, Message: message, Blame: funcs.Blame{Excused: excused}},
		Name:  name, FromDependency: excused,
	})
	s.escapes = append(s.escapes, s.path)
	if excused {
		s.noteHandedOn(dot)
	}
	return s.Blind(value.String, "a helper that is missing")
}

func (s *state) include(name string, dot value.Value) value.Value {
	def := s.lookup(name)
	if owner := s.roots[def.Chart]; owner != nil && owner.enabled != bdd.True && !s.program.shadowed[name] {
		s.record(Fault{Name: name, Fault: funcs.Fault{
			Guard: owner.enabled.Not(), Class: funcs.UndefinedTemplate, Message: fmt.Sprintf("template %q not defined", name),
		}})
	}
	if def.Body == nil {
		s.escape(dot)
		return s.Blind(value.String, "a helper that does not parse")
	}
	return s.call(def, dot)
}

// call runs a definition from the current node.
func (s *state) call(def *Definition, dot value.Value) value.Value {
	nesting, conditional, wild := 0, s.path != bdd.True, s.Reasonable(s.path) == bdd.False
	for _, a := range slices.Backward(s.stack) {
		if a.def == def {
			nesting++
		} else if nesting == 0 {
			conditional, wild = conditional || a.guard != bdd.True, wild || s.Reasonable(a.guard) == bdd.False
		}
	}
	s.Spend(len(s.stack) / 8)
	switch {
	case s.tooCostly[def], s.isolated:
		s.handOn(dot)
		return s.Blind(value.String, "a helper that is over budget")
	case nesting > maxReentries && conditional, nesting > 0 && wild:
		s.noteHandedOn(dot) // no caveat: the levels so far have shown its faults
		s.escape(dot)
		return s.Blind(value.String, "deep recursion")
	case nesting >= maxNesting:
		return s.errorf("rendering template has a nested reference name: %s: unable to execute template", def.Name)
	}
	at, ofRoot := s.site(s.node), s.isRoot(dot)
	if !s.IsFixed() && !s.generalising {
		if !ofRoot {
			s.callers[def] = append(s.callers[def], dot)
		}
		if sites := s.facts.CallSites[def]; !slices.Contains(sites, at) {
			s.facts.CallSites[def] = append(sites, at)
		}
	}
	s.calling = Call{at, def, ofRoot, s.rebinding != nil}
	result := s.invoke(def, dot, s.path)
	if g := s.Reasonable(s.path); result.events != nil && g != bdd.False {
		s.events = append(s.events, event{guard: g, call: s.calling, callee: result})
	}
	if result.escapes {
		s.escapes = append(s.escapes, s.path)
	}
	return result.text
}

// invoke runs a definition as if for all inputs, so that the result serves every call with an equal argument.
// Only its writes to the caller's maps are confined to g, and a definition that makes any is run each time.
func (r *run) invoke(def *Definition, dot value.Value, g bdd.Guard) *summary {
	key := memoKey{def, r.Fingerprint(dot)}
	if known := r.memo[key]; known != nil && r.local == nil && (known.onlyIn == nil || known.onlyIn == r.entry) {
		if known.onlyIn != nil {
			r.PerFileReads++
		}
		r.Caveats += min(known.caveats, 1)
		return known
	}
	start, reads, volatiles, caveats := r.Now(), r.PerFileReads, r.Volatiles, r.Caveats
	caller, s := r.current, &state{run: r, def: def, began: start, path: bdd.True}
	r.current, r.stack = s, append(r.stack, activation{s, g, r.Left()})
	s.push("$", binding{value: dot})
	r.Call(g, func() { s.walk(binding{value: dot}, def.Body) })
	r.current, r.stack = caller, r.stack[:len(r.stack)-1]

	result := &summary{text: &value.Text{Pieces: s.pieces}, events: s.events, escapes: s.escapes != nil, caveats: r.Caveats - caveats}
	if r.PerFileReads != reads {
		result.onlyIn = r.entry
	}
	if !r.ChangedSince(start) && !r.LeansOnCall(start) && r.Volatiles == volatiles && r.local == nil {
		r.memo[key] = result
	}
	return result
}

// handOn notes that a helper which is not followed gets an argument.
func (s *state) handOn(arg value.Value) {
	if s.Reasonable(s.path) != bdd.False {
		s.Caveats++
	}
	s.noteHandedOn(arg)
	s.escape(arg)
}

func (s *state) noteHandedOn(arg value.Value) {
	if !s.IsFixed() && !s.generalising {
		s.facts.HandedOn = append(s.facts.HandedOn, s.Freeze(arg))
	}
}

// escape notes that code which is not known runs on an argument. For proofs, it may change what the chart put there.
func (s *state) escape(arg value.Value) {
	s.escapes = append(s.escapes, s.path)
	o, ok := arg.(*value.Object)
	if !ok || s.IsFixed() {
		return
	}
	for _, key := range o.OwnKeys() {
		if field := s.Field(o, key); !slices.Contains(funcs.RootFields, key) && !s.isRoot(field) && !s.IsForgotten(field) {
			s.ForgetKey(o, key)
		}
	}
}
