package objects

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
)

// A Selector is the labels by which an object picks pods or Services, and the names of the ports that it expects of them.
type Selector struct {
	Labels *Field
	Ports  []*Field
	// Kinds are those that it picks from.
	Kinds []string
}

var selectors = map[string]struct{ labels, ports string }{
	"Service":             {"spec.selector", "spec.ports[].targetPort"},
	"PodDisruptionBudget": {"spec.selector.matchLabels", ""},
	"NetworkPolicy":       {"spec.podSelector.matchLabels", ""},
	"PodMonitor":          {"spec.selector.matchLabels", "spec.podMetricsEndpoints[].port"},
	"ServiceMonitor":      {"spec.selector.matchLabels", "spec.endpoints[].port"},
}

// Selector returns that of a document, or nil.
func (d *Document) Selector() *Selector {
	paths, ok := selectors[d.Kind]
	if !ok {
		return nil
	}
	s := &Selector{Labels: d.Get(strings.Split(paths.labels, ".")...), Kinds: Workloads}
	if paths.ports != "" {
		s.Ports = d.All(paths.ports)
	}
	if d.Kind == "ServiceMonitor" {
		s.Kinds = []string{"Service"}
	}
	return s
}

// Labels returns those of a Service, or of the pods of a workload.
func (d *Document) Labels() *Field {
	if d.labels == nil {
		d.labels = cmp.Or(d.Pod(), d.Field).Get("metadata", "labels")
	}
	return d.labels
}

// Ports returns the names of the ports of a Service, or of the pods of a workload.
func (r *Release) Ports(d *Document) *Offer {
	if pod := d.Pod(); pod != nil {
		return r.Offer([]*Field{pod}, "spec.containers[].ports[].name", "spec.initContainers[].ports[].name")
	}
	return r.Offer([]*Field{d.Field}, "spec.ports[].name")
}

// labelsOfControllers are those that Kubernetes gives a pod beside those of its template.
var labelsOfControllers = strings.Fields(`statefulset.kubernetes.io/pod-name apps.kubernetes.io/pod-index controller-revision-hash pod-template-hash
	pod-template-generation job-name controller-uid batch.kubernetes.io/job-name batch.kubernetes.io/controller-uid batch.kubernetes.io/job-completion-index`)

// Compare returns where a document surely has a label as a selector wants it, and where it surely does not.
func (r *Release) Compare(wanted *Field, d *Document) (agrees, differs bdd.Guard) {
	if slices.Contains(labelsOfControllers, wanted.Key) {
		return bdd.False, bdd.False
	}
	label := d.Labels().Get(wanted.Key)
	for _, word := range wanted.Words() {
		agrees, differs = r.Or(agrees, r.And(word.Guard, label.Is(word.Value))), r.Or(differs, r.And(word.Guard, label.MayBe(word.Value).Not()))
	}
	return agrees, differs
}
