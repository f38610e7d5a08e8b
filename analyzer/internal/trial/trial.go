// Package trial tries the doubts about a guarded tree in concrete assignments. It lays the file out, reads the result with a real parser,
// and cuts each defect down to the settings and the line that cause it.
package trial

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/inputs"
	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
	"github.com/chartvet/chartvet/internal/source"
)

// A Trial judges the files of one chart.
type Trial struct {
	space    *value.Space
	finder   *witness.Finder
	sketcher *witness.Sketcher
	// Oldest is the oldest minor of Kubernetes that the chart promises to work on, or 0.
	Oldest int

	catalog   *schema.Catalog
	files     map[*objects.File]*file
	inspected map[inspection][]manifest.Defect
	examined  set[suspicion]
	spent     int
	// Flaws are suspicions until a replay shows them.
	Flaws []*Flaw
}

type set[T comparable] map[T]bool

// add reports whether the member is new.
func (s set[T]) add(member T) bool {
	known := s[member]
	s[member] = true
	return !known
}

// A file is the output of one template, with what has been learnt about it.
type file struct {
	eval.Output
	// avoid holds where the file is known not to parse.
	avoid  bdd.Guard
	breaks map[source.Span]int // how often each line was blamed
	tried  map[place]int
	seen   set[attempt]
	spent  int
}

// An attempt is what one node of a file prints in one assignment.
type attempt struct {
	assignment uint64
	node       source.Site
}

// A place is a line of a helper or a file, and the node of the file that leads to it.
type place struct {
	site, outermost source.Site
	offset          int
	class           manifest.Class
	ofExample       bool
}

// New returns a trial without flaws.
func New(finder *witness.Finder, catalog *schema.Catalog, promised bdd.Guard) *Trial {
	s := finder.Space
	t := &Trial{
		space: s, finder: finder, sketcher: finder.NewSketcher(), catalog: catalog,
		files: map[*objects.File]*file{}, inspected: map[inspection][]manifest.Defect{}, examined: set[suspicion]{},
	}
	for i, k := range slices.Backward(s.Kubes) {
		if s.Kube.Fix(s.And(promised, finder.Searched), i) != bdd.False {
			t.Oldest = k.Minor
		}
	}
	return t
}

// Try adds the flaws that some doubts lead to. Those about syntax must come first, as a broken document hides all else.
func (t *Trial) Try(of *objects.File, class manifest.Class, doubts []yamltree.Doubt) {
	s, f := t.space, t.files[of]
	if f == nil {
		f = &file{Output: of.Output, breaks: map[source.Span]int{}, tried: map[place]int{}, seen: set[attempt]{}}
		t.files[of] = f
	}
	for _, doubt := range doubts {
		// The iterations of a loop, and the forms of one line, give many doubts about one place.
		at := place{doubt.At.Site, doubt.At.Outermost(), doubt.At.Offset, class, doubt.Example != nil}
		if f.tried[at] >= budget.TrialsPerPlace {
			continue
		}
		before := s.Spent()
		if f.spent > budget.FileTrials || t.spent > budget.Trials || len(f.breaks) > budget.BrokenLines {
			s.GiveUp(budget.Layout)
			return
		}
		try := t.try
		if doubt.Example != nil {
			try = t.tryExample
		}
		s.Try(budget.Layout, budget.FileTrials, func() { try(f, doubt, at) })
		f.spent, t.spent = f.spent+s.Spent()-before, t.spent+s.Spent()-before
	}
}

// try takes a doubt up again if another syntax error, or a line that is not known, has hidden it.
func (t *Trial) try(f *file, doubt yamltree.Doubt, at place) {
	s := t.space
	for range budget.TrialsPerPlace {
		g, avoid := s.And(doubt.Guard, f.avoid.Not()), f.avoid
		a := t.sketcher.Sketch(g)
		if a == nil {
			return
		}
		if f.tried[at]++; doubt.Prints == nil && !f.seen.add(attempt{a.Identity(), at.outermost}) {
			return
		}
		switch v := t.filledView(f, a, g, doubt); {
		case !t.examineAll(v, at):
			if v.unknown != bdd.False {
				doubt.Guard = s.And(doubt.Guard, v.unknown.Not())
				continue
			}
		case f.avoid == avoid || at.class == manifest.Unparsable && f.breaks[doubt.At.Span()] > 0:
			f.tried[at] = budget.TrialsPerPlace
		default:
			continue
		}
		return
	}
}

// filledView completes what a user would have written: the keys of made-up elements, and a second entry in each collection at stake.
func (t *Trial) filledView(f *file, a *value.Assignment, g bdd.Guard, doubt yamltree.Doubt) *view {
	offer := func(setting value.Setting) {
		if next := a.With(setting); t.sketcher.MayChange(setting.Slot) && next.Meets(g) {
			a = next
		}
	}
	for _, printed := range doubt.Prints {
		for _, slot := range t.collectionsIn(printed) {
			if samples := t.sketcher.Samples(slot); samples != nil && !value.IsTrue(a.ValueOf(slot)) && value.SlotOf(printed) == slot {
				offer(samples[0])
			}
			if second, ok := t.sketcher.SecondEntry(a, slot); ok && !inputs.IsSecretReference(slot) {
				offer(second)
			}
		}
	}
	v := t.view(f, a)
	for _, leaf := range v.Leaves {
		if slot := value.SlotOf(leaf.Value); slot != nil && slot.Role == value.ValuesKey && isHole(a, slot) {
			if samples := t.sketcher.Samples(slot); samples != nil {
				offer(samples[0])
			}
		}
	}
	if a != v.assignment {
		return t.view(f, a)
	}
	return v
}

func (t *Trial) collectionsIn(v value.Value) []*value.Slot {
	return slices.DeleteFunc(t.space.Operands(v), func(slot *value.Slot) bool {
		return slot.Role != value.ValuesKey || value.KindOf(slot.Default)&value.Scalar != 0
	})
}

// isHole reports whether a slot is a key that is missing from a structure which the assignment makes up.
func isHole(a *value.Assignment, slot *value.Slot) bool {
	if a.ValueOf(slot) != nil {
		return false
	}
	for above := slot.Parent; above != nil && above.Parent != nil && !value.IsTrue(above.Default); above = above.Parent {
		if a.Changes(above) {
			return true
		}
	}
	return slot.Invented
}
