// Package witness turns a guard into the smallest reasonable input that meets it,
// and confirms that input by running the chart with everything held fixed.
package witness

import (
	"cmp"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/inputs"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A Goal is something to show.
type Goal struct {
	Guard bdd.Guard
	// Keep lists inputs that must have their defaults.
	Keep []*value.Slot
	// Seeds are settings that the witness needs for more than its guard says.
	Seeds []value.Setting
	// Hasty forbids finding settings by trial for opaque terms, which is slow.
	Hasty bool
	// WithSet lets numbers come from --set.
	WithSet bool
	// Place is where the goal lies, if it is enough that Helm comes so far. Later faults then do not matter.
	Place *eval.Place
	// Output is the only file whose text Shown looks at. If it and Place are nil, Shown may look at all.
	Output *eval.Definition
	// Despite says which faults may stop Helm all the same. It may be nil.
	Despite func(*eval.Fault) bool
	// Unfit, if set, ends the search at an assignment that no user would have.
	Unfit func(*value.Assignment) bool
	// Blocked, if set, learns of each fault that was in the way.
	Blocked func(*eval.Fault)
	// Shown finds the goal in a replay. It returns its order among the faults, if it has a Place.
	Shown func(*run.Replay) (order int, ok bool)
}

// A Witness is a confirmed input.
type Witness struct {
	Assignment *value.Assignment
	Replay     *run.Replay
	// MaskedBy is the fault at which Helm stops before it shows the goal, or nil.
	MaskedBy *eval.Fault
	// NeedsCluster is set if 'helm template' cannot be made to show the goal.
	NeedsCluster bool
}

// A Finder finds witnesses for the facts of one run.
type Finder struct {
	*run.Subject
	Facts *eval.Facts
	// Searched holds on the versions that witnesses may have.
	Searched bdd.Guard
	// Supported holds on the versions that proofs cover.
	Supported bdd.Guard

	// proposing pays for the first assignment that meets a goal, and finishing for getting that past the chart's obstacles.
	proposing, finishing allowance
	// obstacles are the faults that have been in the way of some search, and so are likely to be again.
	obstacles    []*eval.Fault
	samples      inputs.Sampler
	realisations map[realisation]value.Setting
	priceLists   map[uint64]*bdd.Search
}

// NewFinder returns a finder for the facts of a subject.
func NewFinder(subject *run.Subject, facts *eval.Facts, searched, supported bdd.Guard) *Finder {
	return &Finder{
		Subject: subject, Facts: facts, Searched: searched, Supported: supported,
		samples: inputs.NewSampler(subject.Space.Meter), realisations: map[realisation]value.Setting{}, priceLists: map[uint64]*bdd.Search{},
	}
}

// Find returns a witness for a goal, or nil if it finds none.
func (f *Finder) Find(goal Goal) *Witness {
	found := f.find(goal, true)
	if found != nil && found.MaskedBy != nil && found.MaskedBy.FromDependency {
		return cmp.Or(f.find(goal, false), found) // better one that does not rest on what the dependency would do
	}
	return found
}

// Solvable reports whether an input that the chart accepts meets the goal's guard. Nothing is replayed.
func (f *Finder) Solvable(goal Goal) bool {
	goal.Shown = nil
	return f.find(goal, true) != nil
}

func (f *Finder) find(goal Goal, despiteDependencies bool) (found *Witness) {
	s := newSearch(f, goal)
	s.despiteDependencies = despiteDependencies
	if s.guard == bdd.False {
		return nil
	}
	var first *value.Assignment
	finished := f.proposing.pay(s.Meter, func() bool { first = s.next(); return first != nil })
	if first != nil {
		finished = f.finishing.pay(s.Meter, func() bool { found = s.solve(first); return found != nil })
	}
	if found == nil && (s.unsure || !finished) {
		s.GiveUp(budget.Search)
	}
	return found
}

// An allowance is what one search may spend. It shrinks as fruitless ones add up.
type allowance struct{ wasted int }

func (a *allowance) limit() int { return max(budget.Goal>>(a.wasted/budget.Waste*2), budget.SmallGoal) }

// Allowance returns how many steps the searches for one finding are still worth.
func (f *Finder) Allowance() int { return f.proposing.limit() + f.finishing.limit() }

// pay runs a search, and reports whether that came to its end.
func (a *allowance) pay(meter *budget.Meter, search func() (fruitful bool)) (finished bool) {
	before, fruitful := meter.Charged(), false
	finished = meter.Within(a.limit(), func() { fruitful = search() })
	if !fruitful {
		a.wasted += meter.Charged() - before
	}
	return finished
}

// AnyInput returns the witness for a fault that every input shows: the defaults, on the newest searched version.
func (f *Finder) AnyInput(h kube.Helm) *Witness {
	s := newSearch(f, Goal{Guard: bdd.True})
	kube, _, rest := s.bestVersions(s.guard)
	if rest == bdd.False {
		kube = f.Space.Defaults.Kube
	}
	return f.AnyInputOn(f.Space.Kubes[kube], h)
}

// AnyInputOn does the same for a fault that stops Helm before it runs any template on one version.
func (f *Finder) AnyInputOn(k kube.Version, h kube.Helm) *Witness {
	return &Witness{Assignment: f.Space.Defaults, Replay: &run.Replay{Input: run.Input{Kube: k, Helm: h, APIVersions: f.Given.APIVersions}}}
}

// A search narrows a goal's guard until its cheapest solution is one that the chart accepts.
type search struct {
	*Finder
	*value.Space
	goal   Goal
	guard  bdd.Guard
	prices *bdd.Search

	demanded            []value.Setting // by the goal or the schema
	banned              []value.Setting // by the schema
	roundsLeft          int
	unsure              bool
	despiteDependencies bool
}

func newSearch(f *Finder, goal Goal) *search {
	s := &search{Finder: f, Space: f.Space, goal: goal, demanded: slices.Clone(goal.Seeds), roundsLeft: budget.Rounds}
	if goal.Blocked == nil {
		s.goal.Blocked = func(*eval.Fault) {}
	}
	s.guard, s.prices = s.And(goal.Guard, f.Searched), f.pricesFor(goal.Keep, goal.WithSet, goal.Hasty)
	return s
}

// next returns the cheapest assignment for the guard as it is now, or nil.
func (s *search) next() *value.Assignment {
	for ; s.roundsLeft > 0; s.roundsLeft-- {
		if assignment, possible := s.propose(); assignment != nil || !possible {
			s.roundsLeft--
			return assignment
		}
	}
	s.unsure = true
	return nil
}

func (s *search) solve(assignment *value.Assignment) *Witness {
	for replays := 0; assignment != nil; assignment = s.next() {
		if s.goal.Unfit != nil && s.goal.Unfit(assignment) {
			return nil
		}
		if s.avoidObstacles(assignment) {
			continue
		}
		if valid, hopeless := s.meetSchemas(assignment); hopeless {
			return nil
		} else if !valid {
			continue
		}
		if s.goal.Shown == nil {
			return &Witness{Assignment: assignment}
		}
		found, stop := s.confirm(assignment)
		if found != nil {
			return found
		}
		if replays++; stop == nil || replays == budget.Replays || !s.avoidSite(stop) {
			s.unsure = true
			break
		}
	}
	return nil
}

// matters reports whether a fault would keep a witness from showing the goal. order is the goal's, in the same run.
func (s *search) matters(fault *eval.Fault, order int) bool {
	place := s.goal.Place
	switch {
	case fault.Legacy:
		return false
	case place == nil:
		return true
	case s.Program.TakesData() && fault.Entry.Name != place.Entry.Name:
		return false
	}
	// Inputs that the chart turns down do not count, wherever it does so.
	return fault.Order < order || fault.Class == funcs.Refusal
}

func (s *search) tolerates(fault *eval.Fault) bool {
	return fault.FromDependency && s.despiteDependencies || s.goal.Despite != nil && s.goal.Despite(fault)
}

// avoidObstacles rules out a fault that is in the way in an assignment, and reports whether there was one.
// Taking them on one at a time keeps the guard small: most faults never are in the way.
func (s *search) avoidObstacles(assignment *value.Assignment) bool {
	order := 0
	if s.goal.Place != nil {
		order = s.goal.Place.Order
	}
	inTheWay := func(fault *eval.Fault) bool {
		if !s.matters(fault, order) || s.tolerates(fault) || s.isGoalItself(fault) || assignment.Keeps(&fault.Refutation, fault.Guard) {
			return false
		}
		holds, _ := assignment.Holds(fault.Guard)
		return holds
	}
	s.Count(len(s.Facts.Faults))
	i := slices.IndexFunc(s.obstacles, inTheWay)
	if i < 0 {
		if i = slices.IndexFunc(s.Facts.Faults, inTheWay); i < 0 {
			return false
		}
		i, s.obstacles = len(s.obstacles), append(s.obstacles, s.Facts.Faults[i])
	}
	s.avoid(s.obstacles[i])
	return true
}

func (s *search) avoid(fault *eval.Fault) {
	s.goal.Blocked(fault)
	s.guard = s.And(s.guard, fault.Guard.Not())
}

// isGoalItself reports whether a fault is another side of the one sought.
func (s *search) isGoalItself(fault *eval.Fault) bool {
	return s.goal.Place != nil && fault.Class != funcs.Refusal && eval.SamePlace(fault.Place, *s.goal.Place)
}

// avoidSite rules out every fault at the node where a replay stopped, and reports whether that changed anything.
func (s *search) avoidSite(stop *eval.Fault) bool {
	s.goal.Blocked(stop)
	before := s.guard
	for _, fault := range s.Facts.Faults {
		if eval.SamePlace(fault.Place, stop.Place) {
			s.avoid(fault)
		}
	}
	return s.guard != before
}

// confirm replays an assignment. If that fails because Helm stops elsewhere, it says where.
func (s *search) confirm(assignment *value.Assignment) (found *Witness, stop *eval.Fault) {
	in := s.InputOf(assignment)
	in.Skip = s.bystanders(assignment)
	replay := s.Replay(in)
	if replay == nil {
		return nil, nil
	}
	s.Count(replay.Space.Spent() + budget.StepsPerFile*len(in.Skip)) // for looking through it, even if it was made before
	shown, stop, masked := s.judge(replay)
	if !shown || stop != nil {
		return nil, stop
	}
	found = &Witness{Assignment: assignment, Replay: replay, MaskedBy: masked}
	if offline, differs := replay.Nearest(); differs {
		found.NeedsCluster = true
		if again := s.Replay(offline); again != nil {
			shown, stop, _ := s.judge(again)
			found.NeedsCluster = !shown || stop != nil
		}
	}
	return found, nil
}

// bystanders returns the files that a replay need not run, since the defaults that it keeps rule out all their faults.
// Without this, a chart with many files and many findings would take quadratic time.
func (s *search) bystanders(assignment *value.Assignment) map[string]bool {
	wanted := s.goal.Output
	if s.goal.Place != nil {
		wanted = s.goal.Place.Entry
	}
	if wanted == nil || len(assignment.Settings) == 0 { // the replay of the defaults serves many goals
		return nil
	}
	mayHappen := func(fault *eval.Fault) bool {
		return !fault.Legacy && !assignment.Keeps(&fault.Refutation, fault.Guard) && !assignment.RulesOut(fault.Guard)
	}
	skip, runsLater := map[string]bool{}, s.Facts.Degraded != nil
	for _, output := range slices.Backward(s.Facts.Outputs) {
		runs := !output.FaultsComplete || output.Entry == wanted || runsLater && !assignment.RulesOut(output.Writes) ||
			slices.ContainsFunc(output.Faults, mayHappen)
		skip[output.Entry.Name], runsLater = !runs, runsLater || runs
	}
	return skip
}

func (s *search) judge(replay *run.Replay) (shown bool, stop, masked *eval.Fault) {
	order, shown := s.goal.Shown(replay)
	if !shown {
		order = len(replay.Facts.Faults) + len(replay.Facts.Observations)
	}
	for _, fault := range replay.Facts.Faults {
		if fault.Guard != bdd.True || !s.matters(fault, order) || shown && s.isGoalItself(fault) {
			continue
		}
		if !s.tolerates(fault) && !s.dependencyExplains(fault) {
			return shown, fault, nil
		}
		if masked == nil && (s.goal.Place == nil || fault.Order < order) {
			masked = fault
		}
	}
	return shown, nil, masked
}

// dependencyExplains reports whether a replay's fault is one that the defaults of a missing dependency may prevent.
func (s *search) dependencyExplains(stop *eval.Fault) bool {
	return stop.Class != funcs.Refusal && s.despiteDependencies &&
		slices.ContainsFunc(s.Facts.Faults, func(fault *eval.Fault) bool { return fault.FromDependency && fault.At == stop.At })
}
