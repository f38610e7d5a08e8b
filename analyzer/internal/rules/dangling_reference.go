package rules

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
	"github.com/chartvet/chartvet/internal/chart"
)

var _ = register(&Rule{
	Name:     "dangling-reference",
	Summary:  "An object names another of the release, or a key or a port of one, that is not emitted with it.",
	Severity: "warning",
	Text: `The links are a pod's ServiceAccount, Secrets, ConfigMaps and claims, the role and the subjects of a binding, the Service of an Ingress,
a route or a webhook, the target of an autoscaler, and the port that a probe names. A name is of the release if the chart can emit such an object, or if it holds the release's name.

Nothing is reported for an object that the user names or that is off by its own switch, that lies in another namespace, that may belong to a missing dependency, or that something makes at run time:
its name then stands in another object or starts with that of a custom resource, a custom resource is emitted in its place, or it is a Secret and a role of the chart may create those.`,
	Example: Example{
		Values:   "rbac: {create: true}\nserviceAccount: {create: true}\n",
		Template: "{{- if and .Values.rbac.create .Values.serviceAccount.create }}\n" + exampleAccount,
		Mended:   "{{- if .Values.serviceAccount.create }}\n" + exampleAccount,
	},
	isLate: true, needsAllFiles: true,
	check: func(p *Pass) []Finding {
		return objectQuery[*dangling]{find: findDangling, narrow: p.narrowDangling, isExcused: p.isMadeAtRunTime, severity: Warning}.findings(p)
	},
})

const exampleAccount = "apiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: demo\n{{- end }}\n---\n" + examplePod + "  serviceAccountName: demo\n"

// A dangling reference finds no object of its name, or in that none of its part.
type dangling struct {
	objects.Fault
	ref  objects.Reference
	name string
	// part holds where the object has the part. It is nil if the object itself is missing.
	part *bdd.Guard
}

func findDangling(r *objects.Release) (all []*dangling) {
	for _, d := range r.Documents {
		r.Try(budget.Reading, budget.Queries, func() {
			all = append(all, danglingProbes(r, d)...)
			for _, ref := range r.References(d) {
				for _, name := range ref.Name.Words() {
					// An object that has the name whatever the user calls it is missing, if at all, under its default name too.
					if name.Value != "" && name.Value != "default" && (!yamltree.IsSupplied(name.Value) || !r.Names(ref.Kind).Has(name.Value)) {
						all = append(all, danglingAt(r, ref, name)...)
					}
				}
			}
		})
	}
	return all
}

func danglingAt(r *objects.Release, ref objects.Reference, name objects.Word) (all []*dangling) {
	names, g, among := r.Names(ref.Kind), r.And(ref.Guard, name.Guard), []string{ref.Kind, "Certificate"}
	from := ref.Name.Doc.Kind
	lost := r.And(g, names.Lacks(name.Value))
	if lost != bdd.False {
		lost = r.And(lost, r.MadeAtRunTime(ref.Kind, name.Value).Not())
	}
	if lost != bdd.False {
		all = append(all, &dangling{ref: ref, name: name.Value, Fault: objects.Fault{
			Guard: lost, Field: ref.Name, About: name.Value, Among: among, Cause: ref.Kind + name.Value,
			Message: fmt.Sprintf("the %s names the %s %s, which is not emitted", from, ref.Kind, name.Value),
		}})
	}
	for _, field := range ref.Parts {
		for _, part := range field.Words() {
			here := r.All(g, part.Guard, names.Where(name.Value))
			if here == bdd.False || part.Value == "" {
				continue
			}
			noun, has, other := map[bool]string{true: "port", false: "key"}[ref.Kind == "Service"], bdd.False, (*objects.Field)(nil)
			for _, target := range names.Fields(name.Value) {
				may, at := r.Part(target.Doc, part.Value)
				if named := target.Is(name.Value); r.Overlap(named, here) {
					has, other = r.Or(has, r.And(named, may)), cmp.Or(other, at)
				}
			}
			if lost := r.And(here, has.Not()); lost != bdd.False {
				all = append(all, &dangling{ref: ref, name: name.Value, part: &has, Fault: objects.Fault{
					Guard: lost, Field: field, Check: noun, About: name.Value + " " + part.Value, Among: among, Cause: ref.Kind + name.Value + " " + part.Value,
					Message: fmt.Sprintf("the %s names the %s %s of the %s %s, which has no such %s", from, noun, part.Value, ref.Kind, name.Value, noun),
					Other:   other, OtherIs: "the " + ref.Kind, Help: "name a " + noun + " that it has, or give both the same condition",
				}})
			}
		}
	}
	return all
}

