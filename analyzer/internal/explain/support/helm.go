package support

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/survey"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
)

// Tools are the oldest programs that can render a chart, with any values.
type Tools struct {
	Helm kube.Helm
	// Terraform is the oldest minor of the provider that works, or "" if none does.
	Terraform string
	// Because says what the Helm before that one lacks. It is nil if every Helm 3 works.
	Because *Bound
}

// A demand is something that older Helm lacks.
type demand struct {
	Bound
	lacks func(kube.Helm) bool
}

// OldestTools needs a finder whose space has every Helm release, and a survey made for the oldest.
func OldestTools(finder *witness.Finder, surveyed *survey.Survey) (tools Tools) {
	helms := finder.Space.Helms
	var demands []demand
	for _, n := range surveyed.TooNew {
		demands = append(demands, demand{Bound{n.At, n.What}, n.Lacks})
	}
	oldest := func() int {
		return slices.IndexFunc(helms, func(h kube.Helm) bool { return meetsAll(demands, h) })
	}
	for _, fault := range finder.Facts.Faults {
		if d, ok := demandOf(finder, fault, oldest()); ok {
			demands = append(demands, d)
		}
	}
	// A chart may test the Helm version itself, which only running it shows.
	for i := oldest(); i < len(helms)-1; i = oldest() {
		stop := refusalOn(finder, helms[i])
		if stop == nil || refusalOn(finder, kube.NewestHelm) != nil && refusalOn(finder, kube.NewestHelm).At == stop.At {
			break
		}
		demands = append(demands, demand{Bound{stop.Visible().Span(), "the chart refuses older Helm"}, notAfter(helms[i])})
	}
	i := oldest()
	tools.Helm = helms[i]
	for _, d := range demands {
		if i > 0 && tools.Because == nil && d.lacks(helms[i-1]) {
			tools.Because = &d.Bound
		}
	}
	tools.Terraform = kube.OldestTerraform(func(h kube.Helm) bool { return meetsAll(demands, h) })
	return tools
}

func meetsAll(demands []demand, h kube.Helm) bool {
	return !slices.ContainsFunc(demands, func(d demand) bool { return d.lacks(h) })
}

func notAfter(last kube.Helm) func(kube.Helm) bool {
	return func(h kube.Helm) bool { return !h.AtLeast(last.Major, last.Minor+1) }
}

func refusalOn(finder *witness.Finder, h kube.Helm) *eval.Fault {
	if replay := finder.Replay(finder.AnyInput(h).Replay.Input); replay != nil {
		if stop := replay.Stop(); stop != nil && stop.Class == funcs.Refusal {
			return stop
		}
	}
	return nil
}

// demandOf finds the newest Helm, from index oldest on, that has a fault which the same input does not give the newest of all.
func demandOf(finder *witness.Finder, fault *eval.Fault, oldest int) (demand, bool) {
	s := finder.Space
	if fault.Blameless || fault.Class == funcs.Refusal {
		return demand{}, false
	}
	today := s.Restrict(fault.Guard, func(v bdd.Var) (truth, known bool) {
		if s.Helm.Owns(v) {
			return s.Defaults.Atom(v)
		}
		return false, false
	})
	g := s.And(s.And(fault.Guard, today.Not()), s.Helm.Where(func(i int) bool { return i >= oldest }))
	w := finder.Find(witness.Goal{
		Guard: g, Keep: fault.Keep, Place: &fault.Place, Despite: func(f *eval.Fault) bool { return f.Class != funcs.Refusal },
		Shown: func(r *run.Replay) (int, bool) {
			if again := r.Again(fault); again != nil {
				return again.Order, true
			}
			return 0, false
		},
	})
	if w == nil {
		return demand{}, false
	}
	last, next := w.Replay.Helm, s.Helms[w.Assignment.Helm+1]
	d := demand{Bound{fault.Visible().Span(), "older Helm fails here: " + w.Replay.Again(fault).Message}, notAfter(last)}
	if next.Go > last.Go { // the language changed, and Terraform's providers are built with their own Go
		d.lacks = func(h kube.Helm) bool {
			return h.Go < next.Go && (h.Go <= last.Go || !h.AtLeast(next.Major, next.Minor))
		}
	}
	return d, true
}
