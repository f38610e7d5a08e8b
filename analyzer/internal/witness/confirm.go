package witness

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/inputs"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// confirm replays an assignment, if it can with values that a person would write. If that fails because Helm stops elsewhere, it says where.
func (s *search) confirm(assignment *value.Assignment) (found *Witness, stop *eval.Fault) {
	in := s.InputOf(assignment)
	found = s.confirmNatural(assignment, in)
	if found == nil {
		in.Skip = s.bystanders(assignment)
		if found, stop = s.confirmInput(in); found == nil {
			return nil, stop
		}
	}
	if found.Assignment = assignment; s.demands.violations != nil {
		found.Breaks = s.ViolationsIn(found.Replay)
	}
	if offline, differs := found.Replay.Nearest(); differs {
		found.NeedsCluster = true
		if again := s.Replay(offline); again != nil {
			shown, stop, _ := s.judge(again)
			found.NeedsCluster = !shown || stop != nil
		}
	}
	return found, nil
}

// confirmNatural tries the chart's own examples in place of what is made up, and then what the names suggest.
func (s *search) confirmNatural(assignment *value.Assignment, in run.Input) *Witness {
	if s.Values == nil {
		return nil
	}
	for _, examples := range []inputs.Examples{s.Examples, {}} {
		rewriter, natural := inputs.Rewriter{Examples: examples, Assignment: assignment, Typed: s.goal.Typed}, in
		if natural.Changes, _ = rewriter.Rewrite(s.Values, in.Changes).(map[string]any); rewriter.Rewritten == nil {
			continue
		}
		natural.Skip = s.bystanders(touching(assignment, rewriter.Rewritten))
		if found, _ := s.confirmInput(natural); found != nil && len(s.ViolationsIn(found.Replay)) <= len(s.demands.violations) {
			return found
		}
	}
	return nil
}

// touching returns an assignment that also counts all that lies in some slots as changed.
func touching(assignment *value.Assignment, slots []*value.Slot) *value.Assignment {
	settings := slices.Clone(assignment.Settings)
	for len(slots) > 0 {
		settings, slots = append(settings, value.Setting{Slot: slots[0]}), append(slots[1:], slots[0].Children()...)
	}
	return assignment.Having(settings)
}

func (s *search) confirmInput(in run.Input) (found *Witness, stop *eval.Fault) {
	replay := s.Replay(in)
	if replay == nil {
		return nil, nil
	}
	s.Count(replay.Space.Spent() + budget.StepsPerFile*len(in.Skip)) // for looking through it, even if it was made before
	shown, stop, masked := s.judge(replay)
	if !shown || stop != nil {
		return nil, stop
	}
	return &Witness{Replay: replay, MaskedBy: masked}, nil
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
		runs := !output.FaultsComplete || output.Entry == wanted || slices.Contains(s.goal.Others, output.Entry) || runsLater && !assignment.RulesOut(output.Writes) ||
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
