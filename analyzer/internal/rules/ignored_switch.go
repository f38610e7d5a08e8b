package rules

import (
	"fmt"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/source"
)

var _ = register(&Rule{
	Name:     "ignored-switch",
	Summary:  "A map with an enabled key is tested instead of that key, so enabled: false changes nothing.",
	Severity: "warning",
	Text: `A map is true whenever it has keys. The test is fine if the switch has a say anyway: if it is tested around the branch or inside it,
printed, or handed on with the whole map. The switch of an object is ignored too if ` + "`or`" + ` joins it to that of the section around it.`,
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
	return append(findings, p.outvotedSwitches()...)
}

// outvotedSwitches finds the objects whose own switch is joined by or to that of the section around it.
func (p *Pass) outvotedSwitches() (findings []Finding) {
	for _, b := range p.Facts.Branches {
		words := b.Node.Pipe.Cmds[0].Args
		if p.Program.TakesData() || !p.isOwn(b.In) || len(words) != 3 || words[0].String() != "or" {
			continue
		}
		outer, own := p.slotNamedBy(words[1]), p.slotNamedBy(words[2])
		if outer == nil || own == nil || outer.Key != "enabled" || own.Key != "enabled" || own.Parent.Parent != outer.Parent || outer.Default != true {
			continue
		}
		for _, d := range p.release().Documents {
			if d.File.Entry != b.In || !strings.EqualFold(d.Kind, own.Parent.Key) || !p.Implies(d.Guard, b.Holds[0]) {
				continue
			}
			goal := witness.Goal{Guard: p.And(d.Guard, p.Truthy(own.Term()).Not()), Output: b.In, Shown: hasOutput(b.In)}
			if w := p.findDespiteFailures(goal); w != nil {
				at := source.Site{File: b.In.File, Node: words[0]}.Span()
				f := Finding{Severity: Warning, At: at, Witness: w, Emitter: b.In, Help: "use and", Message: fmt.Sprintf("the %s is emitted even if %s is false", d.Kind, own)}
				f.proposeUnsafe("Use and", Edit{at, "and"})
				findings = append(findings, f)
				break
			}
		}
	}
	return findings
}
