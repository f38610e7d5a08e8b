package rules

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

// A blamer decides where the fix for a fault goes: into the helper that fails, or to the call of it.
type blamer struct {
	*Pass
	// failing lists, for each node of a helper, the calls of that helper at which it can fail.
	failing map[source.Site][]source.Site
}

func (p *Pass) newBlamer() blamer {
	b := blamer{p, map[source.Site][]source.Site{}}
	for _, fault := range p.Facts.Faults {
		if n := len(fault.Calls); n > 0 && !fault.Excused && !slices.Contains(b.failing[fault.At], fault.Calls[n-1].At) {
			b.failing[fault.At] = append(b.failing[fault.At], fault.Calls[n-1].At)
		}
	}
	return b
}

func (b blamer) locate(fault *eval.Fault) source.Site {
	at := fault.At
	ofArgument := b.comesFromArgument(fault)
	for _, call := range slices.Backward(fault.Calls) {
		foreign := call.Callee.File.Path == "" || call.Callee.Chart != nil && call.Callee.Chart.ThirdParty && !fault.Entry.Chart.ThirdParty
		if !foreign && (!ofArgument || call.OfRoot) {
			break
		}
		at = call.At
		ofArgument = ofArgument && call.Callee.File.Path != "" && passesOwnDot(call.At.Node)
	}
	return at
}

// comesFromArgument reports whether the innermost helper is sound, and fails because of what it is given.
func (b blamer) comesFromArgument(fault *eval.Fault) bool {
	if len(fault.Calls) == 0 || fault.Dot != nil || fault.Class == funcs.UndefinedTemplate {
		return false
	}
	helper := fault.Calls[len(fault.Calls)-1].Callee
	if len(b.failing[fault.At]) < len(b.Facts.CallSites[helper]) && fault.Operands != nil {
		return true // other calls get by
	}
	// Reading from the root is right for a helper; it is the caller that has lost it.
	names := strings.Split(fault.At.Node.String(), ".")
	return fault.Class == funcs.NilDereference && (fault.Subject == nil || fault.Subject.Misplaced || slices.Contains(funcs.RootFields, fault.Name)) &&
		slices.ContainsFunc(names, func(name string) bool { return slices.Contains(funcs.RootFields, name) })
}

// passesOwnDot reports whether a call hands on the argument of the helper that it stands in.
func passesOwnDot(call parse.Node) bool {
	words := strings.Fields(strings.TrimSuffix(call.String(), "}}"))
	return words[len(words)-1] == "." || words[len(words)-1] == "$"
}

// isMeantToBeSupplied reports whether values.yaml gives a key as null or "", or shows it in a comment at its full path.
func (p *Pass) isMeantToBeSupplied(slot *value.Slot) (meant bool) {
	if slot.Role != value.ValuesKey || slot.Misplaced {
		return false
	}
	path := slot.Path()
	p.root().Walk(func(c *chart.Chart, prefix []string) {
		if len(prefix) < len(path) && slices.Equal(prefix, path[:len(prefix)]) {
			preset, present := chart.At(c.Defaults, path[len(prefix):]...)
			meant = meant || present && (preset == nil || preset == "") || !present && c.ShowsInComment(path[len(prefix):])
		}
	})
	return meant
}
