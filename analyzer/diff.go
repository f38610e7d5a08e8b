package analyzer

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/survey"
	"github.com/chartvet/chartvet/analyzer/internal/upgrade"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/given"
	"github.com/chartvet/chartvet/internal/posix"
	"github.com/chartvet/chartvet/parser"
)

// Diff reports what an upgrade from one version of an application chart to another does, for the inputs that the options leave.
func (a *Analyzer) Diff(before, after *parser.Input) (_ Report, err error) {
	defer recoverInto(&err, after.Path)
	versions, err := a.loadVersions(before, after)
	if err != nil {
		return Report{}, err
	}
	result := upgrade.Compare(versions[0], versions[1])
	report := Report{Changes: []Change{}, Charts: []Chart{summarise(after.Path, result.Finder, result.Index)}}
	report.Charts[0].Comparison = &Comparison{Old: before.Path, Narrowed: a.given.Exact || len(a.given.Values) > 0 || a.kubes != kube.Range{}}
	for _, f := range suppress(result.Findings, commentedFiles(after, result.Finder.Program.Release, a.given.Sources), nil) {
		if f.Witness == nil { // a remark on a comment, which is for check to make
			continue
		}
		finding := a.export(after, result.Finder.Subject, f)
		finding.Witness.OldCommand = posix.Shell(a.command(before, f))
		report.Findings = append(report.Findings, finding)
	}
	for _, change := range result.Changes {
		report.Changes = append(report.Changes, a.exportChange(after.Path, change))
	}
	for _, d := range result.Defaults {
		report.Defaults = append(report.Defaults, DefaultChange{after.Path, d.Name(), a.brief(d.Old), a.brief(d.New)})
	}
	return Merge(report), nil
}

// loadVersions gives both one space, which tells apart all Kubernetes versions that either does.
func (a *Analyzer) loadVersions(inputs ...*parser.Input) (versions []upgrade.Version, err error) {
	var constraints []string
	for _, input := range inputs {
		subject, err := run.NewSubject(input, a.given)
		if err != nil {
			return nil, err
		}
		if subject.Program.TakesData() {
			return nil, fmt.Errorf("%s: %w", input.Path, errNoManifests)
		}
		surveyed := survey.Of(subject.Program, a.helms[0])
		if err := surveyed.Unparsable(); err != nil {
			return nil, err
		}
		versions, constraints = append(versions, upgrade.Version{Subject: subject, Survey: surveyed}), slices.Concat(constraints, surveyed.Constraints)
	}
	space := value.NewSpace(value.Reasonable, budget.NewMeter(), kube.Versions(constraints, a.kubes), a.helms)
	for i, v := range versions {
		v.Subject.Space = space
		guards, err := a.versionsOf(v.Subject)
		if err != nil {
			return nil, err
		}
		versions[i].Searched, versions[i].Supported = guards.searched, guards.supported
	}
	return versions, nil
}

func (a *Analyzer) brief(v any) string { return a.secrets.Text(upgrade.Brief(v)) }

func (a *Analyzer) exportChange(chart string, c upgrade.Change) Change {
	out := Change{
		Chart: chart, Status: Same, Kind: c.Kind, Name: a.secrets.Text(c.Name), Location: locate(c.At), Condition: a.secrets.Text(c.Condition),
		Stamps: c.Stamps, RestartsPods: c.RestartsPods, Uncompared: c.Uncompared,
	}
	for _, f := range c.Fields {
		field := FieldChange{f.Name(), a.secrets.Text(f.Condition), a.brief(f.Old), a.brief(f.New)}
		if c.Kind == "Secret" && len(f.Path) > 0 && (f.Path[0] == "data" || f.Path[0] == "stringData") {
			field.Old, field.New = hidden(field.Old), hidden(field.New)
		}
		out.Fields = append(out.Fields, field)
	}
	switch {
	case c.IsAdded:
		out.Status = Added
	case c.IsRemoved:
		out.Status = Removed
	case c.Fields != nil || c.Stamps:
		out.Status = Changed
	case c.Uncompared != nil:
		out.Status = Unknown
	}
	return out
}

func hidden(secret string) string {
	if secret == "" {
		return ""
	}
	return strconv.Quote(given.Mask)
}
