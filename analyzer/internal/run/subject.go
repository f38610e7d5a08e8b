// Package run loads a chart and runs it in three ways: on all reasonable inputs, on any input for proofs, and on one input for a replay.
package run

import (
	"cmp"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/inputs"
	"github.com/chartvet/chartvet/analyzer/internal/inputs/valueschema"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
	"github.com/chartvet/chartvet/parser"
)

// A Subject is a chart or a plain template, with the inputs that a witness can set.
type Subject struct {
	Space   *value.Space
	Program *eval.Program
	Given   inputs.Given
	// Values is the root of the chart's values. It is nil for a program that takes data.
	Values   *value.Slot
	Examples inputs.Examples
	// Watch is a line whose running is observed, in every run. It may be zero.
	Watch source.Span
	// WatchesValue, if set, chooses the values whose reading is observed in the run on all inputs.
	WatchesValue func(*value.Slot) bool

	// Metadata has the inputs of the last run that are no values. A chart's is under the path of its templates.
	Metadata map[string]*value.Slot

	cluster    *funcs.Cluster
	upgrade    *value.Slot
	releaser   *parser.Releaser
	data       map[string]*value.Slot // by entry
	texts      map[string]*source.Template
	validators map[*source.File]func() *valueschema.Validator
	replays    map[uint64]*Replay
	programs   map[*chart.Chart]*eval.Program // by root, which releases with the same subcharts share
	// last is the program of the last replay. The next often differs only in its cluster.
	last struct {
		key     uint64
		program *eval.Program
	}
}

// NewSubject loads the program of an input, with every subchart in it. Space must be set before it is run.
func NewSubject(input *parser.Input, given inputs.Given) (*Subject, error) {
	given.ReleaseName, given.Namespace = cmp.Or(given.ReleaseName, chart.ReleaseName), cmp.Or(given.Namespace, chart.ReleaseNamespace)
	sub := &Subject{
		Given: given, releaser: input.Releaser(), data: map[string]*value.Slot{}, texts: map[string]*source.Template{},
		validators: map[*source.File]func() *valueschema.Validator{}, replays: map[uint64]*Replay{}, programs: map[*chart.Chart]*eval.Program{},
	}
	if plain := input.Plain(); plain != nil {
		sub.Program = eval.PlainProgram(plain, functionsOf(plain, given.Functions))
		return sub, nil
	}
	release, err := input.WholeRelease(given.Values)
	if err != nil {
		return nil, err
	}
	if sub.Program = eval.ChartProgram(release); !sub.Program.TakesData() {
		sub.Values, sub.Examples = inputs.Values(release, given), inputs.ExamplesOf(release.Root)
		release.Root.Walk(sub.prepareValidator)
	}
	return sub, nil
}

// Run evaluates the program on all inputs. Proofs cover the supported versions.
func (sub *Subject) Run(supported bdd.Guard) *eval.Facts {
	if sub.cluster == nil {
		sub.cluster, sub.Metadata = funcs.AnyCluster(sub.Space, sub.Given.APIVersions, sub.Given.CustomAPIs), map[string]*value.Slot{}
		sub.upgrade = value.NewSlot(value.IsUpgrade, ".Release.IsUpgrade", false, nil)
	}
	in := eval.Inputs{
		Space: sub.Space, Cluster: sub.cluster, Supported: supported, Texts: sub.texts, Watch: sub.Watch,
		ReleaseName: sub.Given.ReleaseName, Namespace: sub.Given.Namespace, WatchesValue: sub.WatchesValue,
		Upgrade: sub.upgrade.Term(), Metadata: sub.Metadata,
		Data: func(entry *eval.Definition) value.Value {
			sub.data[entry.Name] = value.NewSlot(value.Data, "", nil, nil)
			return sub.data[entry.Name].Term()
		},
	}
	if sub.Values != nil {
		in.Values, in.Given = sub.Values.Term(), sub.Given.Values
	}
	return eval.Run(sub.Program, in)
}

// TakeInputsOf makes the subject run on the very inputs of one that has been run, so that their guards and terms can be compared.
func (sub *Subject) TakeInputsOf(other *Subject) {
	sub.Space, sub.Values, sub.Metadata, sub.cluster, sub.upgrade = other.Space, other.Values, other.Metadata, other.cluster, other.upgrade
	sub.Space.Rewind()
}

// AnyInputs returns what proofs run on: nothing is given, and no default counts.
func (sub *Subject) AnyInputs(supported bdd.Guard) eval.Inputs {
	s := value.NewSpace(value.AnyInput, budget.NewMeter(), sub.Space.Kubes, sub.Space.Helms)
	s.Poll = sub.Space.Poll
	return eval.Inputs{
		Space: s, Cluster: funcs.AnyCluster(s, nil, nil), Texts: map[string]*source.Template{},
		Supported:   s.Kube.Where(func(i int) bool { return sub.Space.Kube.Fix(supported, i) != bdd.False }),
		ReleaseName: sub.Given.ReleaseName, Namespace: sub.Given.Namespace,
		Upgrade: value.NewSlot(value.IsUpgrade, ".Release.IsUpgrade", false, nil).Term(),
		Values:  value.NewSlot(value.ValuesKey, ".Values", map[string]any{}, nil).Term(),
	}
}
