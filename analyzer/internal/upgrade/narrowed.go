package upgrade

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/inputs/valueschema"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/rules"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

// findNarrowed takes the Kubernetes versions that each version admits.
func (c *comparison) findNarrowed(before, after bdd.Guard) {
	if lost := c.And(before, after.Not()); lost != bdd.False {
		c.reportClusters(lost)
	}
	c.findNewFailures()
	c.findNewDemands()
	c.findReshaped()
}

func (c *comparison) reportClusters(lost bdd.Guard) {
	f := rules.Finding{Severity: rules.Warning, At: c.new.root.KubeVersionAt, Versions: c.new.VersionsIn(lost), Help: "widen it, or say so in the notes on upgrading"}
	for i, k := range c.Kubes {
		if c.Kube.Fix(lost, i) != bdd.False && (k.Suffix == "" || f.Witness == nil) {
			f.Witness = c.new.Finder.AnyInputOn(k, c.Helms[len(c.Helms)-1])
		}
	}
	f.Message = fmt.Sprintf("kubeVersion %q refuses %s, which the old version admits", c.new.root.KubeVersion, f.Versions)
	c.report(rules.NarrowedSupport, f)
}

func (c *comparison) findNewFailures() {
	failedBefore, tried := map[string]bdd.Guard{}, map[source.Span]int{}
	keyOf := func(fault *eval.Fault) string { return fmt.Sprint(fault.Class, fault.Message) }
	for _, fault := range c.old.Facts.Faults {
		failedBefore[keyOf(fault)] = c.Either(failedBefore[keyOf(fault)], fault.Guard)
	}
	for _, fault := range c.new.Facts.Faults {
		at := fault.Visible().Span()
		restsOnDefault := c.old.reads[c.old.entryNamed(nameOf(fault.Entry))] != nil || c.new.reads[fault.Entry] != nil
		if fault.Blameless || fault.Legacy || tried[at] >= budget.TrialsPerPlace || c.code.isUnchanged(fault.Entry) && (!restsOnDefault || c.defaults.written == nil) {
			continue
		}
		g := bdd.False
		c.try(func() { g = c.And(fault.Guard, failedBefore[keyOf(fault)].Not()) })
		if holds, _ := c.Defaults.Holds(fault.Guard); holds { // the old version may have had another default
			g = fault.Guard
		}
		if !c.Overlap(g, c.new.Finder.Searched) {
			continue
		}
		tried[at]++
		w := c.new.Finder.Find(witness.Goal{Guard: g, Keep: fault.Keep, Place: &fault.Place, Stops: true, Hasty: true, Shown: run.Shows(fault)})
		if w == nil {
			continue
		}
		if in, _ := c.old.obstaclesTo(w); c.old.works(in) == nil {
			continue
		}
		if in, hadNewKeys := c.beforeUpgrade(w.Replay.Input); hadNewKeys && c.new.works(in) != nil {
			continue
		}
		tried[at] = budget.TrialsPerPlace
		verb := map[bool]string{true: "are now refused", false: "now fail"}[fault.Class == funcs.Refusal]
		f := rules.Finding{
			Severity: rules.Warning, At: at, Witness: w, Versions: c.new.VersionsIn(c.And(g, c.new.Finder.Searched)),
			Message: fmt.Sprintf("inputs that worked %s: %s", verb, Brief(w.Replay.Again(fault).Message)),
		}
		f.Relate(fault.Outermost().Span(), "reached through this call")
		c.report(rules.NarrowedSupport, f)
	}
}

func (s *side) entryNamed(name string) *eval.Definition {
	if i := slices.IndexFunc(s.Facts.Outputs, func(o eval.Output) bool { return nameOf(o.Entry) == name }); i >= 0 {
		return s.Facts.Outputs[i].Entry
	}
	return nil
}

