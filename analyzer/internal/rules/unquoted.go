package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/inputs"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/source"
)

// invitations has the fields for which a proper text may need quotes in YAML, with such a text.
var invitations = map[string]map[string]string{
	"CronJob":               {"spec.schedule": "*/5 * * * *"},
	"Ingress":               {"spec.rules[].host": "*.example.com", "spec.tls[].hosts[]": "*.example.com"},
	"HTTPRoute":             {"spec.hostnames[]": "*.example.com"},
	"VerticalPodAutoscaler": {"spec.updatePolicy.updateMode": "Off"},
}

// findUnquoted returns one finding for each file and field in which such a text is printed bare.
func (p *Pass) findUnquoted() (findings []Finding) {
	if p.Program.TakesData() || p.Survey.Unparsable() != nil {
		return nil
	}
	reported := map[string]int{}
	for _, d := range p.release().Documents {
		for _, path := range slices.Sorted(maps.Keys(invitations[d.Kind])) {
			for _, field := range d.All(path) {
				slot, action, g := field.Bare()
				if slot == nil || !inputs.MayChange(slot) || slot.Kinds&value.String == 0 || action.File != d.File.Entry.File || !p.isEditable(action.File) || p.hasFlawAt(action.Action()) {
					continue
				}
				if preset, _ := slot.Default.(string); strings.HasPrefix(preset, `"`) || strings.HasPrefix(preset, "'") {
					continue // the chart shows its users to put the quotes into the value
				}
				text := invitations[d.Kind][path]
				if i, known := reported[d.Cause(text)]; known {
					findings[i].alsoQuote(action)
				} else if f, ok := p.confirmUnquoted(d, value.Setting{Slot: slot, Value: text}, action, g); ok {
					reported[d.Cause(text)], findings = len(findings), append(findings, f)
				}
			}
		}
	}
	return findings
}

func (p *Pass) confirmUnquoted(d *objects.Document, seed value.Setting, action source.Site, g bdd.Guard) (_ Finding, ok bool) {
	text, entry := seed.Value.(string), d.File.Entry
	w := p.findDespiteFailures(witness.Goal{Guard: p.And(g, d.Served), Seeds: []value.Setting{seed}, Output: entry, Shown: func(r *run.Replay) (int, bool) {
		return 0, r.Output(entry) != nil && strings.Contains(manifest.Finished(r.Output(entry), ""), " "+text)
	}})
	if w == nil {
		return Finding{}, false
	}
	f := Finding{Severity: Warning, At: action.Action(), Witness: w, Emitter: entry, Help: "pipe it through quote"}
	f.proposePipe(action, "quote")
	if f.ShowsAll = manifest.IsBroken(w.Replay.Output(entry)); f.ShowsAll {
		f.Message = fmt.Sprintf("the output is not valid YAML when %s is %q, which needs quotes", seed.Slot, text)
		return f, true
	}
	f.Message = fmt.Sprintf("YAML reads %s as a boolean when it is %s", seed.Slot, text)
	p.noteWrongType(&f, func(read string) bool { return read == text })
	f.Severity = Warning
	return f, isMistyped(f)
}

// alsoQuote adds another action to a finding and to its fix.
func (f *Finding) alsoQuote(action source.Site) {
	var other Finding
	before := len(f.Related)
	if f.Relate(action.Action(), "this needs quotes too"); len(f.Related) > before && f.Fixes != nil {
		if other.proposePipe(action, "quote"); other.Fixes != nil {
			f.Fixes[0].Edits = append(f.Fixes[0].Edits, other.Fixes[0].Edits...)
		}
	}
}
