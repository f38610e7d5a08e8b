package run

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
	"github.com/chartvet/chartvet/parser"
)

// An Input is everything that one rendering depends on.
type Input struct {
	Kube kube.Version
	Helm kube.Helm
	// Changes are the values that the witness sets. Lists are set whole. An int64 among them comes from --set.
	Changes map[string]any
	// Given, unless it is nil, stands in for the values that the user gives.
	Given       map[string]any
	APIVersions []string // beside the built-in ones
	Upgrade     bool
	// Data is the dot of each entry, for a program that takes data.
	Data map[string]any
	// Offline stands for 'helm template', which has its own list of APIs and no plus in Minor.
	Offline bool
	// Reversed is a call of keys or values that gives the opposite order. It may be zero.
	Reversed source.Site
	// Skip names the files that are not run. It may be nil.
	Skip map[string]bool
}

// A Replay is a run with all inputs fixed.
type Replay struct {
	Input
	Space *value.Space
	Facts *eval.Facts
	// Asked lists the APIs that the chart asked about.
	Asked []string

	release *chart.Release // nil for a program that takes data
}

// InputOf returns the input that an assignment stands for.
func (sub *Subject) InputOf(assignment *value.Assignment) Input {
	in := Input{
		Kube: sub.Space.Kubes[assignment.Kube], Helm: sub.Space.Helms[assignment.Helm],
		Changes: map[string]any{}, APIVersions: slices.Clone(sub.Given.APIVersions),
	}
	for _, setting := range assignment.Settings {
		switch slot := setting.Slot; slot.Role {
		case value.ValuesKey:
			for above := slot; above != nil; above = above.Parent {
				if above.Index >= 0 {
					slot = above.Parent
				} else if above.Invented {
					slot = above // it may start as a copy of another entry
				}
			}
			in.Changes = chart.Overlay(in.Changes, chart.Nest(slot.Path(), assignment.ValueOf(slot)))
		case value.CustomAPI:
			if setting.Value == true {
				in.APIVersions = append(in.APIVersions, slot.Key)
			}
		case value.IsUpgrade:
			in.Upgrade = setting.Value == true
		case value.Data, value.Metadata:
		}
	}
	for _, name := range in.APIVersions[len(sub.Given.APIVersions):] {
		if strings.Count(name, "/") == 2 { // a real cluster lists the version of each kind too
			in.APIVersions = append(in.APIVersions, name[:strings.LastIndex(name, "/")])
		}
	}
	slices.Sort(in.APIVersions)
	in.APIVersions = slices.Compact(in.APIVersions)
	if sub.Program.TakesData() {
		in.Data = map[string]any{}
		for entry, root := range sub.data {
			in.Data[entry] = assignment.ValueOf(root)
		}
	}
	return in
}

// Replay runs the program on one input. It returns nil if Helm would not get as far as the templates, or if they are too costly.
func (sub *Subject) Replay(in Input) *Replay {
	key := in.identity()
	replay, known := sub.replays[key]
	if !known {
		replay = sub.replay(in)
		sub.replays[key] = replay
	}
	return replay
}

// identity is equal for inputs that render alike.
func (in Input) identity() uint64 {
	id := value.Hash([]any{in.Kube.String(), in.Helm.String(), in.Changes, strings.Join(in.APIVersions, ","), in.Upgrade, in.Data, in.Offline, in.Reversed.Node, in.Given, in.Given == nil})
	for name, skipped := range in.Skip {
		if skipped {
			id += value.Hash(name)
		}
	}
	return id
}

func (sub *Subject) replay(in Input) *Replay {
	served := kube.Discovery(in.Kube.Release())
	if in.Offline {
		served = parser.OfflineAPIs()
	}
	capabilities := kube.NewCapabilities(in.Kube, in.Helm, slices.Concat(served, in.APIVersions))
	if in.Offline {
		capabilities.KubeVersion = kube.FromFlag(in.Kube, in.Helm)
	}
	fixed := eval.Inputs{
		Space: value.NewSpace(value.Fixed, budget.NewMeter(), []kube.Version{in.Kube}, []kube.Helm{in.Helm}), Cluster: funcs.FixedCluster(capabilities), Upgrade: in.Upgrade, Texts: sub.texts, Watch: sub.Watch, Reversed: in.Reversed, Skip: in.Skip,
		ReleaseName: sub.Given.ReleaseName, Namespace: sub.Given.Namespace,
		Data: func(entry *eval.Definition) value.Value { return in.Data[entry.Name] },
	}
	if sub.Space != nil {
		fixed.Space.Poll = sub.Space.Poll
		fixed.Space.ShareResults(sub.Space)
	}
	program := sub.Program
	if !program.TakesData() {
		if program = sub.programFor(in); program == nil {
			return nil
		}
		fixed.Values = program.Release.Values
	}
	facts := eval.Run(program, fixed)
	if sub.Space != nil {
		sub.Space.Count(fixed.Space.Spent())
	}
	if facts.Degraded != nil {
		return nil
	}
	r := &Replay{Input: in, Space: fixed.Space, Facts: facts, Asked: fixed.Cluster.Asked}
	if !program.TakesData() {
		r.release = program.Release
	}
	return r
}

