// Package why says when a resource or a line is emitted, whether it is for the given inputs, and what would flip that.
package why

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"unicode"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/explain/words"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/usage"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/source"
)

// An Answer is about one resource, one line, or one action that reads a value.
type Answer struct {
	Kind string // of a resource
	// Value is the one that is read, and Affects names the fields or the objects that this is for.
	Value     string
	Affects   []string
	Names     []string
	At        source.Span
	Entry     *eval.Definition
	Condition words.Condition
	Parts     []Part
	Emitted   bool
	// Change is the smallest change that flips Emitted, or nil if none was found.
	Change *witness.Witness
	// Template is set if a plain 'helm template' answers otherwise than the cluster.
	Template *Disagreement
}

// A Part is one test of the condition, for the given inputs.
type Part struct {
	Text         string
	Holds, Known bool
	At           source.Span // zero if no one line tests it
}

// A Disagreement says how to make 'helm template' answer as the cluster does.
type Disagreement struct {
	// Mendable is set if the cluster's version and these APIs as flags are enough.
	Mendable bool
	APIs     []string
}

// An Asker answers for one chart and one set of given inputs.
type Asker struct {
	// Now is the run on the given inputs.
	Now *run.Replay

	finder     *witness.Finder
	assignment *value.Assignment
	speaker    *words.Speaker
	usage      func() *usage.Usage
}

// NewAsker returns an asker about the cluster of one version. The finder's versions are those that a change may move to.
func NewAsker(finder *witness.Finder, kube int) (*Asker, error) {
	s := finder.Space
	a := &Asker{finder: finder, assignment: s.NewAssignment(kube, s.Defaults.Helm), speaker: words.NewSpeaker(s, s.Or(finder.Searched, s.Kube.Is(kube)))}
	a.usage = sync.OnceValue(func() *usage.Usage { return usage.Of(s, finder.Program, finder.Facts, finder.Values) })
	if a.Now = finder.Replay(finder.InputOf(a.assignment)); a.Now == nil {
		return nil, errors.New("the chart cannot be run with these values")
	}
	return a, nil
}

// A subject is something that is emitted or not.
type subject struct {
	guard bdd.Guard
	shown func(*run.Replay) bool
	// keep lists the inputs that a change must leave alone.
	keep []*value.Slot
}

// Ask answers for each thing that the target names.
func (a *Asker) Ask(t Target) (answers []Answer, err error) {
	if t.Line.File != nil {
		return a.askLine(t)
	}
	index := objects.Read(a.finder.Space, a.finder.Facts.Outputs...)
	resources := index.Resources()
	var named []string
	for _, r := range resources {
		if !t.covers(r) {
			continue
		}
		answer := a.answer(Answer{Kind: r.Kind, At: r.At(), Entry: r.Entry}, subject{guard: r.Guard, shown: func(in *run.Replay) bool {
			return places(r, in) != nil
		}})
		if answer.Names = namesOf(r, a.Now); !answer.Emitted && answer.Change != nil {
			answer.Names = namesOf(r, answer.Change.Replay)
		}
		for _, name := range answer.Names {
			named = append(named, r.Kind+"/"+name)
		}
		if t.isNamed(answer.Names, a.finder.Given.ReleaseName) {
			answers = append(answers, answer)
		}
	}
	if answers != nil {
		return answers, nil
	}
	if reads := a.readsOf(t); reads != nil {
		return a.askValue(t, reads, resources), nil
	}
	if len(t.Value) > 1 || t.Value != nil && !unicode.IsUpper([]rune(t.Text)[0]) && !slices.ContainsFunc(resources, t.resembles) {
		return nil, a.unreadValue(t)
	}
	if all, read := index.Documents(); read < all {
		return nil, fmt.Errorf("%w; %d of its %d documents could not be fully read", t.unknown(a.finder.Program, resources, named), all-read, all)
	}
	return nil, t.unknown(a.finder.Program, resources, named)
}

// places returns which of the objects of its kind in a replay's file are the resource.
func places(r *objects.Resource, in *run.Replay) []int { return r.Places(in.Space, in.Output(r.Entry)) }

func namesOf(r *objects.Resource, in *run.Replay) (names []string) {
	indexes := places(r, in)
	if indexes == nil {
		return nil
	}
	for i, name := range manifest.Names(in.Output(r.Entry), r.Kind) {
		if name != "" && slices.Contains(indexes, i) {
			names = append(names, name)
		}
	}
	return names
}

func (a *Asker) askLine(t Target) ([]Answer, error) {
	runs := func(facts *eval.Facts, s *value.Space) (g bdd.Guard) {
		for _, o := range facts.Observations {
			if o.What == funcs.WatchedLineRuns {
				g = s.Or(g, o.Guard)
			}
		}
		return g
	}
	if !holdsCode(t.Line) {
		return nil, fmt.Errorf("%s:%d prints nothing and tests nothing", t.File.Path, t.Line.Line())
	}
	line := subject{guard: runs(a.finder.Facts, a.finder.Space), shown: func(in *run.Replay) bool { return runs(in.Facts, in.Space) == bdd.True }}
	return []Answer{a.answer(Answer{At: t.Line.Trimmed()}, line)}, nil
}

func (a *Asker) answer(answer Answer, about subject) Answer {
	answer.Emitted = about.shown(a.Now)
	answer.Change, answer.Template = a.flip(about, answer.Emitted), a.compareWithTemplate(about, answer.Emitted)
	return a.withCondition(answer, about.guard)
}

func (a *Asker) withCondition(answer Answer, g bdd.Guard) Answer {
	answer.Condition = a.speaker.Say(g, a.assignment)
	for _, part := range answer.Condition.Parts {
		holds, known := a.assignment.Holds(part.Guard)
		answer.Parts = append(answer.Parts, Part{part.Text, holds, known, a.sourceOf(part, answer.At)})
	}
	return answer
}

// flip prefers changing values to changing the cluster.
func (a *Asker) flip(about subject, emitted bool) *witness.Witness {
	s := a.finder.Space
	wanted := about.guard
	if emitted {
		wanted = wanted.Not()
	}
	here := s.And(s.Kube.Is(a.assignment.Kube), s.Helm.Is(a.assignment.Helm))
	for _, g := range []bdd.Guard{s.And(wanted, here), wanted} {
		if w := a.finder.Find(witness.Goal{Guard: g, Keep: about.keep, Shown: func(in *run.Replay) (int, bool) { return 0, about.shown(in) != emitted }}); w != nil {
			return w
		}
	}
	return nil
}

func (a *Asker) compareWithTemplate(about subject, emitted bool) *Disagreement {
	plain := a.Now.Input
	plain.Offline, plain.Kube = true, kube.Version{Major: 1, Minor: kube.NewestMinor}
	if replay := a.finder.Replay(plain); replay == nil || about.shown(replay) == emitted {
		return nil
	}
	nearest, _ := a.Now.Nearest()
	replay := a.finder.Replay(nearest)
	return &Disagreement{Mendable: replay != nil && about.shown(replay) == emitted, APIs: nearest.APIVersions}
}
