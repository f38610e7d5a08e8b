package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/funcs"
)

var _ = register(&Rule{
	Name:     "undefined-template",
	Summary:  "An include or a template action names a helper that does not exist.",
	Severity: "error",
	Text: `Helm notices only when it gets there, so the slip hides behind a switch. The helpers of a subchart that is switched off do not exist either.

A name that may belong to a missing dependency is left alone, unless it starts like the chart's own helpers.`,
	Example: Example{
		Values:   "ingress: false\n",
		Helpers:  "{{- define \"demo.fullname\" }}{{ .Release.Name }}{{ end }}\n",
		Template: "{{- if .Values.ingress }}\nname: {{ include \"demo.fulname\" . }}\n{{- end }}\n",
		Mended:   "{{- if .Values.ingress }}\nname: {{ include \"demo.fullname\" . }}\n{{- end }}\n",
	},
	check: func(p *Pass) []Finding { return p.failuresOf(funcs.UndefinedTemplate, describeUndefinedTemplate) },
})

func describeUndefinedTemplate(p *Pass, f *failure, out *Finding) {
	name := f.fault.Name
	if d := p.Program.Definitions[name]; d != nil {
		out.Message = fmt.Sprintf("template %q is not defined while the subchart %s is switched off", name, d.Chart.Name)
		out.Help = "call it only under the subchart's condition"
		return
	}
	out.Message, out.Help = fmt.Sprintf("template %q is not defined", name), "define it, or correct the name"
	names := slices.Sorted(maps.Keys(p.Program.Definitions))
	if _, rest, ok := strings.Cut(name, "."); ok { // copied from another chart, with that chart's prefix
		for _, other := range names {
			if _, otherRest, _ := strings.Cut(other, "."); otherRest == rest {
				out.Help = "did you mean " + other + "?"
			}
		}
	}
	out.suggest(name, names)
}
