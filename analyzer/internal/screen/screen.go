// Package screen looks for broken documents in the symbolic output. It lays each file out in a few worlds that between them
// cover its pieces, reads the result with a real parser, and cuts each defect down to the settings and the line that cause it.
package screen

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/source"
)

// Limits on the work, in steps and in counts.
const (
	// The first few worlds find nearly all flaws. More are built while the chart's budget lasts, which grows with its size.
	minWorlds, maxWorlds       = 4, 24
	chartBudget, stepsPerPiece = 120_000, 30

	fileBudget = 150_000
	packBudget = 100_000
	// maxBreaks is how many lines of one file are followed up as syntax errors. Each hides the rest of its document.
	maxBreaks = 8
	// maxAttempts is how often a target is taken up again after a world that was built for it has missed it.
	maxAttempts = 2
)

type screener struct {
	*value.Space
	finder *witness.Finder
	packer *witness.Packer
	// oldest is the oldest minor of Kubernetes that the chart promises to work on, or 0.
	oldest int

	files     []*file
	walked    set[any] // texts and sites that have their targets
	printed   map[value.Value][]*value.Slot
	inspected map[inspection]func() []manifest.Defect
	examined  set[suspicion]
	flaws     []*Flaw
}

type set[T comparable] map[T]bool

// add reports whether the member is new.
func (s set[T]) add(member T) bool {
	known := s[member]
	s[member] = true
	return !known
}

// A file is the output of one template, with what is left to do for it.
type file struct {
	eval.Output
	targets []*target
	known   map[bdd.Guard]*target
	// avoid holds where the file is known not to parse.
	avoid  bdd.Guard
	breaks map[source.Span]int // how often each line was blamed
	budget int
	// inPack is set if the world that is being built meets one of its targets.
	inPack bool
}

// Run returns the flaws of some of a chart's outputs. They are suspicions until a replay shows them.
func Run(finder *witness.Finder, outputs []eval.Output, promised bdd.Guard) []*Flaw {
	sc := &screener{
		Space: finder.Space, finder: finder, packer: finder.NewPacker(), walked: set[any]{}, printed: map[value.Value][]*value.Slot{},
		inspected: map[inspection]func() []manifest.Defect{}, examined: set[suspicion]{},
	}
	for i, k := range slices.Backward(sc.Kubes) {
		if sc.Kube.Fix(sc.And(promised, finder.Searched), i) != bdd.False {
			sc.oldest = k.Minor
		}
	}
	allowed := sc.Spent() + chartBudget
	for _, output := range outputs {
		allowed += stepsPerPiece * len(output.Text.Pieces)
		if !output.Entry.IsNotes() {
			f := &file{Output: output, known: map[bdd.Guard]*target{}, breaks: map[source.Span]int{}, budget: fileBudget, inPack: true}
			sc.files = append(sc.files, f)
			if !sc.Within(fileBudget, func() { sc.collectTargets(f) }) {
				finder.GaveUp++ // the targets so far still count
			}
		}
	}
	// The views of one world are parsed while the next is built.
	var parsing []visit
	for round := 0; round < maxWorlds && (round < minWorlds || sc.Spent() < allowed); round++ {
		pack := sc.nextWorld(round)
		if pack == nil && parsing == nil {
			break
		}
		earlier := parsing
		if parsing = nil; pack != nil {
			parsing = sc.visit(pack.World)
		}
		sc.examine(earlier)
	}
	sc.examine(parsing)
	for _, f := range sc.files {
		if f.budget <= 0 || slices.ContainsFunc(f.targets, (*target).isPending) {
			finder.GaveUp++
		}
	}
	return sc.flaws
}

// charge runs work within what is left of a file's budget.
func (sc *screener) charge(f *file, work func()) {
	if before := sc.Left(); f.budget > 0 {
		sc.Within(f.budget, work)
		f.budget -= before - sc.Left()
	}
}

// nextWorld returns a world that meets as many pending targets as it can, or nil if there are none. The first is the defaults.
func (sc *screener) nextWorld(round int) (pack *witness.Pack) {
	if round < 2 {
		if pack = sc.packer.Start(bdd.True); round == 0 || pack == nil {
			return pack
		}
	}
	for _, f := range sc.files {
		f.inPack = false
		finished := f.budget <= 0 || sc.Within(packBudget, func() {
			for _, t := range f.targets {
				if t.isPending() {
					pack = sc.add(pack, f, t)
				}
			}
		})
		if !finished {
			f.budget = 0
		}
	}
	if pack != nil {
		sc.Within(packBudget, func() { sc.fill(pack) })
	}
	return pack
}

// add tries to make a pack meet a target. The first target of a pack chooses its versions.
func (sc *screener) add(pack *witness.Pack, f *file, t *target) *witness.Pack {
	g, trial := sc.And(t.guard, f.avoid.Not()), pack
	if pack == nil {
		trial = sc.packer.Start(g)
	}
	if trial != nil && trial.Meet(g) {
		t.attempts, f.inPack = t.attempts+1, true
		return trial
	}
	if pack == nil || !sc.packer.MayMeet(g) { // it was not the other targets that stood in its way
		t.attempts = maxAttempts
	}
	return pack
}

// fill completes what a user would have written: the keys of made-up elements, and a second entry in each collection.
func (sc *screener) fill(pack *witness.Pack) {
	var slots []*value.Slot
	for _, f := range sc.files {
		for _, t := range f.targets {
			if t.prints != nil && f.inPack && holds(pack.World, t.guard) {
				slots = append(slots, t.prints...)
			}
		}
	}
	for _, slot := range slots {
		if isHole(pack.World, slot) {
			if samples := sc.packer.Samples(slot); samples != nil {
				pack.Offer(samples[0])
			}
		}
		if second, ok := sc.packer.SecondEntry(pack.World, slot); ok && !witness.IsSecretReference(slot) {
			pack.Offer(second)
		}
	}
}

// isHole reports whether a slot is a key that is missing from a structure which the world makes up.
func isHole(w *value.World, slot *value.Slot) bool {
	if w.ValueOf(slot) != nil {
		return false
	}
	for above := slot.Parent; above != nil && above.Parent != nil && !value.IsTrue(above.Default); above = above.Parent {
		if w.Changes(above) {
			return true
		}
	}
	return slot.Invented
}

func holds(w *value.World, g bdd.Guard) bool {
	truth, _ := w.Holds(g)
	return truth
}

// A visit is a view with the targets that it is the first to meet.
type visit struct {
	*view
	met []*target
}

// visit lays out the files for which a world meets a new target.
func (sc *screener) visit(w *value.World) (visits []visit) {
	for _, f := range sc.files {
		if !f.inPack {
			continue
		}
		sc.charge(f, func() {
			met := slices.DeleteFunc(slices.Clone(f.targets), func(t *target) bool { return t.covered || !holds(w, t.guard) })
			if len(met) == 0 || holds(w, f.avoid) {
				return
			}
			v := sc.view(f, w)
			visits = append(visits, visit{v, met})
			for _, t := range met {
				t.covered = true
			}
			sc.addNeighbourTargets(v)
		})
	}
	return visits
}

// examine follows up the defects of some visits. What a syntax error has hidden is left for another world.
func (sc *screener) examine(visits []visit) {
	for _, v := range visits {
		sc.charge(v.file, func() {
			if holds(v.world, v.file.avoid) || !sc.examineAll(v.view) {
				for _, t := range v.met {
					t.covered, t.attempts = false, 0
				}
			}
		})
	}
}
