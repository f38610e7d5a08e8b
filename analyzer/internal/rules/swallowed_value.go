package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/inputs"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

var _ = register(&Rule{
	Name:     "swallowed-value",
	Summary:  "A setting cannot take effect: false or 0 is dropped, or the arguments of default or dict are out of order.",
	Severity: "warning",
	Text: "`default`, `if` and `with`" + ` take false and 0 for unset. That is reported for a switch with ` + "`default true`" + `, and for the fields in which Kubernetes
tells false or 0 from nothing, such as ` + "`automountServiceAccountToken` and `replicas`" + `. So is a value that is the fallback for a text which is never empty,
and a ` + "`dict`" + ` in which a stray argument turns the later keys into values.`,
	Example: Example{
		Values:   "mountToken: true\n",
		Template: "mount: {{ .Values.mountToken | default true }}\n",
		Mended:   "mount: {{ .Values.mountToken }}\n",
	},
	isLate: true,
	check: func(p *Pass) []Finding {
		if p.Program.TakesData() {
			return nil
		}
		return slices.Concat(p.defaultedAway(), p.testedAway(), p.swappedDefaults(), p.shiftedDicts())
	},
})

// meaningful has the fields in which false or 0 means something else than nothing does.
var meaningful = map[string]any{
	"automountServiceAccountToken": false, "enableServiceLinks": false, "hostUsers": false, "allowPrivilegeEscalation": false, "allocateLoadBalancerNodePorts": false,
	"replicas": 0.0, "backoffLimit": 0.0, "successfulJobsHistoryLimit": 0.0, "failedJobsHistoryLimit": 0.0,
}

// observed returns a finding for each node of the chart at which an observation passes a test and has a witness with the seeds.
func (p *Pass) observed(kind funcs.ObservationKind, describe func(*eval.Observation) (f *Finding, seeds []value.Setting)) (findings []Finding) {
	for _, group := range p.observations(kind) {
		for _, o := range group.all[:min(len(group.all), budget.TrialsPerPlace)] {
			if o.Entry.IsNotes() || !p.isOwn(o.In()) {
				continue
			}
			if f, seeds := describe(o); f != nil {
				if f.Witness, f.Severity, f.At = p.confirmObservation(o, seeds...), Warning, group.at.Span(); f.Witness != nil && !p.isKeptElsewhere(o, f.Witness) {
					f.relateCalls(o.Place)
					findings = append(findings, *f)
					break
				}
			}
		}
	}
	return findings
}

// isKeptElsewhere reports whether false or 0 comes out all the same: through a second read in the action, or as the default only goes to a variable.
func (p *Pass) isKeptElsewhere(o *eval.Observation, w *witness.Witness) bool {
	action := o.At.Action().Text()
	if o.What != funcs.SwitchIsDefaulted || strings.Count(action, "."+o.Slot.Key) < 2 && !strings.Contains(action, ":=") {
		return false
	}
	in := w.Replay.Input
	in.Changes = chart.Overlay(in.Changes, chart.Nest(o.Slot.Path(), o.Value))
	other := p.Finder.Replay(in)
	printed := func(r *run.Replay) string {
		return manifest.PrintedBy(r.Output(o.Entry), o.Outermost())
	}
	return other != nil && !o.Slot.Invented && printed(other) != printed(w.Replay)
}

func (p *Pass) defaultedAway() []Finding {
	return p.observed(funcs.SwitchIsDefaulted, func(o *eval.Observation) (*Finding, []value.Setting) {
		lost := value.Setting{Slot: o.Slot, Value: false}
		if _, isNumber := value.AsNumber(o.Value); isNumber {
			lost.Value = meaningful[strings.Replace(o.Slot.Key, "replicaCount", "replicas", 1)]
		}
		isCondition := func(operand *eval.Operand) bool {
			return operand.Site.Span().Contains(o.At.Span()) && p.constantCause(operand) != nil
		}
		if lost.Value == nil || o.Slot.Kinds&value.KindOf(lost.Value) == 0 || o.Slot.Default == lost.Value && o.Slot.Default != false ||
			inputs.IsTextSwitch(o.Slot) || !inputs.MayChange(o.Slot) || slices.ContainsFunc(p.Facts.Operands, isCondition) {
			return nil, nil
		}
		return &Finding{
			Message: fmt.Sprintf("%s cannot be %v: default takes that for unset, and gives %v", o.Slot, lost.Value, o.Value),
			Help:    "give the default in values.yaml, and print the value itself",
		}, []value.Setting{lost}
	})
}