// programFor returns the chart with the values of an input merged in, or nil if Helm refuses them.
func (sub *Subject) programFor(in Input) *eval.Program {
	if in.Given == nil {
		in.Given = sub.Given.Values
	}
	key := value.Hash([]any{in.Given, in.Changes, in.Helm.KeepsNullDefaults(), in.Helm.NullRemovesSubchartDefault()})
	if key != sub.last.key {
		sub.last.key, sub.last.program = key, nil
		if sub.Space != nil {
			sub.Space.Count(budget.StepsPerMergedValue * (sub.Space.SizeOf(sub.Program.Release.Values) + len(sub.Program.Definitions)))
		}
		given := chart.Overlay(in.Given, in.Changes)
		if release, err := sub.releaser.Release(given); err == nil {
			if in.Helm.KeepsNullDefaults() {
				release.Values = withNulls(release, given, in.Helm)
			}
			if sub.programs[release.Root] == nil {
				sub.programs[release.Root] = eval.ChartProgram(release)
			}
			program := *sub.programs[release.Root]
			program.Release, sub.last.program = release, &program
		}
	}
	return sub.last.program
}

// withNulls returns the values as an older Helm merges them, for which a null in values.yaml has a meaning.
func withNulls(release *chart.Release, given map[string]any, h kube.Helm) map[string]any {
	values := release.Values
	release.Root.Walk(func(c *chart.Chart, prefix []string) {
		each := func(paths [][]string, change func(table map[string]any, key string)) {
			for _, path := range paths {
				path = slices.Concat(prefix, path)
				if _, isGiven := chart.At(given, path...); !isGiven {
					values = chart.Edit(values, path[:len(path)-1], func(table map[string]any) { change(table, path[len(path)-1]) })
				}
			}
		}
		own, overSubcharts := c.Nulls()
		each(own, func(table map[string]any, key string) {
			if _, present := table[key]; !present {
				table[key] = nil
			}
		})
		if h.NullRemovesSubchartDefault() {
			each(overSubcharts, func(table map[string]any, key string) { delete(table, key) })
		}
	})
	return values
}

// Stop returns the fault at which Helm stops, or nil. What a missing dependency may define does not count.
func (r *Replay) Stop() *eval.Fault {
	for _, fault := range r.Facts.Faults {
		if fault.Guard == bdd.True && !fault.Legacy && !fault.FromDependency {
			return fault
		}
	}
	return nil
}

// Again returns the replay's own record of a fault of the symbolic run, or nil if it does not happen.
func (r *Replay) Again(fault *eval.Fault) *eval.Fault {
	for _, again := range r.Facts.Faults {
		if again.Guard == bdd.True && again.Class == fault.Class && again.Legacy == fault.Legacy && eval.SamePlace(again.Place, fault.Place) {
			return again
		}
	}
	return nil
}

// Shows returns a function that finds a fault of the symbolic run in a replay, with its order there.
func Shows(fault *eval.Fault) func(*Replay) (order int, ok bool) {
	return func(r *Replay) (int, bool) {
		if again := r.Again(fault); again != nil {
			return again.Order, true
		}
		return 0, false
	}
}

// Output returns the text of a file, or nil if it is not run.
func (r *Replay) Output(entry *eval.Definition) *value.Text {
	for _, output := range r.Facts.Outputs {
		if output.Entry.Name == entry.Name {
			return output.Text
		}
	}
	return nil
}

// FlagAPIs returns what 'helm template' needs in --api-versions to answer as the cluster did, as far as it can.
func (r *Replay) FlagAPIs() []string {
	names := slices.Clone(r.APIVersions)
	for _, name := range r.Asked {
		if slices.Contains(kube.Discovery(r.Kube.Release()), name) && !slices.Contains(parser.OfflineAPIs(), name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Nearest returns the input that comes nearest with 'helm template', and whether the chart could tell the difference.
func (r *Replay) Nearest() (_ Input, differs bool) {
	in := r.Input
	in.Offline, in.APIVersions = true, r.FlagAPIs()
	return in, r.Kube.Vendor() != "" || slices.ContainsFunc(r.Asked, func(name string) bool {
		return slices.Contains(parser.OfflineAPIs(), name) && !slices.Contains(kube.Discovery(r.Kube.Release()), name)
	})
}
