package rules

import (
	"fmt"

	"github.com/chartvet/chartvet/analyzer/internal/funcs"
)

var _ = register(&Rule{
	Name:     "ignored-switch",
	Summary:  "A map with an enabled key is tested instead of that key, so enabled: false changes nothing.",
	Severity: "warning",
	Text: `A map is true whenever it has keys. The test is fine if the switch has a say anyway: if it is tested around the branch or inside it,
printed, or handed on with the whole map.`,
	Example: Example{
		Values:   "metrics:\n  enabled: false\n",
		Template: "{{- if .Values.metrics }}\nport: 9090\n{{- end }}\n",
		Mended:   "{{- if .Values.metrics.enabled }}\nport: 9090\n{{- end }}\n",
	},
	check: checkIgnoredSwitches,
})

func checkIgnoredSwitches(p *Pass) (findings []Finding) {
	for _, group := range p.observations(funcs.SwitchIsIgnored) {
		for _, o := range group.all {
			if o.Entry.IsNotes() || !p.isOwn(o.In()) {
				continue
			}
			if w := p.confirmObservation(o); w != nil {
				f := Finding{
					Severity: Warning, At: group.at.Span(), Witness: w, Help: fmt.Sprintf("test %s.enabled", o.Detail),
					Message: fmt.Sprintf("%s is a map, so this is true even with enabled: false", o.Detail),
				}
				f.relateCalls(o.Place)
				f.proposeEnabled(group.at)
				findings = append(findings, f)
				break
			}
		}
	}
	return findings
}
