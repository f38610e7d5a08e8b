package rules

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/inputs"
	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/trial"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/source"
)

var _ = register(&Rule{
	Name:     "mangled-value",
	Summary:  "Go's own printing reaches the output, or template code does for want of braces.",
	Severity: "warning",
	Text: `A number from a values file is a float, so from a million on it prints as ` + "`1e+06`, and `%d`" + ` does not take it. A map prints as ` + "`map[a:b]`" + `,
a list of two as ` + "`[a b]`" + `, which YAML reads as one item, and nil as ` + "`<nil>`" + `. Text right behind a block is glued to its last value.
The values tried are the default, the chart's example, and one or two elements for a map or a list.
Where the result has the wrong type for its field, it is reported as ` + "`invalid-field`" + `.`,
	Example: Example{
		Values:   "maxBytes: 1048576\n",
		Template: "flag: --max={{ .Values.maxBytes }}\n",
		Mended:   "flag: --max={{ .Values.maxBytes | int64 }}\n",
	},
	isLate: true,
	check: func(p *Pass) []Finding {
		return append(slices.DeleteFunc(slices.Clone(p.mangled()), isMistyped), p.codeAsText()...)
	},
})

// isMistyped reports whether a mangled value is also of the wrong type for its field.
func isMistyped(f Finding) bool { return f.API != nil }

// A mangling is one way in which Go prints what was not meant.
type mangling struct {
	pattern    *regexp.Regexp
	help, pipe string
}

var (
	badVerb     = mangling{regexp.MustCompile(`%!\w?\([^)]*\)`), "give printf the verb %v, or convert the value first", ""}
	printedMap  = mangling{regexp.MustCompile(`\bmap\[[\w./-]+:.*\]|\bmap\[\]`), "print it with toYaml or toJson", "toJson"}
	printedList = mangling{regexp.MustCompile(`(?m)^"?\[\S+ .*\]"?$`), "print it with toYaml or toJson, or join its items", "toJson"}
	exponent    = mangling{regexp.MustCompile(`\b\d(\.\d+)?e\+\d\d\b`), "pipe it through int64", "int64"}
	printedNil  = mangling{regexp.MustCompile(`<nil>`), "give it a default", ""}
)

// manglingOf returns the way in which a plain value has come out as a text, or nil if that is as meant.
func manglingOf(v any, text string) *mangling {
	candidates := map[value.Kind][]*mangling{
		value.Map: {&printedMap}, value.Slice: {&printedMap, &printedList}, value.Float: {&exponent}, value.Nil: {&printedNil},
	}[value.KindOf(v)]
	for _, m := range append([]*mangling{&badVerb}, candidates...) {
		if m.pattern.MatchString(text) && (m != &badVerb || !strings.Contains(value.Print(v), "%!")) {
			return m
		}
	}
	return nil
}

// mayMangle is a quick test on the defaults and the examples.
func (p *Pass) mayMangle(c value.Conversion) bool {
	if text, isText := c.Of.(string); isText {
		return c.By == nil && c.At.Node.Type() != parse.NodeText && len(text) < budget.Word && strings.Contains(text, "%!") && badVerb.pattern.MatchString(text)
	}
	slot, kinds := value.SlotOf(c.Of), p.Kinds(c.Of)
	switch {
	case kinds&^(value.String|value.Bool) == 0 && (c.By == nil || len(c.By.Args) < 2):
		return false
	case slot != nil && slot.Role == value.ValuesKey && !value.IsTrue(slot.Default):
		return p.seedsToMangle(slot) != nil || c.By != nil && slot.Default == nil && value.IsTrue(slot.Parent.Default) && !slot.Foreign && !p.Finder.Examples.IsMeantToBeSupplied(slot)
	case slot != nil && kinds == value.Slice:
		return true
	}
	preset, err := p.Defaults.Eval(c.Of)
	return err == nil && value.KindOf(preset) != value.Other && manglingOf(preset, c.Text(p.Defaults)) != nil
}

// seedsToMangle returns what a user would give an empty slot, if that is a collection or a large number.
func (p *Pass) seedsToMangle(slot *value.Slot) []value.Setting {
	example := slot.Shows()
	size, _ := value.AsNumber(example)
	switch kind := slot.Kinds &^ value.Nil; {
	case !inputs.MayChange(slot), slot.Wants&value.String != 0:
	case size >= 1e6 && slot.Kinds&value.Float != 0, slot.Untyped() && value.KindOf(example) == value.Map:
		return []value.Setting{{Slot: slot, Value: example}}
	case example != nil && value.KindOf(example) != kind:
	case example == nil && slot.Invented, kind == value.Map && !isKnownMap(slot):
	case kind == value.Map, kind == value.Slice:
		return p.sketcher().Samples(slot)[:min(1, len(p.sketcher().Samples(slot)))]
	}
	return nil
}

// isKnownMap reports whether users would give a slot a map. An empty one for its default often just stands for "none".
func isKnownMap(slot *value.Slot) bool {
	isMap := func(v any) bool { return value.KindOf(v) == value.Map && value.IsTrue(v) }
	return isMap(slot.Default) || isMap(slot.Shows()) || inputs.IsNamedLikeMap(slot)
}

// stripsBrackets matches a script that takes Go's printing of a list apart on purpose.
var stripsBrackets = regexp.MustCompile(`\| *(tr|cut|sed) [^|]*\[`)

