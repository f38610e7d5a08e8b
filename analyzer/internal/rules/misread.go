package rules

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/source"
)

// misreadBehind returns the misreading of the version that leads to what a witness shows at a node of an entry, or nil.
func (p *Pass) misreadBehind(w *witness.Witness, entry *eval.Definition, before source.Site) (cause *eval.Observation) {
	for _, o := range p.Facts.Observations {
		// The search prefers plain versions, so a vendor's in the witness means that nothing else shows the fault.
		needed := w.Replay.Kube.Vendor() != "" || o.What == funcs.MinorOrderedAsText
		if !needed || !o.What.IsMisreading() || o.Entry != entry || o.Outermost().Action().Start > before.Span().End {
			continue
		}
		if holds, _ := w.Assignment.Holds(o.Guard); holds {
			cause = o
		}
	}
	return cause
}

// misreadings returns one finding for each node at which one of the kinds is confirmed.
func (p *Pass) misreadings(describe func(*eval.Observation, *Finding), kinds ...funcs.ObservationKind) (findings []Finding) {
	for _, group := range p.observations(kinds...) {
		f := Finding{Severity: Warning, At: group.at.Span()}
		shown := p.consequenceOf(group.all, &f)
		anywhere := bdd.False
		for _, o := range group.all {
			if anywhere = p.Or(anywhere, o.Guard); shown == nil {
				if f.Witness = p.confirmObservation(o); f.Witness != nil {
					shown = o
				}
			}
		}
		if shown == nil {
			continue
		}
		f.Versions = p.versionsOf(anywhere)
		f.relateCalls(shown.Place)
		consequence := f.Message
		if describe(shown, &f); consequence != "" {
			f.Message += "; as a result, " + consequence
		}
		findings = append(findings, f)
	}
	return findings
}

// consequenceOf makes f an error if one of the observations leads to a failure or an unserved API, and returns that one.
func (p *Pass) consequenceOf(observations []*eval.Observation, f *Finding) (cause *eval.Observation) {
	adopt := func(o *eval.Observation, result *Finding) {
		if !slices.Contains(observations, o) {
			return
		}
		if f.Relate(result.At, result.Message); cause == nil {
			cause, f.Severity, f.Message, f.Witness, f.Emitter = o, Error, result.Message, result.Witness, result.Emitter
		}
	}
	for _, failure := range p.failures() {
		adopt(failure.cause, &failure.Finding)
	}
	for _, problem := range p.apiProblems() {
		if problem.verdict != deprecatedAPI {
			adopt(problem.cause, &problem.Finding)
		}
	}
	return cause
}
