package rules

import (
	"fmt"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

var _ = register(&Rule{
	Name:     "syntax",
	Summary:  "A file does not parse, or names an unknown function.",
	Severity: "error",
	Text: `Helm parses every file before it renders any, so one such slip stops the whole chart, even in a helper that nothing calls.
So does a values.schema.json that is not JSON, and in Helm 4 an unknown apiVersion in Chart.yaml. The other files are still checked.

With ` + "`--helm-version`" + `, the rule also reports syntax and functions that one of the selected releases lacks.
Outside a chart, an unknown function is reported only if the Go program, the configuration or Helmfile says which there are.`,
	Example: Example{
		Template: "name: {{ .Release.Name | qoute }}\n",
		Mended:   "name: {{ .Release.Name | quote }}\n",
	},
	check: checkSyntax,
})

func checkSyntax(p *Pass) (findings []Finding) {
	newest := p.Helms[len(p.Helms)-1]
	for _, err := range p.Survey.Unparsed {
		findings = append(findings, Finding{
			Severity: Error, At: err.At, Message: "the template does not parse: " + err.Message, Witness: p.Finder.AnyInput(newest),
		})
	}
	for _, fault := range p.Survey.Unloadable {
		if newest.Major >= fault.Since {
			findings = append(findings, Finding{Severity: Error, At: fault.At, Message: fault.Message, Help: fault.Help, Witness: p.Finder.AnyInput(newest)})
		}
	}
	for _, site := range p.Survey.Unknown {
		f := Finding{Severity: Error, At: site.Span(), Message: fmt.Sprintf("function %q is not defined", site.Node), Witness: p.Finder.AnyInput(newest)}
		if late := p.Survey.LateFunc(site); late.File != nil {
			f.Help = "call Funcs before the template is parsed"
			f.Relate(late, "this comes too late")
		} else if meant := nearest(site.Node.String(), p.Program.Functions.Names()); meant != "" {
			f.Help = "did you mean " + meant + "?"
		}
		findings = append(findings, f)
	}
	for _, n := range p.Survey.TooNew {
		lacking := slices.DeleteFunc(slices.Clone(p.Helms), func(h kube.Helm) bool { return !n.Lacks(h) })
		last := lacking[len(lacking)-1]
		findings = append(findings, Finding{
			Severity: Error, At: n.At, Witness: p.Finder.AnyInput(last),
			Message: fmt.Sprintf("Helm %s does not parse %s, which needs Helm %d.%d", last, n.What, n.Since.Major, n.Since.Minor),
			Help:    fmt.Sprintf("do without it, or pass --helm-version '>=%d.%d' if older Helm need not work", n.Since.Major, n.Since.Minor),
		})
	}
	return findings
}
