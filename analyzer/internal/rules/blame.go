package rules

import (
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/near"
	"github.com/chartvet/chartvet/internal/source"
)

// A blamer decides where the fix for a fault goes: into the helper that fails, or to a call on the way to it.
type blamer struct {
	*Pass
	// failing lists the calls of a helper through which a node can fail.
	failing map[helperFault][]source.Site
}

type helperFault struct {
	helper *eval.Definition
	at     source.Site
}

func (p *Pass) newBlamer() blamer {
	b := blamer{p, map[helperFault][]source.Site{}}
	for _, fault := range p.Finder.Facts.Faults {
		for _, call := range fault.Calls {
			if key := (helperFault{call.Callee, fault.At}); !fault.Blameless && !slices.Contains(b.failing[key], call.At) {
				b.failing[key] = append(b.failing[key], call.At)
			}
		}
	}
	return b
}

// locate goes outward for as long as the fault comes from a helper's argument, or lies in what the maintainer cannot edit.
func (b blamer) locate(fault *eval.Fault) source.Site {
	at := fault.At
	fromArgument := fault.Dot == nil && fault.Operands != nil && (lostRoot(fault) || !strings.Contains(fault.At.Node.String(), ".Values"))
	for _, call := range slices.Backward(fault.Calls) {
		foreign := call.Callee.File.Path == "" || call.Callee.Chart != nil && call.Callee.Chart.ThirdParty && !fault.Entry.Chart.ThirdParty
		if !foreign && (!fromArgument || call.OfRoot || !b.isCallersFault(fault, call)) {
			break
		}
		at = call.At
		fromArgument = fromArgument && !call.Rebound && call.Callee.File.Path != "" && handsOnArgument(call.At.Node)
	}
	return at
}

func (b blamer) isCallersFault(fault *eval.Fault, call eval.Call) bool {
	calls := len(b.Facts.CallSites[call.Callee])
	if len(b.failing[helperFault{call.Callee, fault.At}]) < calls {
		return true // other calls get by
	}
	// With one call there is nothing to compare. Reading from the root is right for a helper, so the caller has lost it.
	return calls == 1 && lostRoot(fault)
}

// handsOnArgument reports whether a call passes the argument of the helper that it stands in, or a field of it.
func handsOnArgument(call parse.Node) bool {
	if action, ok := call.(*parse.TemplateNode); ok && action.Pipe != nil {
		call = action.Pipe.Cmds[0]
	}
	command, ok := call.(*parse.CommandNode)
	if !ok {
		return false
	}
	word := command.Args[len(command.Args)-1].String()
	return (word[0] == '.' || word == "$" || strings.HasPrefix(word, "$.")) && !strings.Contains(word, ".Values")
}

// lostRoot reports whether a fault comes from reading .Values, .Release or the like from something that is no root.
func lostRoot(fault *eval.Fault) bool {
	names := namesOf(fault.At.Node)
	i := slices.IndexFunc(names, func(name string) bool { return slices.Contains(funcs.RootFields, name) })
	if i < 0 || fault.Operands == nil {
		return false
	}
	if fault.Class != funcs.NilDereference { // the whole chain gave nil, as it does for a nil dot
		return fault.Operands[0] == nil && names[i] != "Values" || fault.Subject != nil && fault.Subject.Misplaced
	}
	return slices.Index(names, fault.Name) <= i+1
}

// restsOnMadeUpKey reports whether a fault needs the very key that its witness has made up: as part of a template's name,
// or as the content of a map that then lacks what is read from it. A user who replaces a whole configuration supplies a proper one.
func (p *Pass) restsOnMadeUpKey(fault *eval.Fault, a *value.Assignment) (rests bool) {
	if fault.Class == funcs.UndefinedTemplate {
		return strings.Contains(fault.Name, value.SampleText) && !strings.Contains(fault.At.Node.String(), value.SampleText) &&
			slices.ContainsFunc(a.Settings, func(setting value.Setting) bool { return setting.Slot.Invented })
	}
	for _, setting := range a.Settings {
		filled := setting.Slot.Parent
		if !setting.Slot.Invented || setting.Slot.Index >= 0 || filled == nil || value.IsTrue(filled.Default) || lacksOptionalKey(fault, filled) {
			continue
		}
		p.Support(fault.Guard, map[bdd.Guard]bool{}, func(v bdd.Var) {
			switch atom := p.AtomOf(v); {
			case atom == nil:
			case atom.Subject.Slot != nil:
				key := atom.Subject.Slot
				rests = rests || key.Parent == filled && a.ValueOf(key) == nil && strings.Contains(fault.At.Node.String(), "."+key.Key)
			case p.TraitsOf(atom.Subject)&value.Opaque != 0:
				rests = rests || slices.Contains(p.Operands(atom.Subject), filled)
			}
		})
	}
	return rests
}

// lacksOptionalKey reports whether a fault is about a key of a map that users may well leave out.
func lacksOptionalKey(fault *eval.Fault, filled *value.Slot) bool {
	return fault.Subject != nil && fault.Subject.Parent == filled && slices.Contains(fault.Keep, fault.Subject)
}

var lateDefault = regexp.MustCompile(`\|\s*default\s`)

// isDefaultedTooLate reports whether a call fails for want of a key of a made-up element, although the chart has a default for that.
func isDefaultedTooLate(fault *eval.Fault) bool {
	slot := fault.Subject
	if !fault.Blameless || fault.Class != funcs.InvalidCall || slot == nil || slot.Role != value.ValuesKey || !slot.Invented || slot.Index >= 0 || slot.Default != nil || slot.Foreign {
		return false
	}
	action := fault.At.Action()
	return slot.Defaulted || lateDefault.MatchString(action.File.Text[min(fault.At.Span().End, action.End):action.End])
}

// severityOfUnset is that of a fault which goes away if the user supplies a key.
func (p *Pass) severityOfUnset(slot *value.Slot, w *witness.Witness) Severity {
	switch {
	case !p.Finder.Examples.IsMeantToBeSupplied(slot), len(w.Assignment.Settings) == 0:
		return Error
	case slices.ContainsFunc(near.Words(slot.Key), func(word string) bool { return slices.Contains(credentials, word) }):
		return Note
	}
	return Warning
}

// Whoever turns a feature on without these knows what is missing.
var credentials = strings.Fields("password passwords passphrase username secret credentials pem")
