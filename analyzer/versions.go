package analyzer

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/explain/support"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/parser"
)

// Support says which Kubernetes and Helm versions a chart works on.
type Support struct {
	Defaults  Range `json:"defaults"`
	AnyValues Range `json:"anyValues"`
	// DefaultsFailure is why the defaults do not render. If it is set, the other fields say only which versions add no fault of their own.
	DefaultsFailure *Related `json:"defaultsFailure,omitempty"`

	MinHelmVersion string `json:"minHelmVersion"`
	// MinTerraformProvider is the oldest minor of terraform-provider-helm that works. It is empty if none does.
	MinTerraformProvider string `json:"minTerraformProvider"`
	// HelmBecause is what older Helm lacks. It is nil if every Helm 3 works.
	HelmBecause *Related `json:"helmBecause,omitempty"`

	KubeVersion KubeVersionField `json:"kubeVersion"`
	Resources   []Resource       `json:"resources"`

	// Selected is the run of minors that all this is about. It is nil if that is all of them.
	Selected *Range `json:"selected,omitempty"`
	// Coverage says how much of the chart was understood.
	Coverage Chart `json:"coverage"`
	// MissingDependencies names those that are declared but absent, and so were not examined.
	MissingDependencies []string `json:"missingDependencies,omitempty"`

	helm []int
}

// A Range is the newest run of Kubernetes minors that work.
type Range struct {
	// Min is nil if none works. Max is nil then too, and if the newest known one works.
	Min *string `json:"min"`
	Max *string `json:"max"`
	// MinBecause and MaxBecause say what is wrong with the minors next to the range.
	MinBecause *Related `json:"minBecause,omitempty"`
	MaxBecause *Related `json:"maxBecause,omitempty"`

	first, last int
}

// Covers reports whether every Kubernetes and Helm version that works for other also works for s.
func (s Support) Covers(other Support) bool {
	if s.DefaultsFailure != nil && other.DefaultsFailure == nil && other.Defaults.Min != nil {
		return false
	}
	return s.Defaults.covers(other.Defaults) && s.AnyValues.covers(other.AnyValues) && slices.Compare(s.helm, other.helm) <= 0
}

func (r Range) covers(other Range) bool {
	return other.Min == nil || r.Min != nil && r.first <= other.first && other.last <= r.last
}

// KubeVersionField judges kubeVersion in Chart.yaml.
type KubeVersionField struct {
	Declared string `json:"declared"`
	// Suggested admits the minors on which the defaults work, with any vendor's suffix. It is empty if there are none,
	// or if only some were examined.
	Suggested string `json:"suggested"`
	// True is set if one is declared, and the defaults work on every minor that it admits.
	True bool `json:"true"`
	// Broken lists the minors that it admits and on which they do not work.
	Broken []string `json:"broken,omitempty"`
}

// A Resource is an object that a chart can emit, with what it is on each minor.
type Resource struct {
	Kind     string   `json:"kind"`
	Location Location `json:"location"`
	// Spans cover the examined minors in order. All resources of a chart have the same spans.
	Spans []Span `json:"versions"`
}

// A Span is a run of minors on which a resource is the same. It has no forms where it is never emitted.
type Span struct {
	Min   string `json:"min"`
	Max   string `json:"max"`
	Forms []Form `json:"apiVersions"`
}

// A Form is an apiVersion that a resource can get.
type Form struct {
	APIVersion string `json:"apiVersion"` // empty if the user supplies it
	// Status is served, deprecated, gone, "not yet", invalid (it never held the kind) or custom.
	Status    string `json:"status"`
	ByDefault bool   `json:"byDefault"`
}

// Versions covers every Kubernetes minor from 1.0 and every Helm from 3.0, whatever the options and the chart's kubeVersion say.
func (a *Analyzer) Versions(input *parser.Input) (Support, error) {
	return a.supportOn(input, support.AllMinors)
}

// SelectedVersions is Versions for the minors from the oldest to the newest that Options.KubeVersion selects, if that is set.
func (a *Analyzer) SelectedVersions(input *parser.Input) (Support, error) {
	if a.kubes == (kube.Range{}) {
		return a.Versions(input)
	}
	minors := support.MinorsOf(a.kubes)
	s, err := a.supportOn(input, minors)
	s.Selected = new(exportRange(support.Range{Min: minors.First, Max: minors.Last}))
	return s, err
}

