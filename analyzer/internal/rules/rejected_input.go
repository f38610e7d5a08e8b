package rules

import (
	"fmt"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

var _ = register(&Rule{
	Name:     "rejected-input",
	Summary:  "fail, required, the schema or kubeVersion turns down the given values.",
	Severity: "error",
	Text: `It is reported with ` + "`--exact`" + `, and otherwise only if no other value could help. A chart that merely needs a value is fine.
The versions that count are those of a ` + "`--kube-version`" + ` that has a lower bound, or else the newest that the chart admits.
A refusal that rests on ` + "`lookup`" + ` or on a custom API is left alone, as the cluster may well have what it takes.`,
	Example: Example{
		Template: "{{- fail \"this chart has moved\" }}\n",
	},
	check: func(p *Pass) []Finding {
		if p.Program.TakesData() || p.Survey.Unparsable() != nil {
			return nil
		}
		return slices.Concat(p.rejectedClusters(), p.rejectedBySchemas(), p.refusals())
	},
})

// asked returns those of some versions that the user has asked about.
func (p *Pass) asked(among bdd.Guard) bdd.Guard {
	plain := p.And(among, p.WhereKube(func(k kube.Version) bool { return k.Suffix == "" }))
	if plain != bdd.False {
		among = plain
	}
	for i := len(p.Kubes) - 1; i >= 0 && !p.Range.HasLowerBound(); i-- {
		if p.Kube.Fix(among, i) != bdd.False {
			return p.Kube.Is(i)
		}
	}
	return among
}

func (p *Pass) rejectedClusters() []Finding {
	c, selected := p.root(), p.WhereKube(p.Range.Searched)
	refused := p.And(p.asked(selected), p.Finder.Searched.Not())
	// Otherwise kubeVersion just narrows what is checked.
	if refused == bdd.False || p.Finder.Searched != bdd.False && (!p.Finder.Given.Exact || !p.Range.HasLowerBound()) {
		return nil
	}
	f := Finding{Severity: Error, At: c.KubeVersionAt, Versions: p.VersionsIn(refused), Help: "name other versions with --kube-version, or widen kubeVersion"}
	for i, k := range p.Kubes {
		if p.Kube.Fix(refused, i) != bdd.False {
			f.Witness, f.OnlyOnInstall = p.Finder.AnyInputOn(k, p.Helms[len(p.Helms)-1]), k.Suffix != ""
		}
	}
	if f.Message = fmt.Sprintf("kubeVersion %q refuses %s", c.KubeVersion, f.Versions); p.Finder.Searched == bdd.False {
		f.Message += ", so no rendering was checked"
	}
	return []Finding{f}
}

func (p *Pass) rejectedBySchemas() (findings []Finding) {
	given := p.Finder.Given
	if !given.Exact && len(given.Values) == 0 {
		return nil
	}
	seen := map[*value.Slot]bool{}
	for _, h := range slices.Backward(p.Helms) {
		w := p.Finder.AnyInput(h)
		replay := p.Finder.Replay(w.Replay.Input)
		if replay == nil {
			continue
		}
		for _, v := range p.Finder.ViolationsIn(replay) {
			whole := v.Slot.Collection() // a list is given as one value
			_, isGiven := chart.At(given.Values, whole.Path()...)
			if seen[v.Slot] || !given.Exact && (!isGiven || v.Conditional) {
				continue
			}
			seen[v.Slot] = true
			f := Finding{Severity: Error, At: v.Chart.Schema.Line(1), Witness: w, Message: fmt.Sprintf("the schema refuses %s: %s", v.Slot, v.Reason())}
			if isGiven {
				f.cause = whole.Path()
			}
			if at := p.defaultAt(v.Slot); at.File != nil {
				f.At = at
				f.Relate(v.Chart.Schema.Line(1), "the schema")
			}
			findings = append(findings, f)
		}
	}
	return findings
}

func (p *Pass) refusals() (findings []Finding) {
	given, asked, blamer := p.Finder.Given, p.asked(p.Finder.Searched), p.newBlamer()
	isFree := func(v bdd.Var) bool {
		atom := p.AtomOf(v)
		return atom != nil && (!given.Exact || atom.Subject.Slot == nil || atom.Subject.Slot.Role != value.IsUpgrade)
	}
	for _, fault := range p.Facts.Faults {
		// The values of a third party's chart are held fixed here, but the user is free to set them.
		if fault.Class != funcs.Refusal || fault.Entry.Chart.ThirdParty && !given.Exact || !p.mayHoldByDefault(fault.Guard) {
			continue
		}
		always, at := p.ForAll(fault.Guard, isFree), blamer.locate(fault).Span()
		// With nothing given, a refusal of some versions is the chart's way to say which it supports.
		if !given.Exact && len(given.Values) == 0 && !p.Implies(p.Finder.Searched, always) || slices.ContainsFunc(findings, func(f Finding) bool { return f.At == at }) {
			continue
		}
		w := p.Finder.Find(witness.Goal{
			Guard: p.And(always, asked), Place: &fault.Place, Stops: true, Despite: func(*eval.Fault) bool { return true }, Shown: run.Shows(fault),
		})
		if w != nil && (w.MaskedBy == nil || w.MaskedBy.Class == funcs.Refusal || w.MaskedBy.Entry.Name != fault.Entry.Name) {
			findings = append(findings, p.describeRefusal(fault, always, at, w))
		}
	}
	return findings
}

// mayHoldByDefault is a quick test that the defaults meet a guard on some version.
func (p *Pass) mayHoldByDefault(g bdd.Guard) bool {
	truth, known := p.Decide(g, func(v bdd.Var) (truth, known bool) {
		if atom := p.AtomOf(v); atom == nil || atom.Subject.Slot != nil && atom.Subject.Slot.Role == value.IsUpgrade {
			return false, false
		}
		return p.Defaults.Atom(v)
	})
	return truth || !known
}

func (p *Pass) describeRefusal(fault *eval.Fault, where bdd.Guard, at source.Span, w *witness.Witness) Finding {
	f := Finding{Severity: Error, At: at, Witness: w, Versions: p.versionsOf(where), Message: "the chart refuses these values"}
	if !p.Implies(p.Finder.Searched, p.Helm.Exists(where)) {
		f.Message += " on " + f.Versions
	}
	f.Message += ": " + shortenedTo(w.Replay.Again(fault).Message, 300)
	f.Relate(fault.Visible().Span(), "Helm stops here")
	f.relateCalls(fault.Place)
	return f
}
