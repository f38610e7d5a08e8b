package rules

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/source"
)

// An observationGroup is the observations that would be reported at one node.
type observationGroup struct {
	at  source.Site
	all []*eval.Observation
}

// observations returns those of the kinds that can happen on a searched version.
func (p *Pass) observations(kinds ...funcs.ObservationKind) (groups []*observationGroup) {
	bySite := map[source.Site]*observationGroup{}
	for _, o := range p.Facts.Observations {
		if at := o.Visible(); slices.Contains(kinds, o.What) && p.Overlap(o.Guard, p.Finder.Searched) {
			if bySite[at] == nil {
				bySite[at] = &observationGroup{at: at}
				groups = append(groups, bySite[at])
			}
			bySite[at].all = append(bySite[at].all, o)
		}
	}
	return groups
}

func (p *Pass) whereEmits(entry *eval.Definition) bdd.Guard {
	g := bdd.False
	for _, file := range p.Objects() {
		for _, o := range file.Objects {
			if file.Entry == entry {
				g = p.Either(g, o.Guard)
			}
		}
	}
	return g
}

// confirmObservation returns a witness that has the seeds and leads to an observation, or nil.
func (p *Pass) confirmObservation(o *eval.Observation, seeds ...value.Setting) *witness.Witness {
	goal := witness.Goal{Guard: o.Guard, Seeds: seeds, Place: &o.Place, Shown: func(r *run.Replay) (int, bool) {
		for _, again := range r.Facts.Observations {
			if again.What == o.What && again.Guard == bdd.True && eval.SamePlace(again.Place, o.Place) {
				return again.Order, true
			}
		}
		// A fixed run cannot tell Minor from other text, nor a value from other maps, so there it is enough that the file is run.
		return 0, o.What != funcs.SuffixChangesAnswer && r.Output(o.Entry) != nil
	}}
	// A test often stands before the switch of its file, without which it shows nothing.
	emitting := goal
	if emitting.Guard = p.And(goal.Guard, p.whereEmits(o.Entry)); emitting.Guard != goal.Guard {
		if w := p.findDespiteFailures(emitting); w != nil {
			return w
		}
	}
	if w := p.findDespiteFailures(goal); w != nil {
		return w
	}
	// The misreading may be the very reason why the chart turns the cluster down.
	goal.Despite = func(fault *eval.Fault) bool { return fault.Class == funcs.Refusal }
	if w := p.Finder.Find(goal); w != nil && w.MaskedBy == nil {
		return w
	}
	return nil
}