func (a *Analyzer) supportOn(input *parser.Input, minors support.Minors) (_ Support, err error) {
	defer recoverInto(&err, input.Path)
	wide := *a
	wide.kubes = kube.Range{}
	if wide.helms, err = kube.ParseHelms("*"); err != nil {
		return Support{}, err
	}
	finder, surveyed, versions, err := wide.evaluate(context.Background(), input, func(subject *run.Subject) error {
		if subject.Program.TakesData() {
			return fmt.Errorf("%s: %w", input.Path, errNoManifests)
		}
		return nil
	})
	if err == nil {
		err = surveyed.Unparsable()
	}
	if err != nil {
		return Support{}, err
	}
	finder.Searched = finder.Space.WhereKube(func(k kube.Version) bool { return minors.Has(k) && k.Suffix == "" })
	table, tools := support.Tabulate(finder, minors), support.OldestTools(finder, surveyed)
	out := Support{
		Defaults: exportRange(table.Defaults), AnyValues: exportRange(table.AnyValues), Resources: exportRows(table.Rows, minors),
		DefaultsFailure: exportBound(table.Failure), Coverage: summarise(input.Path, finder, table.Index),
		helm:           []int{tools.Helm.Major, tools.Helm.Minor, tools.Helm.Patch},
		MinHelmVersion: tools.Helm.String(), MinTerraformProvider: tools.Terraform, HelmBecause: exportBound(tools.Because),
	}
	out.KubeVersion = judgeField(finder, versions.admitted, table.Defaults, minors)
	finder.Program.Release.Root.Walk(func(c *chart.Chart, _ []string) {
		for _, missing := range c.Missing {
			out.MissingDependencies = append(out.MissingDependencies, missing.Name)
		}
	})
	slices.Sort(out.MissingDependencies)
	out.MissingDependencies = slices.Compact(out.MissingDependencies)
	return out, nil
}

func minorName(minor int) string { return "1." + strconv.Itoa(minor) }

func exportBound(b *support.Bound) *Related {
	if b == nil {
		return nil
	}
	return &Related{Message: b.Reason, Location: locate(b.At)}
}

func exportRange(r support.Range) Range {
	out := Range{MinBecause: exportBound(r.Below), MaxBecause: exportBound(r.Above), first: r.Min, last: r.Max}
	if r.Min <= r.Max {
		if out.Min = new(minorName(r.Min)); r.Max < kube.NewestMinor {
			out.Max = new(minorName(r.Max))
		}
	}
	return out
}

func exportRows(rows []support.Row, minors support.Minors) []Resource {
	resources := make([]Resource, len(rows))
	for minor := minors.First; minor <= minors.Last; minor++ {
		changes := minor == minors.First || slices.ContainsFunc(rows, func(r support.Row) bool { return !slices.Equal(r.Minors[minor], r.Minors[minor-1]) })
		for i, row := range rows {
			r := &resources[i]
			if changes {
				span := Span{Min: minorName(minor), Forms: []Form{}}
				for _, cell := range row.Minors[minor] {
					span.Forms = append(span.Forms, Form{cell.APIVersion, string(cell.Status), cell.ByDefault})
				}
				r.Kind, r.Location, r.Spans = row.Kind, locate(row.At()), append(r.Spans, span)
			}
			r.Spans[len(r.Spans)-1].Max = minorName(minor)
		}
	}
	return resources
}

func judgeField(finder *witness.Finder, admitted bdd.Guard, works support.Range, minors support.Minors) KubeVersionField {
	field := KubeVersionField{Declared: finder.Program.Release.Root.KubeVersion}
	if works.Min <= works.Max && minors == support.AllMinors {
		bounds := []string{fmt.Sprintf(">=1.%d.0-0", works.Min)}
		if works.Max < kube.NewestMinor {
			bounds = append(bounds, fmt.Sprintf("<1.%d.0-0", works.Max+1))
		}
		field.Suggested = strings.Join(bounds, " ")
	}
	if field.Declared == "" {
		return field
	}
	for i, k := range finder.Space.Kubes {
		if minors.Has(k) && (k.Minor < works.Min || k.Minor > works.Max) && finder.Space.Kube.Fix(admitted, i) == bdd.True {
			field.Broken = append(field.Broken, minorName(k.Minor))
		}
	}
	field.Broken, field.True = slices.Compact(field.Broken), field.Broken == nil
	return field
}