// findNewDemands tries the new schemas on inputs that users of the old version have: their own, and copies of what it shows.
func (c *comparison) findNewDemands() {
	given, tries := c.new.Finder.Given, []map[string]any{nil}
	if c.new.root.Schema != nil && !given.Exact && c.new.Finder.Searched != bdd.False {
		tries = slices.Concat(tries, []map[string]any{c.old.root.Defaults}, c.old.root.Trials(), c.droppedWords(c.new.Finder.Values, valueschema.Read(c.old.root.Schema)))
		if !reflect.DeepEqual(decoded(c.old.root.Schema), decoded(c.new.root.Schema)) {
			c.GiveUp(budget.Comparing) // what else it refuses now is not known
		}
	}
	var seen []string
	for _, values := range tries {
		w := c.new.Finder.AnyInput(c.Helms[len(c.Helms)-1])
		in := w.Replay.Input
		in.Changes = values
		replay := c.new.Finder.Replay(in)
		if replay == nil {
			continue
		}
		for _, v := range c.new.Finder.ViolationsIn(replay) {
			whole := v.Slot.Collection()
			if part, present := chart.At(values, whole.Path()...); present && whole.Parent != nil {
				in.Changes = chart.Nest(whole.Path(), part)
			}
			if w.Replay = c.new.Finder.Replay(in); slices.Contains(seen, v.Slot.String()) || w.Replay == nil || c.new.Finder.ViolationsIn(w.Replay) == nil || c.old.works(in) == nil {
				continue
			}
			seen = append(seen, v.Slot.String())
			c.Findings = append(c.Findings, c.new.Complete(rules.NarrowedSupport, rules.Finding{
				Severity: rules.Warning, At: v.Chart.Schema.Line(1), Witness: new(*w),
				Message: fmt.Sprintf("the schema now refuses a value of %s that worked: %s", v.Slot, v.Reason()),
			}))
		}
	}
}

func decoded(schema *source.File) (tree any) {
	if schema != nil {
		_ = json.Unmarshal([]byte(schema.Text), &tree) // check reports one that is no JSON
	}
	return tree
}

// droppedWords returns an input for each word that a template tests for or the old schema lists, where the new schema lists only others.
func (c *comparison) droppedWords(slot *value.Slot, before *valueschema.Node) (tries []map[string]any) {
	if listed := slot.Schema.Examples(); len(listed) > 0 {
		for _, word := range slices.Concat(slot.Literals, before.Examples()) {
			if text, _ := word.(string); text != "" && !slices.Contains(listed, word) && len(tries) < budget.TrialsPerPlace {
				tries = append(tries, chart.Nest(slot.Path(), word))
			}
		}
	}
	for _, child := range slot.Children() {
		if !child.Invented {
			tries = append(tries, c.droppedWords(child, before.Property(child.Key))...)
		}
	}
	return tries
}

// findUnserved reports an object whose new apiVersion some cluster lacks, although that had its old one.
func (c *comparison) findUnserved(p pair) {
	worked := bdd.False
	for _, d := range p.old.Documents() {
		worked = c.Or(worked, c.And(d.Guard, d.Served))
	}
	for i, d := range p.new.Documents() {
		g := c.And(c.And(worked, c.new.Finder.Searched), c.And(d.Guard, d.Served.Not()))
		if _, builtIn := kube.Lookup(d.APIVersion, d.Kind); g == bdd.False || !builtIn {
			continue
		}
		if pr := c.probe(c.new, g, p.new.Entry, p.new.Kind); pr != nil {
			c.report(rules.NarrowedSupport, rules.Finding{
				Severity: rules.Warning, At: p.new.Forms[i].At, API: &d.Type, Witness: pr.Witness, Emitter: p.new.Entry, Versions: c.new.VersionsIn(g),
				Message: fmt.Sprintf("%s is now emitted as %s on %s, which do not serve it", d.Kind, d.APIVersion, c.new.VersionsIn(g)),
				Help:    "choose the apiVersion by the cluster, or give kubeVersion a lower bound",
			})
		}
	}
}
