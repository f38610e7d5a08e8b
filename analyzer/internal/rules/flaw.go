package rules

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/screen"
)

// findFlaws returns the suspected defects of the documents that a chart emits.
func (p *Pass) findFlaws() []*screen.Flaw {
	if p.Program.TakesData() || p.Survey.Unparsable() != nil {
		return nil
	}
	return screen.Run(p.Finder, p.Promised)
}

// flawsOf returns a finding for each line with a confirmed flaw of one class, worded by describe.
func (p *Pass) flawsOf(class manifest.Class, describe func(*screen.Flaw, *Finding)) (findings []Finding) {
	for _, flaw := range p.flaws() {
		if flaw.Class != class || p.hasAPIProblemAt(flaw) {
			continue
		}
		if i := slices.IndexFunc(findings, func(f Finding) bool { return f.At == flaw.At }); i >= 0 {
			findings[i].relateWay(flaw, findings[i].Emitter != flaw.Entry)
			continue
		}
		w := p.findDespiteFailures(flaw.Goal(p.Space))
		if w == nil {
			continue
		}
		f := Finding{Severity: Error, At: flaw.At, Witness: w, Emitter: flaw.Entry, Versions: p.versionsOf(flaw.Guard), Output: flaw.Lines, BadLine: flaw.Bad}
		describe(flaw, &f)
		f.relateWay(flaw, true)
		if flaw.Unset != nil {
			f.Message += ", as " + flaw.Unset.String() + " is empty"
			f.Help = "print it only if it is set, or say that it is needed with required"
			if p.isMeantToBeSupplied(flaw.Unset) {
				f.Severity = Warning
			}
		}
		findings = append(findings, f)
	}
	return findings
}

// relateWay adds the actions through which a flaw reaches its file.
func (f *Finding) relateWay(flaw *screen.Flaw, wanted bool) {
	if !wanted {
		return
	}
	for _, at := range flaw.Via {
		f.relate(at, viaCall)
	}
}

// hasAPIProblemAt reports whether a document fails to parse because of an apiVersion line that has its own finding.
func (p *Pass) hasAPIProblemAt(flaw *screen.Flaw) bool {
	return flaw.Class == manifest.Unparsable && slices.ContainsFunc(p.apiProblems(), func(problem *apiProblem) bool {
		return problem.verdict == unknownAPI && problem.Emitter == flaw.Entry && slices.ContainsFunc(flaw.Lines[:flaw.Bad+1], manifest.GivesAPIVersion)
	})
}
