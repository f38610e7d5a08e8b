package objects

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
)

// operated returns the custom resources of which it is not known what their operators make.
func (r *Release) operated() []*Document {
	return slices.DeleteFunc(slices.Clone(r.Documents), func(d *Document) bool {
		return kube.OfKind(d.Kind) != nil || schema.IsBundled(d.Type) || d.Kind == "CustomResourceDefinition"
	})
}

// NamedAfterOperated returns where a name holds that of such a resource.
func (r *Release) NamedAfterOperated(name string) (g bdd.Guard) {
	for _, d := range r.operated() {
		g = r.Or(g, d.Name().Where(func(own string) bool { return own != "" && strings.Contains(name, own) }))
	}
	return g
}

// OperatedInstead returns where such a resource takes the place of an object: the two are never emitted together.
func (r *Release) OperatedInstead(emitted bdd.Guard) (g bdd.Guard) {
	for _, d := range r.operated() {
		if !r.Overlap(d.Guard, emitted) {
			g = r.Or(g, d.Guard)
		}
	}
	return g
}

// AskedOfController returns where an object has a text in a field from which a controller may make another object, or a pod's label.
func (r *Release) AskedOfController(text string) bdd.Guard { return r.askedOfControllers().Where(text) }

func (r *Release) askedOfControllers() *Offer {
	if r.asked == nil {
		var fields []*Field
		for _, d := range r.operated() {
			r.Try(budget.Reading, budget.Queries, func() { fields = slices.Concat(fields, []*Field{d.Name()}, d.Get("spec").Leaves()) })
		}
		for _, d := range r.OfKind("Ingress") { // for cert-manager
			fields = append(fields, d.All("spec.tls[].secretName")...)
		}
		for _, d := range r.OfKind("Service") {
			fields = append(fields, d.Get("metadata", "annotations", "service.beta.openshift.io/serving-cert-secret-name"),
				d.Get("metadata", "annotations", "service.alpha.openshift.io/serving-cert-secret-name"))
		}
		r.asked = r.offer(fields, bdd.False)
	}
	return r.asked
}

// MayCreate reports whether on some input a role lets a pod make objects of a kind, as for a Job that generates keys.
func (r *Release) MayCreate(kind string) bool {
	for _, d := range r.OfKind("Role", "ClusterRole") {
		for _, rule := range d.All("rules[]") {
			has := func(list, word string) bool { return r.Offer([]*Field{rule}, list).Has(word) }
			if has("resources[]", strings.ToLower(kind)+"s") && has("verbs[]", "create") {
				return true
			}
		}
	}
	return false
}

// MadeAtRunTime returns where a controller may make an object that the release does not hold.
func (r *Release) MadeAtRunTime(kind, name string) (g bdd.Guard) {
	switch kind {
	case "Secret", "ConfigMap":
		for _, field := range r.askedOfControllers().Fields(name) {
			// Most objects of a chart share one name, so only what is there to make such an object stands in for one of the chart's own.
			if !r.Names(kind).Has(name) || strings.Contains(field.Doc.Kind, kind) || field.Doc.Kind == "Service" {
				g = r.Or(g, field.Is(name))
			}
		}
	case "PersistentVolumeClaim":
		for _, d := range r.OfKind("StatefulSet") {
			named := d.Name().Where(func(own string) bool { return strings.Contains(name, "-"+own+"-") })
			g = r.Or(g, r.And(named, d.Get("spec", "volumeClaimTemplates").Set()))
		}
	}
	return g
}
