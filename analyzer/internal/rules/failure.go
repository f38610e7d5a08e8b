package rules

import (
	"slices"
	"sync"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/inputs"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/source"
)

// A failure is a confirmed fault that stops Helm. The rule for its class words it.
type failure struct {
	Finding
	fault    *eval.Fault // as found for all inputs
	replayed *eval.Fault // as met with the witness
	// stops lists the nodes at which Helm stops for this cause.
	stops []source.Site
	// needsSet is set if only a number from --set shows it.
	needsSet bool
	// hasNextGap is set if supplying the map that it lacks only leads to another that is missing.
	hasNextGap bool
	// unset is the key that the user was meant to supply, if that is the cause.
	unset *value.Slot
	// cause is set if only a misread version leads to it, which is then what gets reported.
	cause *eval.Observation
}

// A suspicion is the faults that would be reported at one node.
type suspicion struct {
	at     source.Site
	faults []*eval.Fault
	// examples has the seeds of each of those.
	examples [][]value.Setting
	// obstacles are the other faults that the searches for these have met.
	obstacles []*eval.Fault
}

func (p *Pass) suspicions() (all []*suspicion) {
	type key struct {
		at    source.Site
		class funcs.Class
	}
	byKey, blamer, refusesOldHelm := map[key]*suspicion{}, p.newBlamer(), sync.OnceValue(p.refusesOldHelm)
	for _, fault := range p.Facts.Faults {
		if isDefaultedTooLate(fault) {
			fault.Blameless, fault.Keep = false, []*value.Slot{fault.Subject}
		}
		fault, example := p.withExample(fault)
		if fault.Blameless || fault.Class == funcs.Refusal || !p.Overlap(fault.Guard, p.Finder.Searched) || fault.Legacy && (p.root() == nil || refusesOldHelm()) {
			continue
		}
		k := key{blamer.locate(fault), fault.Class}
		s := byKey[k]
		if s == nil {
			s = &suspicion{at: k.at}
			byKey[k], all = s, append(all, s)
		}
		if len(s.faults) < budget.FaultsPerPlace && !slices.ContainsFunc(s.faults, func(f *eval.Fault) bool { return f.Guard == fault.Guard && f.At == fault.At }) {
			s.faults, s.examples = append(s.faults, fault), append(s.examples, example)
		}
	}
	return all
}

// withExample returns a fault as the chart's, with the seed that shows it, if an example has the very kind that it takes.
func (p *Pass) withExample(fault *eval.Fault) (_ *eval.Fault, seeds []value.Setting) {
	slot := fault.Subject
	if slot == nil || !fault.Blameless && fault.Keep == nil || slot.Foreign || fault.Class == funcs.Refusal || fault.Class == funcs.Comparison {
		return fault, nil
	}
	for _, example := range p.Finder.Examples.ToTry(slot) {
		if kind := value.KindOf(example); kind&(slot.Wants|^slot.Kinds) == 0 && slot.Wants != 0 && p.Overlap(fault.Guard, p.Is(slot.Term(), kind)) {
			shown := *fault
			shown.Guard, shown.Blame = p.And(fault.Guard, p.Is(slot.Term(), kind)), funcs.Blame{Subject: slot}
			return &shown, []value.Setting{{Slot: slot, Value: example}}
		}
	}
	return fault, nil
}

// refusesOldHelm reports whether the chart itself turns down the Helm that rejects a comparison with nil.
func (p *Pass) refusesOldHelm() bool {
	refusals := func(h kube.Helm) (n int) {
		if replay := p.Finder.Replay(p.Finder.AnyInput(h).Replay.Input); replay != nil {
			for _, fault := range replay.Facts.Faults {
				if fault.Class == funcs.Refusal && fault.Guard == bdd.True {
					n++
				}
			}
		}
		return n
	}
	old := refusals(kube.LastStrictAboutNil)
	return old > 0 && old > refusals(kube.NewestHelm) // the first test spares most charts a replay
}

// findFailures confirms first the faults that Helm can be led to, and then those that always lie behind one of these, or before a refusal.
func (p *Pass) findFailures() (failures []*failure) {
	var hidden []*suspicion
	for _, s := range p.suspicions() {
		if continuesSeries(failures, s) {
			p.GiveUp(budget.Search)
		} else if f := p.confirmFailure(s, witness.Goal{}); f != nil {
			failures = merge(failures, f)
		} else {
			hidden = append(hidden, s)
		}
	}
	for _, s := range hidden {
		var f *failure
		if slices.ContainsFunc(s.obstacles, stopsOf(failures)) {
			f = p.confirmFailure(s, witness.Goal{Despite: stopsOf(failures)})
		}
		if f == nil && slices.ContainsFunc(s.obstacles, refusesAfter(s.faults[0])) {
			f = p.confirmFailure(s, witness.Goal{Despite: stopsOf(failures), Stops: true})
		}
		if f != nil {
			failures = merge(failures, f)
		}
	}
	return failures
}

func refusesAfter(failed *eval.Fault) func(*eval.Fault) bool {
	return func(fault *eval.Fault) bool { return fault.Class == funcs.Refusal && fault.Order > failed.Order }
}

func stopsOf(failures []*failure) func(*eval.Fault) bool {
	return func(fault *eval.Fault) bool {
		return fault.Class != funcs.Refusal && slices.ContainsFunc(failures, func(f *failure) bool {
			return !f.fault.Legacy && slices.Contains(f.stops, fault.At)
		})
	}
}