func (p *Pass) findMangled() (findings []Finding) {
	if p.Program.TakesData() || p.Survey.Unparsable() != nil {
		return nil
	}
	finder, tried := value.ConversionFinder{Space: p.Space, Wants: p.mayMangle}, map[source.Span]int{}
	for _, file := range p.Objects() {
		var conversions []value.Conversion
		p.Try(budget.Tracing, budget.Volatiles, func() { conversions = finder.In(file.Text) })
		for _, c := range conversions {
			if !p.isEditable(c.At.File) {
				c.At = c.Outer
			}
			at := c.At.Action()
			if !p.isEditable(at.File) || tried[at] >= budget.TrialsPerPlace || p.hasFlawAt(at) || stripsBrackets.MatchString(at.File.Line(at.Line()).Text()) {
				continue
			}
			tried[at]++
			if f, ok := p.confirmMangled(file, c); ok {
				findings, tried[at] = append(findings, f), budget.TrialsPerPlace
			}
		}
		findings = append(findings, p.gluedBlocks(file)...)
	}
	return findings
}

func (p *Pass) hasFlawAt(at source.Span) bool {
	return slices.ContainsFunc(p.flaws(), func(flaw *trial.Flaw) bool { return onOneLine(flaw.At, at) })
}

// withElements returns an assignment in which an empty slot is filled as a user would, and a list has two items.
func (p *Pass) withElements(a *value.Assignment, slot *value.Slot) *value.Assignment {
	if slot == nil || slot.Role != value.ValuesKey || !inputs.MayChange(slot) {
		return a
	}
	if !value.IsTrue(slot.Default) {
		for _, seed := range p.seedsToMangle(slot) {
			if seed.Slot == slot || !value.IsTrue(a.ValueOf(slot)) {
				a = a.With(seed)
			}
		}
	}
	if second, ok := p.sketcher().SecondEntry(a, slot); ok && value.KindOf(a.ValueOf(slot)) == value.Slice {
		return a.With(second)
	}
	return a
}

func (p *Pass) confirmMangled(file *objects.File, c value.Conversion) (_ Finding, ok bool) {
	g, slot := p.And(file.Guard, c.Guard), value.SlotOf(c.Of)
	var a *value.Assignment
	if p.Try(budget.Search, budget.Goal, func() { a = p.sketcher().Sketch(g) }); a == nil {
		return Finding{}, false
	}
	a = p.withElements(a, slot)
	printed, _ := a.Eval(c.Of)
	m := manglingOf(printed, c.Text(a))
	if _, isText := c.Of.(string); isText {
		m = &badVerb
	}
	if holds, _ := a.Holds(g); m == nil || !holds || slot != nil && value.KindOf(printed) == value.Map && !isKnownMap(slot) {
		return Finding{}, false
	}
	shownIn := func(r *run.Replay) string {
		text := manifest.PrintedBy(r.Output(file.Entry), c.Outer)
		// YAML reads a number back, unless it stands in a string.
		if m == &exponent && !slices.ContainsFunc(manifest.Strings(r.Output(file.Entry)), func(s string) bool { return strings.Contains(s, m.pattern.FindString(text)) }) {
			return ""
		}
		return m.pattern.FindString(strings.TrimSpace(text))
	}
	w := p.findDespiteFailures(witness.Goal{Guard: g, Seeds: a.Settings, Typed: p.Operands(c.Of), Output: file.Entry, Shown: func(r *run.Replay) (int, bool) { return 0, shownIn(r) != "" }})
	if w == nil {
		return Finding{}, false
	}
	shown, what := shownIn(w.Replay), "`"+code(c.At.Action())+"`"
	if slot != nil {
		what = slot.String()
	}
	f := Finding{Severity: Warning, At: c.At.Action(), Witness: w, Emitter: file.Entry, Message: fmt.Sprintf("%s comes out as %s", what, shortened(shown)), Help: m.help}
	if f.Relate(c.Outer.Action(), viaCall); c.By == nil && slot != nil && m.pipe != "" {
		if f.proposePipe(c.At, m.pipe); m == &exponent && f.Fixes != nil {
			f.Fixes[0].Unsafe = !p.holdsOnlyIntegers(slot, printed)
		}
	}
	p.noteWrongType(&f, func(text string) bool { return m != &exponent && strings.Contains(text, strings.Trim(shown, `["]`)) })
	return f, true
}

var sizeWithUnit = regexp.MustCompile(`(?i)\b\d+ ?([kmgt]i?b?|m?s|h|d)\b|\d%|\bunits?\b`)

// holdsOnlyIntegers reports whether nothing suggests that users give a slot a fraction or a text, which int64 would cut short or turn into 0.
func (p *Pass) holdsOnlyIntegers(slot *value.Slot, printed any) bool {
	isOther := func(v any) bool {
		n, isNumber := value.AsNumber(v)
		return !isNumber || n != math.Trunc(n)
	}
	return slices.Equal(slot.Schema.Types(), []string{"integer"}) || !slices.Contains(slot.Schema.Types(), "string") &&
		!slices.ContainsFunc(append([]any{printed}, p.Finder.Examples.Of(slot)...), isOther) && !sizeWithUnit.MatchString(p.Finder.Examples.Comments(slot))
}

// noteWrongType makes an error of a finding if its witness gives some field a text of the wrong type that passes a test.
func (p *Pass) noteWrongType(f *Finding, isMangled func(text string) bool) {
	r := f.Witness.Replay
	for _, d := range manifest.Defects(r.Output(f.Emitter), manifest.Cluster{Oldest: r.Kube.Minor, Current: r.Kube.Minor, Catalog: p.catalog()}) {
		if d.Class == manifest.BadField && d.Field.Fault == schema.WrongType && isMangled(d.Field.Value.Value) {
			if _, origin := p.catalog().Of(d.Type); origin != schema.Bundled {
				f.Severity = Error
			}
			f.API, f.Message = &d.Type, fmt.Sprintf("%s, but %s of %s must be %s", f.Message, d.Field.Path, d.Type.Kind, d.Field.Want)
			return
		}
	}
}
