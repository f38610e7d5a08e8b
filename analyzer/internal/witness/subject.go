package witness

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/inputs/valueschema"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
	"github.com/chartvet/chartvet/parser"
)

// Given is what the command line holds fixed.
type Given struct {
	Values      map[string]any
	APIVersions []string
	// Exact holds all other values at their defaults.
	Exact bool
	// Loose makes Values mere defaults, which a witness may change.
	Loose bool
	// CustomAPIs are the lifetimes that the user has declared.
	CustomAPIs kube.CustomAPIs
}

// A Subject is a chart or a plain template, with the inputs that a witness can set.
type Subject struct {
	Space   *value.Space
	Program *eval.Program
	Given   Given
	// Values is the root of the chart's values. It is nil for a program that takes data.
	Values *value.Slot
	// Watch is a line whose running is observed, in every run. It may be zero.
	Watch source.Span

	releaser   *parser.Releaser
	data       map[string]*value.Slot // by entry
	texts      map[string]*source.Template
	validators map[*chart.Chart]func() *valueschema.Validator
	replays    map[string]*Replay
	// plainSettings keeps the candidates for each slot that rest on no hint.
	plainSettings map[*value.Slot][]value.Setting
	realisations  map[realisation]value.Setting
	// last is the program of the last replay. The next often differs only in its cluster.
	last struct {
		key     string
		program *eval.Program
	}
}

// NewSubject loads the program of an input, with every subchart in it. Space must be set before it is run.
func NewSubject(input *parser.Input, given Given) (*Subject, error) {
	sub := &Subject{
		Given: given, releaser: input.Releaser(), data: map[string]*value.Slot{}, texts: map[string]*source.Template{},
		validators: map[*chart.Chart]func() *valueschema.Validator{}, replays: map[string]*Replay{}, plainSettings: map[*value.Slot][]value.Setting{},
		realisations: map[realisation]value.Setting{},
	}
	if plain := input.Plain(); plain != nil {
		sub.Program = eval.PlainProgram(plain)
		return sub, nil
	}
	release, err := input.WholeRelease(given.Values)
	if err != nil {
		return nil, err
	}
	if sub.Program = eval.ChartProgram(release); !sub.Program.TakesData() {
		sub.Values = value.NewSlot(value.ValuesKey, ".Values", release.Values, sub.policy())
		release.Root.Walk(sub.prepareValidator)
	}
	return sub, nil
}

// Run evaluates the program on all inputs. Proofs cover the supported versions.
func (sub *Subject) Run(supported bdd.Guard) *eval.Facts {
	in := eval.Inputs{
		Space: sub.Space, Cluster: funcs.AnyCluster(sub.Space, sub.Given.APIVersions, sub.Given.CustomAPIs), Supported: supported, Texts: sub.texts, Watch: sub.Watch,
		Upgrade: value.NewSlot(value.IsUpgrade, ".Release.IsUpgrade", false, nil).Term(),
		Data: func(entry *eval.Definition) value.Value {
			sub.data[entry.Name] = value.NewSlot(value.Data, "", nil, nil)
			return sub.data[entry.Name].Term()
		},
	}
	if sub.Values != nil {
		in.Values = sub.Values.Term()
	}
	return eval.Run(sub.Program, in)
}

// A scope is what is known about a slot from the charts that it lies in.
type scope struct {
	owner    *chart.Chart
	root     bool  // the slot is the owner's .Values
	defaults any   // the owner's values.yaml here
	named    []any // the same for the enclosing charts of the maintainer
	given    any
}