// danglingProbes finds the probes that name a port which their container lacks. The server takes them, and the pod never gets ready.
func danglingProbes(r *objects.Release, d *objects.Document) (all []*dangling) {
	if d.Pod() == nil {
		return nil
	}
	for _, container := range d.Pod().All("spec.containers[]") {
		ports := sync.OnceValue(func() *objects.Offer { return r.Offer([]*objects.Field{container}, "ports[].name") })
		for _, port := range objects.ProbedPorts(container) {
			for _, name := range port.Words() {
				if name.ShortTag() != "!!str" || strings.Trim(name.Value, "0123456789") == "" {
					continue
				}
				if g := r.And(name.Guard, ports().Lacks(name.Value)); g != bdd.False {
					all = append(all, &dangling{part: new(ports().Where(name.Value)), Fault: objects.Fault{
						Guard: g, Field: port, About: name.Value, Cause: d.Cause("probe " + name.Value), Other: container.Get("ports"), OtherIs: "the ports of the container",
						Message: fmt.Sprintf("a probe of the %s names the port %s, which its container lacks", d.Kind, name.Value),
						Help:    "name a port that it has, or give both the same condition",
					}})
				}
			}
		}
	}
	return all
}

func (p *Pass) narrowDangling(d *dangling) {
	names := p.release().Names(d.ref.Kind)
	isMade, _ := p.Defaults.Holds(names.Where(d.name))
	d.NeedsAll = !isMade && d.part == nil
	switch {
	case d.part != nil && yamltree.IsSupplied(d.About), d.part == nil && (p.isUsers(d) || p.mayBelongToDependency(d.name)):
		d.Guard = bdd.False
	case d.part != nil && d.ref.Kind != "Secret" && d.ref.Kind != "ConfigMap":
		d.Guard = p.And(d.Guard, p.whereLeftOn(*d.part))
	case d.part != nil:
	case names.Has(d.name):
		d.Other, d.OtherIs, d.Help = names.Field(d.name), "the "+d.ref.Kind, "give both the same condition and the same name"
		d.Guard = p.And(d.Guard, p.whereWanted(names.Fields(d.name)))
		d.Guard = p.And(d.Guard, p.release().OperatedInstead(names.Where(d.name)).Not())
		if doc := d.Other.Doc; doc.Hook().Set() != bdd.False || doc.Get("metadata", "annotations", "helm.sh/resource-policy").Is("keep") != bdd.False {
			d.Guard = p.asIfUnset(d.Guard, func(slot *value.Slot) bool { return slot.Role == value.IsUpgrade }) // it outlasts the install
		}
		d.Cause, d.NeedsNoBlank = d.Other.Doc.Cause("name"), d.Other.Doc.Guard // it is there, under another name
	case yamltree.IsSupplied(d.name):
		p.narrowToOverride(d, names)
	case d.ref.Kind == "Secret" && p.release().MayCreate("Secret") && nearest(d.name, names.Names()) == "":
		d.Guard = bdd.False
	case strings.Contains(d.name, p.Finder.Given.ReleaseName) && p.isNamedAfterRelease(d.Field):
		d.Help, d.NeedsAll = "emit it, or correct the name", true
		meant := p.likeliest(d.name, names.Names())
		d.Other, d.OtherIs = names.Field(meant), "the chart makes "+meant
	default:
		d.Guard = bdd.False
	}
}

// isUsers reports whether a name is that of an object which the user brings, and not the chart's under another name.
func (p *Pass) isUsers(d *dangling) bool {
	return slices.ContainsFunc(d.Field.Doc.Suppliers(d.name), func(slot *value.Slot) bool { return !isOverride(slot) }) ||
		slices.ContainsFunc(d.Field.Inputs(), func(slot *value.Slot) bool {
			text, _ := slot.Default.(string)
			_, isGiven := chart.At(p.Finder.Given.Values, slot.UserPath()...)
			return slot.Role == value.ValuesKey && !isOverride(slot) && (isGiven || hasWord(slot.Key, "existing")) && (text == d.name || strings.Contains(text, "{{"))
		})
}

// isNamedAfterRelease reports whether a template makes a name from that of the release, which a literal may hold by chance.
func (p *Pass) isNamedAfterRelease(name *objects.Field) bool {
	return p.Finder.Given.ReleaseName == chart.ReleaseName || slices.ContainsFunc(name.Inputs(), func(slot *value.Slot) bool {
		return slot.Role == value.Metadata && slot.Key == ".Release.Name"
	})
}

func isOverride(slot *value.Slot) bool {
	return strings.EqualFold(strings.TrimPrefix(slot.Key, "full"), "nameOverride")
}

