package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
)

var _ = register(&Rule{
	Name:     "missing-namespace",
	Summary:  "An object lacks the namespace that most of the chart's objects get.",
	Severity: "warning; note unless a value can part it from the others",
	Text: `If a value such as ` + "`namespaceOverride`" + ` moves the others, this one stays behind, and cannot reach them. So does a field that names
the release's namespace for them, such as the subject of a binding. Otherwise ` + "`helm install`" + ` puts it in the right place, but the output
of ` + "`helm template`" + ` goes wherever ` + "`kubectl`" + ` points. An object with a namespace key of its own in the values is left alone.`,
	Example: Example{
		Values:   "namespaceOverride: \"\"\n",
		Template: exampleMoved + "\n",
		Mended:   exampleMoved + exampleNamespace + "\n",
	},
	isLate: true, needsAllFiles: true,
	check: checkNamespaces,
})

const (
	exampleNamespace = "\n  namespace: {{ .Values.namespaceOverride | default .Release.Namespace }}"
	exampleMoved     = "apiVersion: v1\nkind: Secret\nmetadata:\n  name: demo" + exampleNamespace + "\n---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: demo" +
		exampleNamespace + "\n---\napiVersion: v1\nkind: ServiceAccount\nmetadata:\n  name: demo"
)

// A stray is an object in the release's namespace, or a field that names that.
type stray struct {
	objects.Fault
	isObject bool
}

func findStrays(r *objects.Release) (all []*stray) {
	for _, d := range r.Documents {
		if namespaced, _ := r.Catalog.IsNamespaced(d.Type); namespaced {
			namespace := d.Namespace()
			for _, s := range []objects.Fault{
				{Guard: namespace.Unset(), Field: namespace.Parent, Message: "the " + d.Kind + " has no namespace"},
				{Guard: namespace.Is(r.Namespace), Field: namespace, Message: "the " + d.Kind + " stays in the release's namespace"},
			} {
				if s.Guard != bdd.False {
					all = append(all, &stray{s, true})
				}
			}
		}
		for _, field := range d.NamespaceMentions() {
			if g := field.Is(r.Namespace); g != bdd.False {
				all = append(all, &stray{Fault: objects.Fault{Guard: g, Field: field, Message: fmt.Sprintf("%s of %s names the release's namespace", field.Path(), d.Kind)}})
			}
		}
	}
	return all
}

// A habit is how the objects of one chart get their namespace.
type habit struct {
	all, placed []*objects.Document
	// mover is the value that moves them, and moved are those that it does. It may be nil.
	mover *value.Slot
	moved []*objects.Document
}

func (p *Pass) habitOf(c *chart.Chart) (h habit) {
	r, byMover := p.release(), map[*value.Slot][]*objects.Document{}
	for _, d := range r.Documents {
		if namespaced, _ := r.Catalog.IsNamespaced(d.Type); !namespaced || d.File.Entry.Chart != c || slices.ContainsFunc(h.all, d.IsFormOf) {
			continue
		}
		if h.all = append(h.all, d); d.Namespace().Unset() == bdd.False {
			h.placed = append(h.placed, d)
		}
		for _, slot := range moversOf(d.Namespace()) {
			if byMover[slot] = append(byMover[slot], d); len(byMover[slot]) > len(h.moved) {
				h.mover, h.moved = slot, byMover[slot]
			}
		}
	}
	// A value that is named for the whole chart is meant for all its objects, however few follow it.
	if len(h.moved) < 2 || 2*len(h.moved) <= len(h.all) && !strings.HasSuffix(h.mover.Key, "amespaceOverride") || len(h.mover.Path()) > 1 && 2*len(h.moved) <= len(h.all) {
		h.mover = nil
	}
	return h
}

func moversOf(namespace *objects.Field) []*value.Slot {
	var slots []*value.Slot
	for _, word := range namespace.Words() {
		slots = append(slots, namespace.Doc.Suppliers(word.Value)...)
	}
	return slots
}

func checkNamespaces(p *Pass) []Finding {
	habits := map[*chart.Chart]habit{}
	return objectQuery[*stray]{find: findStrays, severity: Warning, narrow: func(s *stray) {
		doc := s.Field.Doc
		if _, known := habits[doc.File.Entry.Chart]; !known {
			habits[doc.File.Entry.Chart] = p.habitOf(doc.File.Entry.Chart)
		}
		p.narrowStray(s, habits[doc.File.Entry.Chart])
	}}.findings(p)
}

func (p *Pass) narrowStray(s *stray, h habit) {
	doc, named := s.Field.Doc, s.Field
	isBare := named.Key == "metadata"
	if isBare {
		named = doc.Namespace()
	}
	followsRelease := isBare || slices.ContainsFunc(named.Printed(), func(slot *value.Slot) bool { return slot.Role == value.Metadata })
	switch {
	case h.mover != nil && followsRelease && (moversOf(named) == nil || !s.isObject && !slices.Contains(moversOf(named), h.mover) && named.Key == "value"):
		s.Guard, s.Other, s.OtherIs = p.And(s.Guard, p.Truthy(h.mover.Term())), h.moved[0].Namespace(), "this one moves"
		s.Remark, s.Help = ", while "+h.mover.String()+" moves the others", "give it its namespace as the others get theirs"
		if 2*len(h.moved) <= len(h.all) { // the chart has not taken the value up
			s.Cause, s.Remark = h.mover.String(), fmt.Sprintf(", as %s moves only %d of the chart's %d objects", h.mover, len(h.moved), len(h.all))
		}
	case isBare && h.mover == nil && len(h.placed) > 1 && 2*len(h.placed) >= len(h.all):
		s.IsLenient, s.Other, s.OtherIs = true, h.placed[0].Namespace(), "this one has"
		s.Remark, s.Help = fmt.Sprintf(", although %d of the chart's %d objects have one", len(h.placed), len(h.all)), "add namespace: {{ $.Release.Namespace }}"
	default:
		s.Guard = bdd.False
	}
}