// testedAway finds the fields that are printed only if their value is true.
func (p *Pass) testedAway() (findings []Finding) {
	for _, d := range p.release().Documents {
		for _, field := range meaningfulFields(d) {
			printed := field.Printed()
			if len(printed) != 1 || !printed[0].Tested && printed[0].Kinds != value.Number || !inputs.MayChange(printed[0]) {
				continue
			}
			slot, lost := printed[0], meaningful[field.Key]
			test := p.testOf(slot, p.PlaceOf(field, nil))
			if test.File == nil || slot.Kinds&value.KindOf(lost) == 0 || slot.Default == 0.0 || slices.ContainsFunc(findings, func(f Finding) bool { return f.At == test }) {
				continue
			}
			w := p.findDespiteFailures(witness.Goal{
				Guard: p.And(p.And(field.Unset(), d.Served), p.Truthy(slot.Term()).Not()), Seeds: []value.Setting{{Slot: slot, Value: lost}}, Output: d.File.Entry,
				Shown: hasOutput(d.File.Entry),
			})
			if w == nil || !w.Assignment.With(value.Setting{Slot: slot, Value: map[any]any{false: true, 0.0: 1.0}[lost]}).Meets(field.Set()) {
				continue
			}
			findings = append(findings, Finding{
				Severity: Warning, At: test, Witness: w, Emitter: d.File.Entry, API: &d.Type,
				Message: fmt.Sprintf("%s is left out when %s is %v, and Kubernetes then takes its own default", field.Key, slot, lost),
				Help:    `print it always, or test with not (kindIs "invalid" VALUE)`,
			})
		}
	}
	return findings
}

func meaningfulFields(d *objects.Document) (fields []*objects.Field) {
	holders := append(d.All("spec"), d.All("spec.jobTemplate.spec")...)
	if pod := d.Pod(); pod != nil {
		holders = slices.Concat(holders, pod.All("spec"), pod.All("spec.containers[].securityContext"))
	} else if d.Kind != "Service" {
		holders = []*objects.Field{d.Field}
	}
	for _, holder := range holders {
		for _, key := range holder.Keys() {
			if meaningful[key] != nil {
				fields = append(fields, holder.Get(key))
			}
		}
	}
	return fields
}

// testOf returns the innermost action around a place that tests a value on its own, or nowhere.
func (p *Pass) testOf(slot *value.Slot, inside source.Span) (test source.Span) {
	for _, b := range p.Facts.Branches {
		if inside.File == nil || b.In.File != inside.File || !p.isOwn(b.In) || len(b.Holds) == 0 || int(b.Node.Pos) > inside.Start || b.Site().Span().Start < test.Start {
			continue
		}
		if words := b.Node.Pipe.Cmds[0].Args; len(words) == 1 && strings.HasSuffix(words[0].String(), "."+slot.Key) && slices.Contains(b.Holds, p.Truthy(slot.Term())) {
			test = b.Site().Action()
		}
	}
	return test
}

func (p *Pass) swappedDefaults() []Finding {
	return p.observed(funcs.FallbackIsNeverTaken, func(o *eval.Observation) (*Finding, []value.Setting) {
		if !inputs.MayChange(o.Slot) || !isGivenOnTheSpot(o) || p.sketcher().Sketch(p.And(o.Guard, p.Truthy(o.Value).Not())) != nil {
			return nil, nil
		}
		return &Finding{
			Message: fmt.Sprintf("%s never takes effect: it is the fallback for a text that is never empty", o.Slot),
			Help:    "swap the arguments: default takes the fallback first",
		}, p.sketcher().Samples(o.Slot)[:min(1, len(p.sketcher().Samples(o.Slot)))]
	})
}

var handedIn = regexp.MustCompile(`\$\w|(^|[ (])\.[a-z]|^\.$`)

// isGivenOnTheSpot reports whether what default tests is written at the call, and is no variable or argument that others may leave empty.
func isGivenOnTheSpot(o *eval.Observation) (is bool) {
	source.Inspect(o.In().Body, func(node parse.Node) {
		pipe, ok := node.(*parse.PipeNode)
		if !ok {
			return
		}
		for i, call := range pipe.Cmds {
			if call == o.At.Node {
				given := call.Args[len(call.Args)-1].String()
				if i > 0 {
					given = (&parse.PipeNode{Cmds: pipe.Cmds[:i]}).String()
				}
				is = !handedIn.MatchString(given) && !strings.Contains(given, ".Values")
			}
		}
	})
	return is
}

func (p *Pass) shiftedDicts() []Finding {
	return p.observed(funcs.KeysAreShifted, func(o *eval.Observation) (*Finding, []value.Setting) {
		call, ok := o.At.Node.(*parse.CommandNode)
		for i := 1; ok && i+1 < len(call.Args); i += 2 {
			if key, next := call.Args[i], call.Args[i+1]; key.Type() != parse.NodeString && next.Type() == parse.NodeString {
				return &Finding{
					Message: fmt.Sprintf("dict has an odd number of arguments, so %s is taken for a key and %s for its value", shortened(key.String()), next),
					Help:    "remove the stray argument before it, or add the one that is missing",
				}, nil
			}
		}
		return nil, nil
	})
}
