package rules

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
)

// checkDraws finds the helpers that make up a secret anew at each call, and are called for it in two places.
func (p *Pass) checkDraws() (findings []Finding) {
	draws := map[*eval.Definition][]*eval.Observation{}
	for _, o := range p.Facts.Observations {
		if helper := p.drawingHelper(o); helper != nil {
			draws[helper.Callee] = append(draws[helper.Callee], o)
		}
	}
	for _, helper := range slices.SortedFunc(maps.Keys(draws), func(a, b *eval.Definition) int { return strings.Compare(a.Name, b.Name) }) {
		if f, ok := p.confirmDisagreement(helper, draws[helper]); ok {
			findings = append(findings, f)
		}
	}
	return findings
}

// drawingHelper returns the innermost call on the way to a random value that gets only the root, and so stands for one value of the release.
func (p *Pass) drawingHelper(o *eval.Observation) *eval.Call {
	if o.What != funcs.ValueIsDrawn || o.Entry.IsNotes() || !strings.HasPrefix(o.Detail, "rand") && !strings.HasPrefix(o.Detail, "gen") ||
		slices.ContainsFunc(o.Calls, func(call eval.Call) bool {
			return !call.Callee.IsHelper() || strings.Contains(call.At.Action().Text(), "sum")
		}) {
		return nil
	}
	for i, call := range slices.Backward(o.Calls) {
		// A helper that does nothing else is there to give many.
		if call.OfRoot && p.isOwn(call.Callee) && (strings.HasPrefix(o.Detail, "gen") || strings.Contains(call.Callee.Body.String(), ".Values")) {
			return &o.Calls[i]
		}
	}
	return nil
}

func (p *Pass) confirmDisagreement(helper *eval.Definition, draws []*eval.Observation) (_ Finding, ok bool) {
	reaches := func(o *eval.Observation) (g bdd.Guard) {
		for _, file := range p.Objects() {
			if file.Entry == o.Entry {
				for _, drawn := range p.Volatiles(file.Text) {
					g = p.Or(g, p.And(drawn.Guard, bdd.Of(drawn.Value.(*value.Term).At == o.At)))
				}
			}
		}
		return p.And(g, o.Guard)
	}
	for i, first := range draws[:min(len(draws), budget.FaultsPerPlace)] {
		j := slices.IndexFunc(draws[:i], func(o *eval.Observation) bool {
			return o.At == first.At && o.Entry != first.Entry && p.Overlap(reaches(o), reaches(first))
		})
		if j < 0 {
			continue
		}
		second := draws[j]
		w := p.findDespiteFailures(witness.Goal{Guard: p.And(reaches(first), reaches(second)), Output: first.Entry, Others: []*eval.Definition{second.Entry}, Shown: func(r *run.Replay) (int, bool) {
			isDrawn := func(o *eval.Observation) bool {
				return r.Output(o.Entry) != nil && r.Space.Volatiles(r.Output(o.Entry)) != nil
			}
			return 0, isDrawn(first) && isDrawn(second)
		}})
		if w == nil {
			return Finding{}, false
		}
		f := Finding{
			Severity: Warning, At: first.At.Span(), Witness: w, Help: "make it once, and keep it for the later calls with set",
			Message: fmt.Sprintf("%q makes a new value at each call, so the two files that include it disagree", helper.Name),
		}
		if k := slices.IndexFunc(first.Calls, func(call eval.Call) bool { return call.Callee == helper }); k < len(first.Calls)-1 {
			f.At = first.Calls[k+1].At.Span()
		}
		f.Relate(first.Outermost().Span(), "one call")
		f.Relate(second.Outermost().Span(), "another call")
		return f, true
	}
	return Finding{}, false
}

// checkLookups finds the Secrets that look for their own earlier value under a key that they do not have.
func (p *Pass) checkLookups() (findings []Finding) {
	for _, d := range p.release().OfKind("Secret") {
		data := d.Get("data")
		for _, key := range data.Keys() {
			field := data.Get(key)
			sought := p.keysLookedUp(field)
			if len(sought) != 1 || slices.Contains(data.Keys(), sought[0]) || d.Get("stringData").Get(sought[0]).There() != bdd.False {
				continue
			}
			w := p.findDespiteFailures(witness.Goal{Guard: field.There(), Output: d.File.Entry, Shown: hasOutput(d.File.Entry)})
			if w != nil {
				findings = append(findings, Finding{
					Severity: Warning, At: p.PlaceOf(field, w.Assignment), Witness: w, Emitter: d.File.Entry, OnlyOnInstall: true, Help: "look it up under " + key,
					Message: fmt.Sprintf("the Secret keeps this under %s, but an upgrade looks for it there under %s", key, sought[0]),
				})
			}
		}
	}
	return findings
}

// keysLookedUp returns the keys of the data of its own Secret that a field takes from the cluster.
func (p *Pass) keysLookedUp(field *objects.Field) (keys []string) {
	seen := map[value.Value]bool{}
	var search func(bdd.Guard, value.Value)
	search = func(_ bdd.Guard, v value.Value) {
		if value.IsPlain(v) || p.TraitsOf(v)&value.Lookup == 0 || seen[v] {
			return
		}
		seen[v] = true
		data, key, _ := value.FieldOf(v)
		object, section, _ := value.FieldOf(data)
		lookup, _ := object.(*value.Term)
		if section != "data" || lookup == nil || lookup.Op == nil || lookup.Op.Traits&value.Lookup == 0 {
			value.Parts(v, search)
			return
		}
		name, _ := p.Defaults.Eval(p.Facts.LookedUp[lookup.Args[0]])
		if field.Doc.Name().Is(value.Print(name)) != bdd.False && !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	for _, v := range field.Prints() {
		search(bdd.True, v)
	}
	return keys
}
