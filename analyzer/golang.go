package analyzer

import (
	"maps"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/rules"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/survey"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/directive"
	"github.com/chartvet/chartvet/internal/goprogram"
	"github.com/chartvet/chartvet/internal/source"
)

// AnalyzeGo returns the report for the templates of a Go program, which it names path.
// It serves the command: its argument has an internal type.
func (a *Analyzer) AnalyzeGo(path string, program *goprogram.Program) (_ Report, err error) {
	defer recoverInto(&err, path)
	finders := make([]*witness.Finder, len(program.Sets))
	for i, set := range program.Sets {
		subject, facts := run.Go(set)
		finders[i] = witness.NewFinder(subject, facts, bdd.True, bdd.True)
	}
	var findings []Finding
	for _, f := range suppress(checkSets(finders), commentedTemplates(program), nil) {
		canHappen := f.Witness != nil
		f.Witness, f.Fixes = nil, nil // fixes are not escaped for Go's literals
		finding := a.export(nil, &run.Subject{Program: &eval.Program{}}, f)
		if canHappen {
			finding.Witness = &Witness{} // any data that gets there
		}
		findings = append(findings, finding)
	}
	return Merge(Report{Findings: findings, Charts: []Chart{summariseGo(path, program, finders)}}), nil
}

func checkSets(finders []*witness.Finder) (findings []rules.Finding) {
	all := rules.AllSetsOf(finders)
	for _, finder := range finders {
		pass := rules.NewPass(finder, survey.Of(finder.Program, kube.NewestHelm), kube.Range{}, bdd.False)
		pass.AllSets = all
		findings = append(findings, rules.Check(pass)...)
	}
	return findings
}

func commentedTemplates(program *goprogram.Program) (files []commented) {
	seen := map[*source.Template]bool{}
	for _, set := range program.Sets {
		for _, t := range set.Files {
			if !seen[t] { // other packages may run it too, so a comment that hides nothing here may be needed
				seen[t], files = true, append(files, commented{directives: directive.InTemplate(t.File), own: true})
			}
		}
	}
	return files
}

func summariseGo(path string, program *goprogram.Program, finders []*witness.Finder) Chart {
	c := Chart{Path: path, Degraded: []string{}, GivenUp: map[string]int{}, Traced: program.Traced, Untraced: len(program.Gaps)}
	for _, gap := range program.Gaps {
		c.Gaps = append(c.Gaps, Blindspot{gap.Reason, locate(gap.At)})
	}
	untyped := map[source.Site]bool{}
	for _, finder := range finders {
		maps.Copy(untyped, finder.Facts.Untyped)
		part := summarise(path, finder, objects.Index{})
		c.Conditions, c.Undecided, c.Unconfirmed = c.Conditions+part.Conditions, c.Undecided+part.Undecided, c.Unconfirmed+part.Unconfirmed
		c.Degraded, c.Blindspots = append(c.Degraded, part.Degraded...), append(c.Blindspots, part.Blindspots...)
		for task, n := range part.GivenUp {
			c.GivenUp[task] += n
		}
	}
	for read := range untyped {
		c.Untyped, c.Gaps = c.Untyped+1, append(c.Gaps, Blindspot{"the type that has this field is not known", locate(read.Span())})
	}
	slices.SortFunc(c.Gaps[c.Untraced:], func(a, b Blindspot) int { return a.Location.compare(b.Location) })
	slices.Sort(c.Degraded)
	c.Degraded = slices.Compact(c.Degraded)
	return c
}
