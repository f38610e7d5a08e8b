package rules

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
	"github.com/chartvet/chartvet/internal/near"
)

var _ = register(&Rule{
	Name:     "unmatched-selector",
	Summary:  "A selector misses the pods or Services that it is meant for, or they lack the port that it names.",
	Severity: "warning",
	Text: `The selectors are those of Services, PodDisruptionBudgets, NetworkPolicies, PodMonitors and ServiceMonitors.
Pods may come from an operator or belong to the cluster, so only a near miss of the chart's own is reported: they are selected under other values,
or they lack just one label or spell it otherwise. A port that is off by its own switch is left alone.`,
	Example: Example{
		Template: exampleService + "workers}\n---\n" + exampleLabelledPod,
		Mended:   exampleService + "worker}\n---\n" + exampleLabelledPod,
	},
	isLate: true, needsAllFiles: true,
	check: func(p *Pass) []Finding {
		return objectQuery[*unmatched]{find: findUnmatched, narrow: p.narrowUnmatched, severity: Warning}.findings(p)
	},
})

const (
	exampleService     = "apiVersion: v1\nkind: Service\nmetadata:\n  name: demo\nspec:\n  clusterIP: None\n  selector: {app: demo, role: "
	exampleLabelledPod = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: demo\n  labels: {app: demo, role: worker}\nspec:\n  containers: [{name: app, image: \"app:1\"}]\n"
)

// An unmatched selector picks nothing because of one label, or nothing with a port.
type unmatched struct {
	objects.Fault
	// near is what it would pick but for the label. It is nil for a port.
	near *objects.Document
	// picksNear is set if it does pick that under other values, and picksAny if it may pick anything.
	picksNear, picksAny bool
	// sharesLabel is set if that has some label as wanted, and hasLabel if it can have this one.
	sharesLabel, hasLabel bool
	// sound holds where it surely picks something, with the port if that is the matter.
	sound bdd.Guard
}

// A candidate is a document that a selector may pick.
type candidate struct {
	*objects.Document
	// picked holds where it may be picked, sure where it is, and shares where one label agrees.
	picked, sure, shares bdd.Guard
	differs              []bdd.Guard // for each label of the selector
}

func findUnmatched(r *objects.Release) (all []*unmatched) {
	for _, d := range r.Documents {
		if selector := d.Selector(); selector != nil {
			r.Try(budget.Reading, budget.Queries, func() { all = append(all, unmatchedOf(r, selector)...) })
		}
	}
	return all
}

func unmatchedOf(r *objects.Release, selector *objects.Selector) (all []*unmatched) {
	var labels []*objects.Field
	for _, key := range selector.Labels.Keys() {
		labels = append(labels, selector.Labels.Get(key))
	}
	selects := r.All(selector.Labels.Filled(), selector.Labels.Unseen().Not(), r.Unseen().Not())
	if selects == bdd.False {
		return nil
	}
	var candidates []candidate
	var some, sure bdd.Guard
	for _, d := range r.OfKind(selector.Kinds...) {
		c := candidate{Document: d, picked: r.And(selects, d.Guard), sure: r.And(selects, d.Guard)}
		for _, label := range labels {
			agrees, differs := r.Compare(label, d)
			c.picked, c.shares, c.differs = r.And(c.picked, differs.Not()), r.Or(c.shares, agrees), append(c.differs, differs)
			c.sure = r.And(c.sure, r.Or(agrees, label.Absent()))
		}
		candidates, some, sure = append(candidates, c), r.Or(some, c.picked), r.Or(sure, c.sure)
	}
	for _, c := range candidates {
		for i, label := range labels {
			g := r.All(c.differs[i], some.Not(), selects, c.Guard)
			for j := 0; j < len(labels) && g != bdd.False; j++ {
				if j < i || j > i && c.sure == bdd.False {
					g = r.And(g, c.differs[j].Not())
				}
			}
			if g != bdd.False {
				all = append(all, &unmatched{
					Fault: labelFault(g, label, c.Document, selector.Kinds), near: c.Document, sound: sure,
					picksNear: c.sure != bdd.False, picksAny: some != bdd.False, sharesLabel: c.shares != bdd.False, hasLabel: r.Overlap(label.Set(), c.differs[i].Not()),
				})
			}
		}
	}
	for _, port := range selector.Ports {
		all = append(all, unmatchedPorts(r, port, candidates, selector.Kinds)...)
	}
	return all
}

func describePicked(d *objects.Document) string {
	if d.Kind == "Service" || d.Kind == "Pod" {
		return "the " + d.Kind
	}
	return "the pod of the " + d.Kind
}

func labelFault(g bdd.Guard, label *objects.Field, near *objects.Document, kinds []string) objects.Fault {
	has := "has no such label"
	if words := near.Labels().Get(label.Key).Words(); words != nil {
		has = "has " + words[0].Value
	}
	return objects.Fault{
		Guard: g, Field: label, Among: kinds, Cause: label.Doc.Cause("labels"), Other: near.Labels().Get(label.Key), OtherIs: "the labels that it is meant for",
		Message: fmt.Sprintf("the %s selects nothing: it asks for %s: %s, and %s %s", label.Doc.Kind, label.Key, label.Words()[0].Value, describePicked(near), has),
		Help:    "give both their labels with one helper",
	}
}

func unmatchedPorts(r *objects.Release, port *objects.Field, candidates []candidate, kinds []string) (all []*unmatched) {
	for _, name := range port.Words() {
		if name.ShortTag() != "!!str" || name.Value == "" || yamltree.IsSupplied(name.Value) {
			continue
		}
		var picked, may, has bdd.Guard
		var other *objects.Field
		for _, c := range candidates {
			if c.picked == bdd.False {
				continue
			}
			ports := r.Ports(c.Document)
			picked, may, has = r.Or(picked, c.sure), r.Or(may, r.And(c.picked, ports.Lacks(name.Value).Not())), r.Or(has, r.And(c.picked, ports.Where(name.Value)))
			if c.sure != bdd.False && (other == nil || ports.Has(name.Value)) {
				other = cmp.Or(ports.Field(name.Value), ports.Field(likeliestPort(name.Value, ports.Names())), c.Name())
			}
		}
		if g := r.All(name.Guard, picked, may.Not()); g != bdd.False {
			all = append(all, &unmatched{sound: has, Fault: objects.Fault{
				Guard: g, Field: port, Check: "port", About: name.Value, Among: kinds, Other: other, OtherIs: "what it selects",
				Message: fmt.Sprintf("the %s names the port %s, and %s that it selects has none of that name", port.Doc.Kind, name.Value, describePicked(other.Doc)),
				Help:    "give both the same name, under the same condition",
			}})
		}
	}
	return all
}

// likeliestPort returns a name that shares a word with another, or else the first.
func likeliestPort(name string, names []string) string {
	i := slices.IndexFunc(names, func(other string) bool {
		return slices.ContainsFunc(near.Words(other), func(word string) bool { return slices.Contains(near.Words(name), word) })
	})
	return append(names, "")[max(i, 0)]
}

func (p *Pass) narrowUnmatched(u *unmatched) {
	if u.near == nil || u.picksNear && u.hasLabel || (u.picksNear || !u.picksAny) && u.sharesLabel && p.isNearMiss(u.Field, u.Other) {
		u.Guard = p.And(u.Guard, p.whereLeftOn(u.sound))
	} else {
		u.Guard = bdd.False
	}
	if r := p.release(); u.Guard != bdd.False && u.near != nil && u.near.Pod() != nil { // an operator may make the pods that it is meant for
		for _, wanted := range u.Field.Words() {
			u.Guard = p.And(u.Guard, p.Or(r.AskedOfController(wanted.Value), r.NamedAfterOperated(wanted.Value)).Not())
		}
	}
}

// isNearMiss reports whether a label is spelt like the one that a selector wants, or is missing although the chart gives it to others.
// A label that the chart gives to nothing comes from a controller, or from the application itself.
func (p *Pass) isNearMiss(wanted, label *objects.Field) bool {
	if label.Words() == nil {
		return wanted.Is("true", "false") == bdd.False && slices.ContainsFunc(p.release().Documents, func(d *objects.Document) bool {
			return d.Labels().Get(wanted.Key).Words() != nil && (d.Pod() != nil || strings.HasPrefix(wanted.Key, "app"))
		})
	}
	return slices.ContainsFunc(wanted.Words(), func(want objects.Word) bool {
		return label.Where(func(has string) bool {
			return nearest(want.Value, []string{has}) != "" || strings.Contains(has, want.Value) || strings.Contains(want.Value, has)
		}) != bdd.False
	})
}
