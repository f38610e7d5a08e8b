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
	// Typed lists the inputs whose kinds are the point.
	Typed []*value.Slot
	// WithSet lets numbers come from --set.
	WithSet bool
	// Place is where the goal lies, if it is enough that Helm comes so far. Later faults then do not matter.
	Place *eval.Place
	// Stops is set if Helm stops at Place, so that no later refusal is ever seen.
	Stops bool
	// Output is the file whose text Shown looks at, beside the Others. If it and Place are nil, Shown may look at all.
	Output *eval.Definition
	Others []*eval.Definition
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
	// Breaks lists what the input leaves wrong for a schema, as no search could mend it.
	Breaks []run.Violation
	// NeedsCluster is set if 'helm template' cannot be made to show the goal.
	NeedsCluster bool
	// Shown is that of its goal. It is nil if every input shows that.
	Shown func(*run.Replay) (order int, ok bool)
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
	demands      demands
	samples      inputs.Sampler
	realisations map[realisation]value.Setting
	priceLists   map[uint64]*bdd.Search
}

// NewFinder returns a finder for the facts of a subject.
func NewFinder(subject *run.Subject, facts *eval.Facts, searched, supported bdd.Guard) *Finder {
	return &Finder{
		Subject: subject, Facts: facts, Searched: searched, Supported: supported,
		samples: inputs.NewSampler(subject.Space.Meter, subject.Examples), realisations: map[realisation]value.Setting{}, priceLists: map[uint64]*bdd.Search{},
	}
}

// Find returns a witness for a goal, or nil if it finds none.
func (f *Finder) Find(goal Goal) *Witness {
	found := f.find(goal, true)
	if found != nil && found.MaskedBy != nil && found.MaskedBy.FromDependency {
		found = cmp.Or(f.find(goal, false), found) // better one that does not rest on what the dependency would do
	}
	if found != nil {
		found.Shown = goal.Shown
	}
	return found
}

// Solvable reports whether an input that the chart accepts meets the goal's guard. Nothing is replayed.
func (f *Finder) Solvable(goal Goal) bool {
	goal.Shown = nil
	return f.find(goal, true) != nil
}

func (f *Finder) find(goal Goal, despiteDependencies bool) (found *Witness) {
	attempt := func(thorough bool) (s *search, stuck bool) {
		s = newSearch(f, goal, thorough)
		s.despiteDependencies, s.demanded = despiteDependencies, slices.Concat(f.demands.settings, s.demanded)
		found = s.run()
		return s, found == nil && s.isStuckOnDemand()
	}
	s, stuck := attempt(false)
	if stuck {
		f.learnDemands()
		s, stuck = attempt(true)
	}
	if found == nil && (stuck || s.unsure) {
		s.GiveUp(budget.Search)
	}
	return found
}

func (s *search) run() (found *Witness) {
	if s.guard == bdd.False {
		return nil
	}
	var first *value.Assignment
	finished := s.proposing.pay(s.Meter, func() bool { first = s.next(); return first != nil })
	if first != nil {
		finished = s.finishing.pay(s.Meter, func() bool { found = s.solve(first); return found != nil })
	}
	s.unsure = s.unsure || !finished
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
	s := newSearch(f, Goal{Guard: bdd.True}, false)
	kube, _, rest := s.bestVersions(s.guard)
	if rest == bdd.False {
		kube = f.Space.Defaults.Kube
	}
	return f.AnyInputOn(f.Space.Kubes[kube], h)
}

// AnyInputOn does the same for a fault that stops Helm before it runs any template on one version.
func (f *Finder) AnyInputOn(k kube.Version, h kube.Helm) *Witness {
	defaults := f.Space.NewAssignment(slices.Index(f.Space.Kubes, k), max(slices.Index(f.Space.Helms, h), 0))
	return &Witness{Assignment: defaults, Replay: &run.Replay{Input: run.Input{Kube: k, Helm: h, APIVersions: f.Given.APIVersions}}}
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

	// thorough is set for a second attempt, after the first has failed at a refusal or at a schema.
	thorough  bool
	avoided   []*eval.Fault
	metSchema bool
}

func newSearch(f *Finder, goal Goal, thorough bool) *search {
	s := &search{Finder: f, Space: f.Space, goal: goal, thorough: thorough, demanded: slices.Clone(goal.Seeds), roundsLeft: budget.Rounds}
	if goal.Blocked == nil {
		s.goal.Blocked = func(*eval.Fault) {}
	}
	s.guard, s.prices = s.And(goal.Guard, f.Searched), s.pricesFor(goal.Keep)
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
		found, stop := s.confirm(s.pared(assignment))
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
	// Inputs that the chart turns down do not count, wherever it does so, unless it cannot get that far.
	return fault.Order < order || fault.Class == funcs.Refusal && !s.goal.Stops
}

func (s *search) tolerates(fault *eval.Fault) bool {
	return fault.FromDependency && s.despiteDependencies || s.goal.Despite != nil && s.goal.Despite(fault) ||
		fault.Class == funcs.Refusal && s.leavesUnmet(fault)
}

// avoidObstacles rules out a fault that is in the way in an assignment, and reports whether there was one.
// Taking them on one at a time keeps the guard small: most faults never are in the way.
func (s *search) avoidObstacles(assignment *value.Assignment) bool {
	obstacle := s.obstacleIn(assignment)
	if obstacle != nil {
		s.avoid(obstacle)
	}
	return obstacle != nil
}

func (s *search) obstacleIn(assignment *value.Assignment) *eval.Fault {
	order := 0
	if s.goal.Place != nil {
		order = s.goal.Place.Order
	}
	inTheWay := func(fault *eval.Fault) bool {
		if !s.matters(fault, order) || assignment.Keeps(&fault.Refutation, fault.Guard) || s.tolerates(fault) || s.isGoalItself(fault) {
			return false
		}
		holds, _ := assignment.Holds(fault.Guard)
		return holds
	}
	s.Count(len(s.Facts.Faults))
	i := slices.IndexFunc(s.obstacles, inTheWay)
	if i < 0 {
		if i = slices.IndexFunc(s.Facts.Faults, inTheWay); i < 0 {
			return nil
		}
		i, s.obstacles = len(s.obstacles), append(s.obstacles, s.Facts.Faults[i])
	}
	return s.obstacles[i]
}

// pared drops the settings that were made to get past an obstacle, and that later ones have made needless.
func (s *search) pared(assignment *value.Assignment) *value.Assignment {
	if s.roundsLeft >= budget.Rounds-1 && s.demands.settings == nil {
		return assignment
	}
	return assignment.Shrink(func(smaller *value.Assignment) bool {
		isLost := func(seed value.Setting) bool { return assignment.Changes(seed.Slot) && !smaller.Changes(seed.Slot) }
		mayReturn := func(fault *eval.Fault) bool {
			holds, known := smaller.Holds(fault.Guard)
			return holds || !known
		}
		holds, _ := smaller.Holds(s.goal.Guard)
		return holds && !slices.ContainsFunc(s.goal.Seeds, isLost) && !slices.ContainsFunc(s.avoided, mayReturn) &&
			len(named(smaller, bdd.True).Settings) == len(smaller.Settings) && s.obstacleIn(smaller) == nil && s.brokenIn(smaller) == nil
	})
}

func (s *search) avoid(fault *eval.Fault) {
	s.goal.Blocked(fault)
	s.avoided = append(s.avoided, fault)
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
