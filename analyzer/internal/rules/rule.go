// Package rules turns the facts of a run into findings. Each rule is one file: its documentation and one function.
package rules

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/source"
)

// A Severity says how much a finding matters.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// A Rule is one kind of finding.
type Rule struct {
	Name     string
	Summary  string
	Severity string // in words, where it depends on the case
	Text     string // Markdown paragraphs
	Example  Example

	check func(*Pass) []Finding
	// isLate marks a rule that comes after the others, so that it cannot starve them.
	isLate bool
	// needsAllFiles marks one that would draw wrong conclusions from the objects of some files alone.
	needsAllFiles bool
	// causes and followsFrom, if set, relate a finding to one of an earlier rule, which is then the only one that is reported.
	causes, followsFrom func(f, earlier Finding) bool
}

// An Example is a chart that the rule reports, and the same chart mended. Tests run both.
type Example struct {
	Chart, Values, Helpers string // Chart holds extra lines of Chart.yaml
	Template               string
	// Given is a values file that the user names.
	Given string
	// Before is the template of an older version, for a rule about upgrades.
	Before string
	// Mended replaces Template. It is empty if the remedy lies elsewhere.
	Mended string
}

var all []*Rule

func register(r *Rule) *Rule {
	all = append(all, r)
	return r
}

// All returns the rules by name.
func All() []*Rule {
	return slices.SortedFunc(slices.Values(all), func(a, b *Rule) int { return strings.Compare(a.Name, b.Name) })
}

// A Finding is one fault, or one piece of dead code.
type Finding struct {
	Rule     string
	Severity Severity
	At       source.Span
	Message  string
	Help     string // how to mend it
	Related  []Related
	Fixes    []Fix
	API      *kube.Type
	Witness  *witness.Witness
	// Versions says in words on which Kubernetes versions it happens.
	Versions string
	// Emitter is the file whose output shows it.
	Emitter *eval.Definition
	// MaskedBy says in words what Helm stops at first.
	MaskedBy []string
	// ShowsAll is set if Helm fails before it could show that file alone.
	ShowsAll bool
	// Output is the broken part of that output, and BadLine the index of the line at fault.
	Output  []string
	BadLine int
	// OnlyOnInstall is set if only a real install shows it.
	OnlyOnInstall bool
	// NoCommand is set if Helm renders it but never prints it.
	NoCommand bool
	// Argument is the one on the command line that causes it, if any.
	Argument string

	// cause is the path of the given value that causes it, if the rule knows.
	cause []string
}

// A Related is another place that explains a finding.
type Related struct {
	At      source.Span
	Message string
	// Call marks an include on the way to the fault. Such places are listed innermost first.
	Call bool
}

const viaCall = "reached through this call"

// Relate adds a place, unless it has no file or is there already.
func (f *Finding) Relate(at source.Span, message string) {
	if at.File != nil && at.File.Path != "" && at != f.At && !slices.ContainsFunc(f.Related, func(r Related) bool { return r.At == at }) {
		f.Related = append(f.Related, Related{at, message, message == viaCall})
	}
}

// Check applies every rule.
func Check(p *Pass) (findings []Finding) {
	p.startAhead()
	rules := All()
	slices.SortStableFunc(rules, func(a, b *Rule) int { return int(bdd.Of(a.isLate)) - int(bdd.Of(b.isLate)) })
	for _, rule := range rules {
		if rule.check == nil || rule.needsAllFiles && p.Facts != p.Finder.Facts {
			continue
		}
		var found []Finding
		p.Try(budget.Checking, budget.Rule, func() { found = rule.check(p) })
		for _, f := range found {
			if f.Rule = rule.Name; f.Witness != nil && !p.Program.TakesData() {
				f.MaskedBy = p.stopsBefore(f)
				p.moveToCause(&f)
			}
			findings = rule.add(findings, f)
		}
	}
	return findings
}

// add keeps one finding for one cause. That of a consequence gets the words for its cause, and the remedy.
func (r *Rule) add(findings []Finding, f Finding) []Finding {
	for i := range findings {
		switch earlier := &findings[i]; {
		case r.followsFrom != nil && r.followsFrom(f, *earlier):
			return findings
		case r.causes != nil && r.causes(f, *earlier):
			earlier.Help, earlier.Fixes = f.Message+"; "+f.Help, f.Fixes
			return findings
		}
	}
	return append(findings, f)
}

func onOneLine(a, b source.Span) bool { return a.File == b.File && a.Line() == b.Line() }
