package rules

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/trial"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

// readObjects returns what the chart emits. Helm renders no library.
func (p *Pass) readObjects() objects.Index {
	if p.Program.TakesData() {
		return nil
	}
	return objects.Read(p.Space, p.Facts.Outputs...)
}

// findFlaws asks the tree of each file where it may be wrong, and returns what a real parser then finds.
func (p *Pass) findFlaws() []*trial.Flaw {
	if p.Survey.Unparsable() != nil {
		return nil
	}
	t := trial.New(p.Finder, p.catalog(), p.Promised)
	for _, file := range p.Objects() {
		var repeated, bad []yamltree.Doubt
		p.Try(budget.Reading, budget.Queries, func() {
			repeated, bad = file.RepeatedKeys(), file.BadFields(p.catalog(), t.Oldest, p.Finder.Examples.ToTry)
		})
		t.Try(file, manifest.Unparsable, file.SyntaxDoubts())
		t.Try(file, manifest.DuplicateKey, repeated)
		t.Try(file, manifest.BadField, bad)
	}
	return t.Flaws
}

// flawsOf returns a finding for each line with a confirmed flaw of one class, worded by describe.
func (p *Pass) flawsOf(class manifest.Class, describe func(*trial.Flaw, *Finding)) (findings []Finding) {
	type cause struct {
		at   source.Span
		flaw *trial.Flaw
	}
	var causes []cause
	for _, flaw := range p.flaws() {
		if flaw.Class != class || p.hasAPIProblemAt(flaw) {
			continue
		}
		way := append([]source.Span{flaw.At}, flaw.Via...)
		fix := max(0, slices.IndexFunc(way, func(at source.Span) bool { return p.isEditable(at.File) }))
		if at := p.faultyDefault(flaw); at.File != nil {
			way, fix = append([]source.Span{at}, way[fix:]...), 0
		}
		if i := slices.IndexFunc(causes, func(c cause) bool { return c.at == way[fix] || sharesDefault(c.flaw, flaw) }); i >= 0 {
			if f := &findings[i]; f.Emitter != flaw.Entry || f.At != way[fix] {
				f.Relate(way[len(way)-1], "the same happens here")
			}
			continue
		}
		w := p.findDespiteFailures(flaw.Goal(p.Space))
		if w == nil {
			continue
		}
		excerpt := flaw.Excerpt(w.Replay)
		f := Finding{Severity: Error, At: way[fix], Witness: w, Emitter: flaw.Entry, Versions: p.versionsOf(flaw.Guard), Output: excerpt.Lines, BadLine: excerpt.Bad}
		describe(flaw, &f)
		for _, at := range way[fix+1:] {
			f.Relate(at, viaCall)
		}
		if flaw.Example != nil && class != manifest.DuplicateKey {
			f.Message += ", when " + flaw.Example.String() + " is as in the chart's example"
		}
		if flaw.Unset != nil {
			if f.Message += ", as " + flaw.Unset.String() + " is empty"; flaw.Beside == "" {
				f.Help = "print it only if it is set, or say that it is needed with required"
			}
			f.Severity = p.severityOfUnset(flaw.Unset, w)
		}
		findings, causes = append(findings, f), append(causes, cause{f.At, flaw})
	}
	return findings
}

// faultyDefault returns the key of values.yaml whose default is wrong however it is printed, or nowhere.
func (p *Pass) faultyDefault(flaw *trial.Flaw) source.Span {
	field := flaw.Field
	if flaw.Class != manifest.BadField || flaw.Prints == nil || flaw.Unset != nil || flaw.Example != nil || field.Elsewhere != nil || lacksEncoding(field) && flaw.InDefault == nil {
		return source.Span{}
	}
	slot := flaw.Prints[0]
	path := append(slot.Path(), flaw.InDefault...)
	if _, isGiven := chart.At(p.Finder.Given.Values, path...); isGiven || flaw.InDefault == nil && (field.Fault != schema.WrongType || field.Want == "a string" ||
		field.Value.Value != slot.Default || field.Value.Style != 0 || len(flaw.Prints) > 1) {
		return source.Span{}
	}
	return p.keys().Find(path...).At()
}

// sharesDefault reports whether one default of values.yaml gives two flaws.
func sharesDefault(a, b *trial.Flaw) bool {
	return a.Class == manifest.BadField && len(a.Prints) == 1 && slices.Equal(a.Prints, b.Prints) && a.Field.Fault == b.Field.Fault &&
		a.Field.Value.Value == b.Field.Value.Value && (a.Field.Fault == schema.WrongType || a.Field.Key.Value == b.Field.Key.Value)
}

// hasAPIProblemAt reports whether a document fails to parse because of an apiVersion line that has its own finding.
func (p *Pass) hasAPIProblemAt(flaw *trial.Flaw) bool {
	return flaw.Class == manifest.Unparsable && slices.ContainsFunc(p.apiProblems(), func(problem *apiProblem) bool {
		return problem.verdict == unknownAPI && problem.Emitter == flaw.Entry && slices.ContainsFunc(flaw.Tried.Lines[:flaw.Tried.Bad+1], func(line string) bool {
			return strings.Contains(line, "apiVersion:")
		})
	})
}