// narrowToOverride keeps a reference that parts from its object under an override, although the two agree without.
func (p *Pass) narrowToOverride(d *dangling, names *objects.Offer) {
	guard := d.Guard
	d.Guard, d.Help = bdd.False, "give both their name with one helper"
	for _, plain := range d.ref.Name.Words() {
		if names.Has(plain.Value) && !yamltree.IsSupplied(plain.Value) && p.Overlap(plain.Guard, names.Where(plain.Value)) {
			d.Other, d.OtherIs, d.Cause = names.Field(plain.Value), "the "+d.ref.Kind, d.ref.Kind+plain.Value
			d.Guard = p.Or(d.Guard, p.And(guard, p.asIfUnset(p.And(plain.Guard, names.Where(plain.Value)), isOverride)))
		}
	}
}

// likeliest returns the name that starts most like another, of those that the chart gives by default.
func (p *Pass) likeliest(name string, names []string) (best string) {
	longest := len(p.Finder.Given.ReleaseName)
	for _, other := range names {
		n := 0
		for n < min(len(name), len(other)) && name[n] == other[n] {
			n++
		}
		if n >= longest && !yamltree.IsSupplied(other) && (n > longest || best == "") {
			best, longest = other, n
		}
	}
	return best
}

func (p *Pass) mayBelongToDependency(name string) (may bool) {
	p.root().Walk(func(c *chart.Chart, _ []string) {
		may = may || slices.ContainsFunc(c.Missing, func(d chart.Dependency) bool {
			return strings.Contains(name, strings.ToLower(d.Key)) || strings.Contains(name, d.Name)
		})
	})
	return may
}

// wordsOfKinds are what the switch of an object is called after.
var wordsOfKinds = map[string]string{
	"ServiceAccount": "account accounts sa serviceaccount", "Role": "rbac role", "ClusterRole": "rbac role clusterrole",
	"Secret": "secret secrets certificate cert generate generated signed", "ConfigMap": "config configmap cm",
	"PersistentVolumeClaim": "persistence pvc claim volume storage",
}

// whereWanted returns where the user has not chosen to bring the object with some names, or to do without its component.
func (p *Pass) whereWanted(names []*objects.Field) bdd.Guard {
	emitted, siblings, kind := bdd.False, bdd.False, names[0].Doc.Kind
	for _, name := range names {
		emitted = p.Or(emitted, name.Doc.Guard)
	}
	workloads := p.release().OfKind(objects.Workloads...)
	switch {
	case kind == "Service":
		return p.whereLeftOn(emitted)
	case names[0].Doc.Pod() != nil: // it is there, as another kind or under another name
		for _, d := range workloads {
			siblings = p.Or(siblings, p.And(d.Guard, bdd.Of(d.File == names[0].Doc.File)))
		}
		return siblings
	}
	switches := p.switchesOf(emitted)
	isNamed := func(slot *value.Slot) bool { return hasWord(slot.String(), wordsOfKinds[kind]) }
	hasNamed := slices.ContainsFunc(switches, isNamed)
	g := p.whereOn(slices.DeleteFunc(switches, func(slot *value.Slot) bool {
		stopsPods := slices.ContainsFunc(workloads, func(d *objects.Document) bool { return p.Implies(d.Guard, p.Truthy(slot.Term())) })
		return !isNamed(slot) && !stopsPods && (hasNamed || !hasWord(slot.Key, "create install"))
	}))
	for _, slot := range p.booleansOf(emitted) {
		if hasWord(slot.String(), "existing external skip") && slot.Default != true {
			g = p.And(g, p.Truthy(slot.Term()).Not())
		}
	}
	return g
}

// isMadeAtRunTime reports whether an object that the chart does not emit by default is named where something could make it, or after a custom resource.
func (p *Pass) isMadeAtRunTime(suspicion, shown *dangling, w *witness.Witness) bool {
	if !suspicion.NeedsAll || strings.HasSuffix(shown.ref.Kind, "Role") {
		return false
	}
	if p.releaseIn(w.Replay, p.Program.Entries).NamedAfterOperated(shown.name) != bdd.False {
		return true
	}
	if !slices.Contains([]string{"Secret", "ConfigMap", "PersistentVolumeClaim"}, shown.ref.Kind) {
		return false
	}
	mention := regexp.MustCompile(`(?m)^(.*[^\w.-])?` + regexp.QuoteMeta(shown.name) + `($|[^\w.-])`)
	return slices.ContainsFunc(w.Replay.Facts.Outputs, func(output eval.Output) bool {
		return !output.Entry.IsNotes() && slices.ContainsFunc(mention.FindAllStringSubmatch(manifest.Finished(output.Text, ""), -1), func(m []string) bool {
			return !namingKey.MatchString(m[1])
		})
	})
}

// namingKey matches the start of a line on which an object is only named or labelled.
var namingKey = regexp.MustCompile(`^[\s-]*(#.*|.*[{,] *)?(name|secretName|claimName|serviceName|serviceAccountName|app|release|[\w.-]+/[\w.-]+): *["']?$`)
