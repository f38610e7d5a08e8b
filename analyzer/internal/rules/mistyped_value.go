package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/written"
)

var _ = register(&Rule{
	Name:     "mistyped-value",
	Summary:  "The type of a value in a configuration changes its meaning.",
	Severity: "warning",
	Text: "The text `\"false\"` is true where the chart tests it. Without quotes, the tag `1.30` is 1.3, `0123` is 83 and `no` is false." + `
A list stands for a map, or a map for a list, where the chart does not ask which it has got.
What the chart expects is taken from its default, so a key that has none is mostly left alone.`,
	Example: Example{
		Values:   "debug: false\n",
		Given:    "debug: \"false\"\n",
		Template: "{{- if .Values.debug }}\nlevel: debug\n{{- end }}\n",
	},
	isLate: true,
	causes: failsThere,
	check: func(p *Pass) (findings []Finding) {
		for _, c := range p.configurations() {
			c.each(func(slot *value.Slot, v any) bool {
				if f, mistyped := c.judgeType(slot, v); mistyped && !c.repeatsDefault(slot.Path()) {
					findings = append(findings, f)
				}
				return true
			})
		}
		return oncePerKey(findings)
	},
})

var (
	meansNo = regexp.MustCompile(`^(?i:false|no|off)$`)
	// YAML reads these as numbers that print otherwise.
	looksLikeText = regexp.MustCompile(`^(0\d+|\d+e\d+|0x\w+)$`)
	looksLikeTag  = regexp.MustCompile(`^\d+\.\d*0$`)
)

func (c configuration) judgeType(slot *value.Slot, v any) (f Finding, mistyped bool) {
	path := slot.Path()
	origin, name, preset := c.origin(path), written.Dotted(path), c.expected(path)
	typed := ""
	if origin.Node != nil {
		typed = origin.Node.Value
	}
	text, wantsText := preset.(string)
	warn := func(message, help, replacement string) (Finding, bool) {
		f := c.report(path, Warning, message, help)
		if f.Relate(slot.ReadAt.Span(), "it is read here"); replacement != "" && origin.Argument == "" && strings.Trim(origin.Value.Text(), `"'`) == typed {
			f.proposeUnsafe("Write "+replacement, Edit{origin.Value, replacement})
		}
		return f, true
	}
	switch v := v.(type) {
	case string:
		if meansNo.MatchString(v) && slot.Tested && !wantsText && len(slot.Literals) == 0 && c.matters(func(in *run.Input) { in.Changes = chart.Nest(path, false) }) {
			return warn(fmt.Sprintf("%s is the text %q, which the chart's test takes for true", name, v), "write false, without quotes", "false")
		}
	case bool:
		if wantsText && typed != "" && !strings.EqualFold(typed, strconv.FormatBool(v)) && !meansNo.MatchString(text) && text != "true" && c.usage().IsUsedWhole(slot) {
			return warn(fmt.Sprintf("YAML reads %s as %v, but %s is a text", typed, v, name), "put it in quotes", strconv.Quote(typed))
		}
	case float64:
		isTag := hasWord(slot.Key, "tag") || hasWord(slot.Key, "version")
		if (wantsText || isTag) && looksLikeText.MatchString(typed) && !hasWord(slot.Key, "mode") || isTag && looksLikeTag.MatchString(typed) {
			if origin.IsSecret { // neither spelling may show
				return warn(fmt.Sprintf("YAML reads %s as a number, but it is a text", name), "put it in quotes", "")
			}
			return warn(fmt.Sprintf("YAML reads %s as the number %v, but %s is a text", typed, v, name), "put it in quotes", strconv.Quote(typed))
		}
	case []any, map[string]any:
		if kind := value.KindOf(preset); value.IsTrue(v) && kind|value.KindOf(v) == value.Map|value.Slice && c.insistsOn(slot, preset) {
			return warn(fmt.Sprintf("%s is %s, but the chart expects %s", name, kindInWords[value.KindOf(v)], kindInWords[kind]), "write it as the chart's values.yaml does", "")
		}
	}
	return Finding{}, false
}

var kindInWords = map[value.Kind]string{value.Map: "a map", value.Slice: "a list"}

// expected returns the default that a key has without the configuration.
func (c configuration) expected(path []string) (preset any) {
	if !c.isUsers {
		preset, _ = c.root().Subchart(path[0]).Preset(path[1:])
		return preset
	}
	preset, _ = c.root().Preset(path)
	return preset
}

// insistsOn reports whether a chart takes only the kind of collection that its default is. An empty one says little by itself.
func (c configuration) insistsOn(slot *value.Slot, preset any) bool {
	asksKind := slot.KindAsked || slices.ContainsFunc(c.Atoms(), func(atom *value.Atom) bool { return atom.Subject.Slot == slot && atom.Asks == value.IsOfKind })
	kind, example := value.KindOf(preset), value.KindOf(slot.Shows())
	return !asksKind && slot.Schema.Types() == nil && (value.IsTrue(preset) || example == kind || example == value.Nil && slot.Looped && kind == value.Map)
}
