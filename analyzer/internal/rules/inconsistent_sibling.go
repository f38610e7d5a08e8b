package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

var _ = register(&Rule{
	Name:     "inconsistent-sibling",
	Summary:  "One workload lacks the pull secrets, or a global or common value, that the chart's others get.",
	Severity: "note",
	Text: `The user sets the value once and expects it everywhere. The rule needs three workloads that get it for each that does not, and leaves out test hooks.
` + "`podLabels` and `podAnnotations`" + ` are reported if a workload gets them and its pods do not.
A value counts if it lies under ` + "`global`" + `, or if its name starts with ` + "`common`" + `.`,
	Example: Example{
		Values:   "imagePullSecrets: []\n",
		Template: exampleSiblings + examplePod,
		Mended:   exampleSiblings + examplePod + examplePullSecrets,
	},
	isLate: true, needsAllFiles: true,
	check: func(p *Pass) []Finding {
		return objectQuery[*objects.Fault]{suspect: p.oddSiblings, find: findPodSpecs, severity: Note}.findings(p)
	},
})

const (
	examplePullSecrets = "  imagePullSecrets: {{ toJson .Values.imagePullSecrets }}\n"
	exampleSiblings    = "{{- range list \"a\" \"b\" \"c\" }}\napiVersion: v1\nkind: Pod\nmetadata:\n  name: {{ . }}\nspec:\n  containers: [{name: app, image: \"app:1\"}]\n" +
		"  imagePullSecrets: {{ toJson $.Values.imagePullSecrets }}\n---\n{{- end }}\n"
)

// enoughSiblings is how many workloads make a habit.
const enoughSiblings = 3

// findPodSpecs finds all: that a value has no say in one is known without a replay, which only shows that the workload is emitted.
func findPodSpecs(r *objects.Release) (all []*objects.Fault) {
	for _, d := range r.OfKind(objects.Workloads...) {
		all = append(all, &objects.Fault{Guard: d.Guard, Field: d.Pod().Get("spec"), Message: "the " + d.Kind})
	}
	return all
}

func (p *Pass) oddSiblings(r *objects.Release) (odd []*objects.Fault) {
	workloads := slices.DeleteFunc(findPodSpecs(r), func(f *objects.Fault) bool {
		doc := f.Field.Doc
		return doc.File.Entry.Chart != p.root() || doc.HasUnread() || doc.Hook().Where(func(hook string) bool { return strings.Contains(hook, "test") }) != bdd.False
	})
	for _, w := range workloads {
		odd = append(odd, p.podValuesLeftOnWorkload(w)...)
	}
	if len(workloads) <= enoughSiblings {
		return odd
	}
	var shared []*value.Slot
	takers := map[*value.Slot][]*objects.Fault{}
	for _, w := range workloads {
		for _, slot := range sharedValuesOf(w.Field.Doc) {
			if takers[slot] == nil {
				shared = append(shared, slot)
			}
			takers[slot] = append(takers[slot], w)
		}
	}
	for _, slot := range shared {
		others := slices.DeleteFunc(slices.Clone(workloads), func(w *objects.Fault) bool { return slices.Contains(takers[slot], w) })
		if len(takers[slot]) < enoughSiblings*len(others) {
			continue
		}
		for _, other := range others {
			if isPullSecrets(slot) && p.hasPullSecrets(other.Field) {
				continue
			}
			fault := *other
			fault.Guard, fault.Other, fault.OtherIs = p.And(fault.Guard, p.Truthy(slot.Term())), takers[slot][0].Field, "this one gets it"
			fault.Remark, fault.Help = fmt.Sprintf(" does not get %s, which the chart's other workloads do", slot), "print it here as the others do"
			odd = append(odd, &fault)
		}
	}
	return odd
}

// podValuesLeftOnWorkload finds the labels and annotations for pods that only their workload gets.
func (p *Pass) podValuesLeftOnWorkload(w *objects.Fault) (odd []*objects.Fault) {
	d := w.Field.Doc
	for _, slot := range d.Get("metadata").Printed() {
		if d.Kind != "Pod" && (slot.Key == "podLabels" || slot.Key == "podAnnotations") && !slices.Contains(d.Pod().Get("metadata").Inputs(), slot) {
			fault := *w
			fault.Guard, fault.Other, fault.OtherIs = p.And(w.Guard, p.Truthy(slot.Term())), d.Get("metadata"), "this gets it"
			fault.Remark, fault.Help = fmt.Sprintf(" gets %s, but its pods do not", slot), "print it in the metadata of the pod template"
			odd = append(odd, &fault)
		}
	}
	return odd
}

func isPullSecrets(slot *value.Slot) bool {
	return strings.HasSuffix(strings.ToLower(slot.Key), "pullsecrets")
}

// hasPullSecrets reports whether a pod can get some in another way: from a value of its own, or through a ServiceAccount.
func (p *Pass) hasPullSecrets(spec *objects.Field) bool {
	return spec.Get("imagePullSecrets").Absent() != bdd.True ||
		slices.ContainsFunc(p.release().OfKind("ServiceAccount"), func(d *objects.Document) bool { return d.Get("imagePullSecrets").Set() != bdd.False })
}

// placements are the fields of a pod that a user sets alike for all of an application.
var placements = strings.Fields("imagePullSecrets nodeSelector tolerations affinity priorityClassName hostAliases dnsConfig topologySpreadConstraints")

// sharedValuesOf returns the values for all workloads that have a say in the labels, the images or the placement of one.
func sharedValuesOf(d *objects.Document) (shared []*value.Slot) {
	spec := d.Pod().Get("spec")
	fields := append(spec.All("containers[].image"), d.Get("metadata"), d.Labels())
	for _, key := range placements {
		fields = append(fields, spec.Get(key))
	}
	for _, field := range fields {
		for _, slot := range field.Inputs() {
			path := slot.Path()
			isShared := len(path) == 2 && path[0] == "global" && !strings.Contains(strings.ToLower(path[1]), "name") || len(path) == 1 && strings.HasPrefix(path[0], "common")
			isShared = isShared || isPullSecrets(slot) && len(path) <= 2
			if slot.Role == value.ValuesKey && isShared && !value.IsTrue(slot.Default) && slot.Kinds != value.Bool && !slices.Contains(shared, slot) {
				shared = append(shared, slot)
			}
		}
	}
	return shared
}
