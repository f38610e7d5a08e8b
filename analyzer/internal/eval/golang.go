package eval

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/typed"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/goprogram"
	"github.com/chartvet/chartvet/internal/source"
)

// A Use is a field that a node reads, or a template that it calls.
type Use struct {
	Node parse.Node
	Name string
}

// A MisspeltKey is one that an execution's data lacks.
type MisspeltKey struct {
	At          source.Site
	Name, Meant string
	Execution   *goprogram.Execution
}

// GoProgram returns the program for a set of a Go program's templates. Each execution has an entry of its own.
// A definition that nothing is known to run has one too, without an execution.
func GoProgram(set *goprogram.Set) *Program {
	p := newProgram(nil, len(set.Definitions))
	p.Go, p.Files, p.Functions = set, set.Files, funcs.OfProgram(set)
	isRun := map[string]bool{}
	for name, d := range set.Definitions {
		p.Definitions[name] = &Definition{Name: name, File: d.File, Body: d.Body}
		source.Inspect(d.Body, func(node parse.Node) {
			if call, ok := node.(*parse.TemplateNode); ok && call.Name != name {
				isRun[call.Name] = true
			}
		})
	}
	enter := func(name string, e *goprogram.Execution) {
		if d := p.Definitions[name]; d != nil && d.Body != nil {
			p.Entries, isRun[name] = append(p.Entries, &Definition{Name: name, File: d.File, Body: d.Body, Execution: e}), true
		}
	}
	for _, e := range set.Executions {
		enter(e.Name, &e)
	}
	for _, name := range slices.Sorted(maps.Keys(set.Definitions)) {
		if !isRun[name] || set.MoreExecutions {
			enter(name, nil)
		}
	}
	p.copies = map[*parse.ListNode][]*Definition{}
	for _, d := range slices.AppendSeq(slices.Clone(p.Entries), maps.Values(p.Definitions)) {
		p.copies[d.Body] = append(p.copies[d.Body], d)
	}
	return p
}

// evalTypedField is evalField for a value of a Go program.
func (s *state) evalTypedField(dot binding, g bdd.Guard, receiver value.Value, name string, cmd command) (result value.Value) {
	receiver = s.Freeze(receiver)
	member, err := typed.Select(receiver, name)
	result = member.Value
	s.under(g, func() {
		switch {
		case err != nil:
			s.record(Fault{Name: name, Fault: funcs.Fault{
				Guard: bdd.True, Class: funcs.NilDereference, Message: err.Error(), Operands: []value.Value{receiver, s.Freeze(s.vars[0].value)},
			}})
		case s.Mode != value.Reasonable:
		case member.Certain:
			use := Use{s.node, name}
			if s.facts.Resolved[use] = s.facts.Resolved[use] || !member.IsAbsent; member.Meant != "" {
				s.facts.Misspelt = append(s.facts.Misspelt, MisspeltKey{s.site(s.node), name, member.Meant, s.entry.Execution})
			}
		case s.entry.Execution != nil && s.entry.Execution.Data != nil: // other executions count as a whole
			s.facts.Untyped[s.site(s.node)] = true
		}
		switch {
		case member.Method == nil && !cmd.hasArguments():
		case member.Method == nil && member.Certain:
			result = s.errorf("%s is not a method but has arguments", name)
		default:
			result = s.evalCall(dot, funcs.Typed(name, member.Method), nil, cmd)
			s.escape(nil) // it may change its receiver
		}
	})
	if result == nil { // the call is on no path
		return s.Unknown(value.AnyKind)
	}
	return result
}

// typedCollection returns what a loop runs over, and reports it if no alternative of a value has elements.
func (s *state) typedCollection(v value.Value, variables int) value.Value {
	var failure error
	works := false
	collection := s.Map(s.Freeze(v), func(_ bdd.Guard, leaf value.Value) value.Value {
		elements, err := typed.Range(s.Space, leaf, variables)
		failure, works = cmp.Or(failure, err), works || err == nil
		return elements
	})
	if !works {
		s.errorf("%v", failure)
	}
	return collection
}

// noteType is noteShape for a Go program. A branch belongs to whichever copy of its definition ran first, so all get the type.
func (r *run) noteType(def *Definition, arg value.Value) {
	shape := Shape{Type: typed.Of(arg)}
	for _, same := range r.program.copies[def.Body] {
		if !slices.ContainsFunc(r.facts.Shapes[same], func(other Shape) bool { return other.Type == shape.Type }) {
			r.facts.Shapes[same] = append(r.facts.Shapes[same], shape)
		}
	}
}

// segments yields the iterations of a loop.
func (s *state) segments(collection value.Value, l value.Loop) iter.Seq[value.Segment] {
	if s.program.Go == nil {
		return s.Segments(collection, l)
	}
	var all []value.Segment
	for _, alt := range value.Alts(collection) {
		all = append(all, typed.Segment(s.Space, alt.Guard, alt.Value))
	}
	return slices.Values(all)
}
