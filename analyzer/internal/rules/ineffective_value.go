package rules

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/written"
)

var _ = register(&Rule{
	Name:     "ineffective-value",
	Summary:  "A key of a configuration has no effect with the other values as they are.",
	Severity: "note",
	Text: `The chart reads it only behind a switch that is off, and the finding names that. It must be so on every cluster that is checked,
at an install and at an upgrade. A value that is empty or false, or that repeats the default, is left alone.`,
	Example: Example{
		Values:   "ingress:\n  enabled: false\n  host: example.com\n",
		Given:    "ingress:\n  host: shop.example.com\n",
		Template: "{{- if .Values.ingress.enabled }}\nhost: {{ .Values.ingress.host }}\n{{- end }}\n",
	},
	isLate: true,
	check: func(p *Pass) (findings []Finding) {
		for _, c := range p.configurations() {
			if c.isUsers {
				findings = oncePerKey(c.ineffectiveKeys())
			}
		}
		return findings
	},
})

func (c configuration) ineffectiveKeys() (findings []Finding) {
	reads := map[string][]*eval.Observation{} // by path, so that a global is one in all charts
	for _, o := range c.Facts.Observations {
		if o.What == funcs.WatchedValueIsRead {
			key := written.Dotted(o.Slot.UserPath())
			reads[key] = append(reads[key], o)
		}
	}
	var idle [][]string
	c.each(func(slot *value.Slot, v any) bool {
		all := reads[written.Dotted(slot.Path())]
		if all == nil || slices.ContainsFunc(all, c.mayHappenAsGiven) || slot.Key == "global" || slot.Parent == c.Finder.Values && c.isForSubchart(slot.Key) {
			return !c.usage().IsUsedWhole(slot)
		}
		if value.IsTrue(v) && !c.repeatsDefault(slot.Path()) && !c.origin(slot.Path()).HoldsAnchor {
			idle = append(idle, slot.Path())
		}
		return false
	})
	if c.usage().IsUsedWhole(c.Finder.Values) {
		return nil
	}
	for _, path := range c.dispensable(idle) {
		read, needs := c.cheapestRead(path, reads[written.Dotted(path)])
		f := c.report(path, Note, written.Dotted(path)+" has no effect with the other values as they are", "remove it")
		if needs != "" {
			f.Message, f.Help = f.Message+": it needs "+needs, "set that too, or remove it"
		}
		f.Relate(read.Visible().Span(), "it is read here")
		findings = append(findings, f)
	}
	return findings
}

// mayHappenAsGiven reports whether some cluster lets an observation happen while every known value stays as it is.
func (c configuration) mayHappenAsGiven(o *eval.Observation) bool {
	isFree := func(slot *value.Slot) bool {
		return slot.Role != value.ValuesKey && slot.Role != value.Metadata || slot.Role == value.ValuesKey && c.Finder.Given.Sources.HoldsUnknown(slot.Path()...)
	}
	var asGiven func(v bdd.Var) (truth, known bool)
	asGiven = func(v bdd.Var) (truth, known bool) {
		atom := c.AtomOf(v)
		if atom == nil {
			return false, false
		}
		if g, defined := atom.Definition(); defined {
			return c.Decide(g, asGiven)
		}
		if slots, _ := c.Influences(atom.Subject); slices.ContainsFunc(slots, isFree) || c.TraitsOf(atom.Subject)&value.Lookup != 0 {
			return false, false
		}
		return c.Defaults.Atom(v)
	}
	return c.Overlap(c.Restrict(o.Guard, asGiven), c.Finder.Searched)
}

// cheapestRead returns the read that takes the fewest settings, and those in words. One with which the key shows in the output comes first.
func (c configuration) cheapestRead(path []string, reads []*eval.Observation) (best *eval.Observation, needs string) {
	type way struct {
		read  *eval.Observation
		input run.Input
		words []string
	}
	var ways []way
	for _, o := range reads[:min(len(reads), budget.FaultsPerPlace)] {
		c.Try(budget.Search, budget.Goal, func() {
			if a := c.sketcher().Sketch(o.Guard); a != nil {
				w := way{read: o, input: c.Finder.InputOf(a)}
				for _, flag := range witness.Flags(w.input.Changes) {
					w.words = append(w.words, settingInWords(flag))
				}
				if w.words != nil && !slices.ContainsFunc(ways, func(other way) bool { return slices.Equal(other.words, w.words) }) {
					ways = append(ways, w)
				}
			}
		})
	}
	if ways == nil {
		return reads[0], ""
	}
	slices.SortStableFunc(ways, func(a, b way) int { return len(a.words) - len(b.words) })
	i := 0
	if len(ways) > 1 {
		i = max(0, slices.IndexFunc(ways[:min(len(ways), budget.TrialsPerPlace)], func(w way) bool {
			without := w.input
			without.Given = chart.Without(c.Finder.Given.Values, path)
			return !run.PrintsAlike(c.Finder.Replay(w.input), c.Finder.Replay(without))
		}))
	}
	return ways[i].read, strings.Join(ways[i].words, " and ")
}

// settingInWords leaves out a value that was made up.
func settingInWords(flag witness.Flag) string {
	switch {
	case flag.Value == "":
		return flag.Path + " to be empty"
	case flag.Name == "--set-json", strings.Contains(flag.Value, value.SampleText):
		return "another " + strings.TrimSuffix(flag.Path, "."+value.SampleText)
	}
	return flag.String()
}
