package rules

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/typed"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/source"
)

// AllSets is what happens in any set of a Go program's templates. Sets may share a file, and run it on different types.
type AllSets struct {
	works map[eval.Use]bool // as Facts.Resolved, and with the templates that are found
	taken map[eval.ArmID]bool
}

// AllSetsOf joins the facts of a finder for each set.
func AllSetsOf(finders []*witness.Finder) AllSets {
	all := AllSets{map[eval.Use]bool{}, map[eval.ArmID]bool{}}
	for _, finder := range finders {
		for use, isPresent := range finder.Facts.Resolved {
			all.works[use] = all.works[use] || isPresent
		}
		for callee, calls := range finder.Facts.CallSites {
			for _, call := range calls {
				all.works[eval.Use{Node: call.Node, Name: callee.Name}] = true
			}
		}
		for _, b := range finder.Facts.Branches {
			for i, arm := range b.Arms {
				if arm.Taken {
					all.taken[eval.ArmID{Node: b.Node, Else: i == 1}] = true
				}
			}
		}
	}
	return all
}

// typedFailures returns the findings for one class of faults in a Go program. They need no search: the types fail for all data that gets there.
func (p *Pass) typedFailures(class funcs.Class) (findings []Finding) {
	seen := map[eval.Use]bool{}
	for _, fault := range p.Facts.Faults {
		use := eval.Use{Node: fault.At.Node, Name: fault.Name}
		// A set that is not seen to run may only be there to be cloned and completed.
		if fault.Class != class || fault.Blameless || seen[use] || class == funcs.UndefinedTemplate && fault.Entry.Execution == nil {
			continue
		}
		// A template that serves several types may have a test that keeps each from what it lacks.
		if _, works := p.AllSets.works[use]; fault.Guard != bdd.True && (works || p.mayBeForOtherData(fault)) {
			p.GiveUp(budget.Search)
			continue
		}
		seen[use], findings = true, append(findings, p.describeTyped(fault))
	}
	if class == funcs.UndefinedTemplate && !p.Program.Go.MoreDefinitions {
		for _, e := range p.Program.Go.Executions {
			if p.Program.Definitions[e.Name] == nil {
				f := Finding{Severity: Error, At: e.At, Witness: p.Finder.AnyInput(kube.NewestHelm)}
				p.describeMissingTemplate(&f, e.Name)
				findings = append(findings, f)
			}
		}
	}
	return findings
}

// mayBeForOtherData reports whether a field is missing from what one caller puts in an interface, behind a test of something else.
func (p *Pass) mayBeForOtherData(fault *eval.Fault) bool {
	if fault.Class != funcs.NilDereference {
		return false
	}
	receiver := fault.Operands[0]
	return typed.IsInferred(receiver) && typed.Advise(receiver, fault.Name) == "" && !p.Implies(p.Truthy(receiver), fault.Guard)
}

func (p *Pass) describeTyped(fault *eval.Fault) Finding {
	f := Finding{Severity: Error, At: fault.At.Span(), Witness: p.Finder.AnyInput(kube.NewestHelm)}
	f.Message = fmt.Sprintf("`%s` fails: %s", code(f.At), strings.TrimPrefix(fault.Message, "error calling "))
	switch fault.Class {
	case funcs.UndefinedTemplate:
		p.describeMissingTemplate(&f, fault.Name)
	case funcs.NilDereference:
		receiver, root := fault.Operands[0], fault.Operands[1]
		f.Help = typed.Advise(receiver, fault.Name)
		if field, ok := fault.At.Node.(*parse.FieldNode); ok && fault.Dot != nil && field.Ident[0] == fault.Name && typed.Has(root, fault.Name) {
			f.Help = "use $" + field.String()
			f.Relate(fault.Dot.At.Action(), "the dot changes here")
		}
	case funcs.Comparison:
		f.Help = "compare two strings, two integers or two floats; a literal is a float only with a decimal point"
	default:
		for _, remedy := range remedies {
			if strings.Contains(fault.Message, remedy.symptom) && !strings.HasPrefix(remedy.symptom, "expected") { // those name Sprig's functions
				f.Help = remedy.help
			}
		}
	}
	f.relateCalls(fault.Place)
	if e := fault.Entry.Execution; e != nil && e.Data != nil {
		f.Relate(e.At, fmt.Sprintf("executed here, with %s", typed.OfData(e.Data)))
	}
	return f
}

// misspeltKeys leaves out those that the data of another execution has, that a function may be told to set, or that are read beside their twin.
func (p *Pass) misspeltKeys() (findings []Finding) {
	for _, key := range p.Facts.Misspelt {
		isQuoted := slices.ContainsFunc(p.Program.Files, func(t *source.Template) bool {
			return slices.ContainsFunc(t.Actions(), func(action source.Span) bool { return strings.Contains(action.Text(), strconv.Quote(key.Name)) })
		})
		if !p.AllSets.works[eval.Use{Node: key.At.Node, Name: key.Name}] && !isQuoted && !hasName(key.At.Action().Text(), key.Meant) {
			f := Finding{
				Severity: Warning, At: key.At.Span(), Help: "did you mean " + key.Meant + "?",
				Message: fmt.Sprintf("the map has no key %s, so this comes out empty, but it has %s", key.Name, key.Meant),
			}
			f.Relate(key.Execution.At, "executed here")
			findings = append(findings, f)
		}
	}
	return findings
}

func (p *Pass) describeMissingTemplate(f *Finding, name string) {
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(p.Program.Definitions)), func(name string) bool { return name == "" })
	if f.Message = fmt.Sprintf("template %q is not defined", name); len(names) > 0 {
		f.Help = "the templates here are " + shortened(strings.Join(names, ", "))
	}
	f.suggest(name, names)
}