// findDespiteFailures prefers a witness that Helm renders, but settles for one that a reported failure stops.
func (p *Pass) findDespiteFailures(goal witness.Goal) *witness.Witness {
	var obstacles []*eval.Fault
	goal.Blocked = func(fault *eval.Fault) { obstacles = append(obstacles, fault) }
	w := p.Finder.Find(goal)
	if w == nil && obstacles != nil && slices.ContainsFunc(obstacles, stopsOf(p.failures())) {
		goal.Despite = stopsOf(p.failures())
		w = p.Finder.Find(goal)
	}
	return w
}

// confirmFailure takes from terms what may be in the way.
func (p *Pass) confirmFailure(s *suspicion, terms witness.Goal) *failure {
	start := p.Charged()
	for _, withSet := range []bool{false, true} {
		for i, fault := range s.faults {
			if p.Charged()-start > p.Finder.Allowance() {
				p.GiveUp(budget.Search)
				return nil
			}
			if withSet && !slices.ContainsFunc(fault.Operands, mayComeFromSet) {
				continue
			}
			f := &failure{fault: fault, needsSet: withSet, stops: []source.Site{fault.At}}
			seeds := s.examples[i]
			if lacking := fault.Subject; seeds == nil && lacking != nil && lacking.IsLeftOutByExample() && !lacking.Parent.Invented {
				seeds = inputs.SettingsOf(lacking.Parent, lacking.Parent.Shows())
			}
			w := p.Finder.Find(witness.Goal{
				Guard: fault.Guard, Seeds: seeds, Keep: fault.Keep, Typed: p.inputsOf(fault), WithSet: withSet, Place: &fault.Place, Stops: terms.Stops, Despite: terms.Despite,
				Blocked: func(obstacle *eval.Fault) { s.obstacles = append(s.obstacles, obstacle) },
				// Whether an opaque term has the wrong kind is a suspicion that nearly every read of one raises.
				Hasty: slices.ContainsFunc(fault.Operands, func(v value.Value) bool { return p.TraitsOf(v)&value.Opaque != 0 }),
				Unfit: func(a *value.Assignment) bool { return p.restsOnMadeUpKey(fault, a) },
				Shown: run.Shows(fault),
			})
			if w != nil {
				f.replayed = w.Replay.Again(fault)
				p.completeFailure(f, s.at, w)
				return f
			}
		}
	}
	return nil
}

func (p *Pass) inputsOf(fault *eval.Fault) (slots []*value.Slot) {
	for _, operand := range fault.Operands {
		slots = append(slots, p.Operands(operand)...)
	}
	return slots
}

func mayComeFromSet(operand value.Value) bool {
	slot := value.SlotOf(operand)
	return slot != nil && (inputs.IsTextSwitch(slot) || slot.Kinds&value.Int != 0 && (!slot.Untyped() || slot.Wants&value.Number != 0))
}

func (p *Pass) completeFailure(f *failure, at source.Site, w *witness.Witness) {
	fault := f.fault
	f.Finding = Finding{Severity: Error, At: at.Span(), Witness: w, Versions: p.versionsOf(fault.Guard), Message: f.replayed.Message}
	if p.root() == nil {
		f.Relate(fault.Visible().Span(), "the template stops here")
	} else {
		f.Relate(fault.Visible().Span(), "Helm stops here")
	}
	f.relateCalls(fault.Place)
	if i := slices.IndexFunc(w.Replay.Facts.Faults, refusesAfter(f.replayed)); i >= 0 {
		f.Relate(w.Replay.Facts.Faults[i].Visible().Span(), "this would refuse the input, but Helm does not get so far")
	}
	f.cause = p.misreadBehind(w, fault.Entry, fault.Outermost())
	if slot := fault.Subject; slot != nil && !value.IsTrue(w.Assignment.ValueOf(slot)) && p.Finder.Examples.IsMeantToBeSupplied(slot) {
		f.Severity, f.unset = p.severityOfUnset(slot, w), slot
	}
	if f.needsSet {
		f.Severity = Warning
	}
	if fault.Legacy {
		f.Severity, w.Replay = Note, new(*w.Replay)
		w.Replay.Helm = kube.LastStrictAboutNil
	}
}

// failuresOf returns the findings for one class of faults, worded by describe.
func (p *Pass) failuresOf(class funcs.Class, describe func(*Pass, *failure, *Finding)) (findings []Finding) {
	if p.Program.Go != nil {
		return p.typedFailures(class)
	}
	for _, f := range p.failures() {
		if f.fault.Class != class || f.cause != nil {
			continue
		}
		finding := f.Finding
		describe(p, f, &finding)
		finding.proposeRoot(f)
		if f.fault.At.File.Path == "" {
			finding.Message = "in the text given to tpl, " + finding.Message
		}
		if f.unset != nil {
			finding.Help = "say that it is needed with required, or give " + f.unset.String() + " a default"
		}
		findings = append(findings, finding)
	}
	return findings
}

// hasOutput is a goal's Shown if it is enough that Helm renders a file.
func hasOutput(entry *eval.Definition) func(*run.Replay) (int, bool) {
	return func(r *run.Replay) (int, bool) { return 0, r.Output(entry) != nil }
}
