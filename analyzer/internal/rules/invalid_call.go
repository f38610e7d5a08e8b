package rules

import (
	"fmt"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

var _ = register(&Rule{
	Name:     "invalid-call",
	Summary:  "Rendering fails in another way: the count or the type of arguments, a bad constraint, a range over a scalar.",
	Severity: "error; warning if the user left unset a key that they are meant to supply, or if only a number from --set triggers it",
	Text: `Every call is checked against the real function's signature, the piped argument included. Functions that reject some
content, such as ` + "`semverCompare` and `index`" + `, are reported only for the chart's own defaults: whoever supplies a string supplies a proper one.`,
	Example: Example{
		Values:   "port: 5432\n",
		Template: "port: {{ .Values.port | b64enc }}\n",
		Mended:   "port: {{ .Values.port | toString | b64enc }}\n",
	},
	check: func(p *Pass) []Finding { return p.failuresOf(funcs.InvalidCall, describeInvalidCall) },
})

func describeInvalidCall(_ *Pass, f *failure, out *Finding) {
	if describeLostRoot(f.fault, out) {
		return
	}
	message := strings.TrimPrefix(f.replayed.Message, "error calling ")
	out.Message = fmt.Sprintf("`%s` fails: %s", code(f.fault.At.Span()), message)
	if slot := f.fault.Subject; slot != nil && slot.Role == value.ValuesKey && !slot.Misplaced {
		held := f.Witness.Assignment.ValueOf(slot)
		state := strings.Replace(value.KindOf(held).String(), "nil", "not set", 1)
		if held != nil && !value.IsTrue(held) && value.KindOf(held)&(value.Bool|value.Number) == 0 {
			state = "empty"
		}
		out.Message = fmt.Sprintf("`%s` fails, as %s is %s: %s", code(f.fault.At.Span()), slot, state, message)
		if held == nil {
			out.Help = fmt.Sprintf("give %s a default, or test for it first", slot)
			out.suggestSibling(slot)
			return
		}
	}
	if comparesBareMinor(f.fault.At.Node) {
		out.Help = helpForBareMinor
		return
	}
	if slot := f.fault.Subject; slot != nil && slot.Kinds&(value.Map|value.Slice) != 0 && strings.Contains(message, "expected string") {
		out.Help = "pipe it through toYaml first"
		return
	}
	for _, remedy := range remedies {
		if strings.Contains(message, remedy.symptom) {
			out.Help = remedy.help
			return
		}
	}
}

var remedies = []struct{ symptom, help string }{
	{"wrong number of args", "check the arguments; a call inside another needs parentheses, and a piped value counts as the last argument"},
	{"non-function", "put the function first, and join the steps of a pipeline with |"},
	{"is not a method", "put the function first, and join the steps of a pipeline with |"},
	{"expected string", "convert it with toString, or with toYaml if it is a structure"},
	{"expected int;", "convert it with int"},
	{"expected bool", "turn it into a boolean with not (empty VALUE)"},
	{"undefined variable", "declare the variable before the branch"},
	{"Template.Basepath", "before Helm 3.14, tpl needs the root's Template in its dot"},
	{"semverCompare", "give the constraint first, and then a version"},
	{"out of range", "test the length first"},
	{"can't iterate", "give range a list or a map"},
}