// policy returns what the charts and the command line say about each value.
func (sub *Subject) policy() value.Policy {
	scopes := map[*value.Slot]scope{}
	top := sub.Program.Release.Root
	return func(slot *value.Slot) {
		if slot.Parent == nil {
			slot.Schema, slot.Fixed = valueschema.Read(top.Schema), sub.Given.Exact
			scopes[slot] = scope{owner: top, root: true, defaults: top.Defaults, given: sub.Given.Values}
			return
		}
		outer := scopes[slot.Parent]
		here := scope{owner: outer.owner}
		var isDefault, isGiven bool
		here.defaults, isDefault = chart.At(outer.defaults, slot.Key)
		here.given, isGiven = chart.At(outer.given, slot.Key)
		for _, named := range outer.named {
			if v, ok := chart.At(named, slot.Key); ok {
				here.named = append(here.named, v)
			}
		}
		slot.NullByDefault = isDefault && here.defaults == nil
		slot.Misplaced = slot.Misplaced || slot.Default == nil && slices.Contains(funcs.RootFields, slot.Key)
		if outer.root {
			here = enterDependency(slot, outer.owner, here)
		}
		// A third party's switches are not this maintainer's to fix, unless the maintainer's chart names them.
		unnamed := !sub.Given.Loose && here.owner.ThirdParty && !here.root && here.named == nil && !slot.Invented && !leadsToSwitch(top, slot)
		slot.Fixed = slot.Fixed || slot.Misplaced || unnamed || isSwitchOfOthers(slot) || isGiven && !sub.Given.Loose && value.KindOf(here.given) != value.Map
		scopes[slot] = here
	}
}

// isSwitchOfOthers reports whether a loop over all of .Values tries, on one section, a switch that only others have.
// That is how a chart finds its components, and no user turns another section into one.
func isSwitchOfOthers(slot *value.Slot) bool {
	root := slot.Parent.Parent
	if root == nil || root.Parent != nil || !root.Looped || slot.Default != nil || slot.Invented {
		return false
	}
	sections, _ := root.Default.(map[string]any)
	for _, section := range sections {
		if preset, _ := chart.At(section, slot.Key); value.KindOf(preset) == value.Bool {
			return true
		}
	}
	return false
}

// enterDependency adjusts a key of a chart's own .Values that belongs to one of its dependencies.
func enterDependency(slot *value.Slot, parent *chart.Chart, here scope) scope {
	slot.Foreign = slices.ContainsFunc(parent.Missing, func(d chart.Dependency) bool { return d.Key == slot.Key })
	for _, c := range parent.Subcharts {
		if c.Name != slot.Key {
			continue
		}
		if !parent.ThirdParty && here.defaults != nil {
			here.named = append(here.named, here.defaults)
		}
		here.owner, here.root, here.defaults = c, true, c.Defaults
		if own := valueschema.Read(c.Schema); own != nil {
			slot.Schema = own
		}
	}
	return here
}

// leadsToSwitch reports whether a chart of the maintainer names the slot, or one below it, as the condition of a dependency.
func leadsToSwitch(top *chart.Chart, slot *value.Slot) (is bool) {
	top.Walk(func(c *chart.Chart, path []string) {
		prefix := strings.Join(append([]string{".Values"}, path...), ".")
		for _, sub := range c.Subcharts {
			is = is || !c.ThirdParty && slices.ContainsFunc(sub.Conditions, func(condition string) bool {
				return strings.HasPrefix(prefix+"."+condition+".", slot.String()+".")
			})
		}
	})
	return is
}

// AnyInputs returns what proofs run on: nothing is given, and no default counts.
func (sub *Subject) AnyInputs(supported bdd.Guard) eval.Inputs {
	s := value.NewSpace(value.AnyInput, sub.Space.Meter, sub.Space.Kubes, sub.Space.Helms)
	return eval.Inputs{
		Space: s, Cluster: funcs.AnyCluster(s, nil, nil), Texts: sub.texts,
		Supported: s.Kube.Where(func(i int) bool { return sub.Space.Kube.Fix(supported, i) != bdd.False }),
		Upgrade:   value.NewSlot(value.IsUpgrade, ".Release.IsUpgrade", false, nil).Term(),
		Values:    value.NewSlot(value.ValuesKey, ".Values", map[string]any{}, nil).Term(),
	}
}
