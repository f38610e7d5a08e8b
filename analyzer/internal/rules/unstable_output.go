package rules

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/source"
)

var _ = register(&Rule{
	Name:     "unstable-output",
	Summary:  "Randomness, time or key order reaches a manifest, so every apply is a change.",
	Severity: "warning; note for a pod annotation that exists to force a restart, and for a salted hash",
	Text: `Each upgrade then replaces the value, and Terraform and Argo CD see a difference on every run.
A value that ` + "`lookup`" + ` keeps is fine, and so is anything in a hook or in NOTES.txt.
But a helper that makes up a password or a certificate disagrees with itself if two files include it, and a Secret keeps nothing
that it looks up under another key than it writes.
For ` + "`keys` and `values`" + `, the chart is run with two orders, and reported only if its manifests differ.`,
	Example: Example{
		Values:   "zones: {a: 1, b: 2}\n",
		Template: "zones: {{ keys .Values.zones | join \",\" }}\n",
		Mended:   "zones: {{ keys .Values.zones | sortAlpha | join \",\" }}\n",
	},
	check: func(p *Pass) []Finding {
		if p.Program.TakesData() {
			return nil
		}
		draws := p.checkDraws()
		volatiles := slices.DeleteFunc(p.checkVolatiles(), func(f Finding) bool {
			return slices.ContainsFunc(draws, func(draw Finding) bool { return draw.At == f.At })
		})
		return slices.Concat(draws, volatiles, p.checkLookups(), p.checkKeyOrders())
	},
})

func (p *Pass) checkVolatiles() (findings []Finding) {
	reported := map[source.Site]bool{}
	for _, output := range p.Facts.Outputs {
		var sources []value.Alt
		if !output.Entry.IsNotes() {
			p.Try(budget.Tracing, budget.Volatiles, func() { sources = p.Volatiles(output.Text) })
		}
		certificate := -1 // a CA and what it signs are one cause
		for _, volatile := range sources {
			t := volatile.Value.(*value.Term)
			if reported[t.At] || !p.isEditable(t.At.File) || p.isKeptByLookup(volatile.Guard) {
				continue
			}
			isCertificate := strings.HasPrefix(t.Op.Name, "gen")
			twin := slices.IndexFunc(findings, func(f Finding) bool { return onOneLine(f.At, t.At.Span()) })
			if isCertificate && certificate >= 0 {
				twin = certificate
			}
			if twin >= 0 {
				reported[t.At] = true
				findings[twin].Relate(t.At.Span(), "this is new each time too")
			} else if w := p.confirmVolatile(output, volatile.Guard, t.At); w != nil {
				if reported[t.At] = true; isCertificate {
					certificate = len(findings)
				}
				findings = append(findings, p.describeVolatile(t, w, output.Entry))
			}
		}
	}
	return findings
}

// isKeptByLookup reports whether, for all values, some objects in the cluster keep a guard from holding.
func (p *Pass) isKeptByLookup(g bdd.Guard) bool {
	return p.GuardTraits(g)&value.Lookup != 0 && bdd.False == p.ForAll(g, func(v bdd.Var) bool {
		return p.AtomOf(v) != nil && p.TraitsOf(p.AtomOf(v).Subject)&value.Lookup != 0
	})
}

func (p *Pass) confirmVolatile(output eval.Output, g bdd.Guard, at source.Site) *witness.Witness {
	const marker = "\x00"
	return p.findDespiteFailures(witness.Goal{Guard: p.And(output.Guard, g), Output: output.Entry, Shown: func(r *run.Replay) (int, bool) {
		return 0, slices.ContainsFunc(lasting(r, output.Entry, func(v value.Value) string {
			if slices.ContainsFunc(r.Space.Volatiles(v), func(a value.Alt) bool { return a.Guard == bdd.True && a.Value.(*value.Term).At == at }) {
				return marker
			}
			return ""
		}), func(document string) bool { return strings.Contains(document, marker) })
	}})
}

// lasting returns the documents that a file leaves in the cluster.
func lasting(r *run.Replay, entry *eval.Definition, filler func(value.Value) string) []string {
	if text := r.Output(entry); text != nil {
		return manifest.Lasting(text, filler)
	}
	return nil
}

func (p *Pass) describeVolatile(t *value.Term, w *witness.Witness, entry *eval.Definition) Finding {
	f := Finding{
		Severity: Warning, At: t.At.Span(), Witness: w, Emitter: entry,
		Message: t.Op.Name + " gives a new value on each render, so every upgrade changes the cluster",
		Help:    "keep the value that is there with lookup, or have the user supply it",
	}
	if p.Objects().HasKeyOn(f.At, "template", "metadata", "annotations") {
		f.Severity, f.Help = Note, "annotate a checksum of the configuration, to restart only when that changes"
		f.Message = t.Op.Name + " in a pod annotation restarts the pods on every upgrade"
	}
	if slices.Contains([]string{"bcrypt", "htpasswd", "encryptAES"}, t.Op.Name) {
		f.Severity, f.Message = Note, t.Op.Name+" takes a new salt on each render, so every upgrade shows a change that means nothing"
	}
	return f
}

func (p *Pass) checkKeyOrders() (findings []Finding) {
	for _, group := range p.observations(funcs.KeyOrderIsRandom) {
		if action := group.at.Action().Text(); strings.Contains(action, "sortAlpha") || group.at.Node.Type() != parse.NodeCommand {
			continue // saves two runs for the usual case
		}
		for _, o := range group.all[:min(len(group.all), budget.OrdersPerPlace)] {
			if w := p.confirmOrder(o); w != nil {
				f := Finding{
					Severity: Warning, At: group.at.Span(), Witness: w, Emitter: o.Entry, Help: "pipe it through sortAlpha, or range over the map itself",
					Message: o.Detail + " gives another order on each render, and that reaches a manifest",
				}
				f.relateCalls(o.Place)
				f.proposeSorting(group.at)
				findings = append(findings, f)
				break
			}
		}
	}
	return findings
}

func (p *Pass) confirmOrder(o *eval.Observation) *witness.Witness {
	if o.Entry.IsNotes() {
		return nil
	}
	blank := func(value.Value) string { return "" }
	return p.Finder.Find(witness.Goal{Guard: o.Guard, Output: o.Entry, Shown: func(r *run.Replay) (int, bool) {
		input := r.Input
		input.Reversed = o.At
		other := p.Finder.Replay(input)
		return 0, other != nil && !slices.Equal(lasting(r, o.Entry, blank), lasting(other, o.Entry, blank))
	}})
}
