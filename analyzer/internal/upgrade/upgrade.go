// Package upgrade compares two versions of a chart for all inputs.
//
// Both run on the same symbolic inputs, so equal lines under equal guards prove an object the same. Where lines differ,
// or a default does, an input that leads there is rendered with each version's own defaults, and only that shows a change.
package upgrade

import (
	"maps"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/explain/words"
	"github.com/chartvet/chartvet/analyzer/internal/inputs"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/rules"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/survey"
	"github.com/chartvet/chartvet/analyzer/internal/usage"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
	"github.com/chartvet/chartvet/internal/chart"
)

// A Version is one of the two charts.
type Version struct {
	Subject *run.Subject
	Survey  *survey.Survey
	// Searched and Supported are the Kubernetes versions for witnesses and for proofs.
	Searched, Supported bdd.Guard
}

// A Result is what an upgrade does.
type Result struct {
	Findings []rules.Finding
	Changes  []Change
	Defaults []Difference
	// Finder and Index are those of the new version.
	Finder *witness.Finder
	Index  objects.Index
}

// A side is a version that has been run.
type side struct {
	*rules.Pass
	root  *chart.Chart
	index objects.Index
	// reads has, for each file, where it reads an input whose default the versions disagree on.
	reads map[*eval.Definition][]*eval.Observation
}

type comparison struct {
	*value.Space
	old, new *side
	// Findings and Changes are those so far.
	Findings []rules.Finding
	Changes  []Change
	// readByNew has the paths of the values that the new version reads.
	readByNew [][]string
	sketcher  *witness.Sketcher
	reader    *yamltree.Reader
	speaker   *words.Speaker
	defaults  defaults
	// decisive has the inputs that no witness may change, and whose two defaults lead into different branches.
	decisive []*value.Slot
	// isApart is set if the old version was run on its own Chart.yaml, so that the lines which print a version differ.
	isApart bool
	code    code
	probes  []*probe
	parsed  map[rendering][]object
}

// Compare runs two versions. The space of the new one must be set, and serves both.
func Compare(before, after Version) Result {
	c := &comparison{Space: after.Subject.Space, parsed: map[rendering][]object{}}
	c.defaults = compareDefaults(before.Subject, after.Subject)
	c.reader, c.speaker = yamltree.NewReader(c.Space), words.NewSpeaker(c.Space, c.And(before.Searched, after.Searched))
	c.reader.KeepsLines = true

	both := *after.Subject.Program.Release
	both.Values = chart.Overlay(before.Subject.Program.Release.Values, both.Values)
	after.Subject.Values = inputs.Values(&both, after.Subject.Given)
	var tests []*value.Term
	c.OnTest = func(t *value.Term) { tests = append(tests, t) }
	c.new = c.run(after, before.Searched, nil)
	// What the new version leaves unread must be known before the old one reads it.
	unread := c.unreadByNew(before.Subject)
	before.Subject.TakeInputsOf(after.Subject)
	c.old = c.run(before, after.Searched, unread)
	c.OnTest = nil
	c.decisive = c.decisiveIn(tests)
	c.isApart = slices.ContainsFunc(c.decisive, func(slot *value.Slot) bool { return slot.Role == value.Metadata })
	if c.isApart {
		// The old version took the branches of the new one's Chart.yaml, so it runs again with its own.
		before.Subject.Metadata = maps.Clone(before.Subject.Metadata)
		c.old.root.Walk(func(sub *chart.Chart, _ []string) { delete(before.Subject.Metadata, chart.InChart(sub.BasePath)) })
		c.old = c.run(before, after.Searched, unread)
	}
	c.code = compareCode(c.old, c.new)
	c.code.isAllSuspect = c.code.isAllSuspect || c.isApart

	c.compareObjects()
	c.findDropped(unread)
	c.findNarrowed(before.Searched, after.Searched)
	return Result{c.Findings, c.Changes, c.defaults.written, c.new.Finder, c.new.index}
}

func (c *comparison) run(v Version, searchedByOther bdd.Guard, unread []usage.Unread) *side {
	sub, isSuspect := v.Subject, map[[2]any]bool{}
	for _, key := range unread {
		isSuspect[[2]any{key.Parent, key.Name}] = true
	}
	sub.WatchesValue = func(slot *value.Slot) bool {
		return c.defaults.differsAt(sub, slot) || isSuspect[[2]any{slot.Parent, slot.Key}]
	}
	finder := witness.NewFinder(sub, sub.Run(v.Supported), c.And(v.Searched, searchedByOther), v.Supported)
	c.OnRead = nil
	s := &side{
		Pass: rules.NewPass(finder, v.Survey, kube.Range{}, bdd.False), root: sub.Program.Release.Root,
		index: objects.ReadWith(c.Space, c.reader, finder.Facts.Outputs), reads: map[*eval.Definition][]*eval.Observation{},
	}
	for _, o := range watched(finder.Facts) {
		if c.defaults.differsAt(sub, o.Slot) {
			s.reads[o.Entry] = append(s.reads[o.Entry], o)
		}
	}
	return s
}

// report adds a finding, unless its rule has one there.
func (c *comparison) report(rule *rules.Rule, f rules.Finding) {
	if !slices.ContainsFunc(c.Findings, func(other rules.Finding) bool {
		return other.Rule == rule.Name && other.At == f.At && other.Argument == f.Argument
	}) {
		c.Findings = append(c.Findings, c.new.Complete(rule, f))
	}
}

// inWords says when a guard holds. It is empty if that is always.
func (c *comparison) inWords(g bdd.Guard, a *value.Assignment) string {
	if c.Implies(c.new.Finder.Searched, g) {
		return ""
	}
	return c.speaker.Say(g, a).Text
}
