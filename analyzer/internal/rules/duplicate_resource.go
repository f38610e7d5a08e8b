package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
)

var _ = register(&Rule{
	Name:     "duplicate-resource",
	Summary:  "Two documents have the same group, kind, namespace and name.",
	Severity: "error; warning if one of them is the Secret that a Certificate makes",
	Text: `Helm then fails to install the second, or lets it replace the first. The usual causes are a name that was copied with its file,
and a loop whose name leaves out the item. Hooks are compared only with hooks of the same events.`,
	Example: Example{
		Values:   "targets: []\n",
		Template: "{{- range .Values.targets }}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: target\n{{- end }}\n",
		Mended:   "{{- range .Values.targets }}\n---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: target-{{ .name }}\n{{- end }}\n",
	},
	isLate: true,
	check: func(p *Pass) []Finding {
		return objectQuery[*objects.Fault]{find: findDuplicates, narrow: narrowDuplicate, severity: Error}.findings(p)
	},
})

func findDuplicates(r *objects.Release) (all []*objects.Fault) {
	type identity struct{ group, kind, name string }
	type named struct {
		*objects.Document
		where bdd.Guard
	}
	documents := slices.Clone(r.Documents) // Helm installs those of one kind by the names of their files
	slices.SortStableFunc(documents, func(a, b *objects.Document) int { return strings.Compare(a.File.Entry.Name, b.File.Entry.Name) })
	earlier := map[identity][]named{}
	for _, d := range documents {
		for _, name := range d.Name().Words() {
			id := identity{kube.GroupOf(d.APIVersion), d.Kind, name.Value}
			for _, first := range earlier[id] {
				g := r.And(first.where, name.Guard)
				if g == bdd.False || name.Value == "" || yamltree.IsSupplied(name.Value) {
					continue
				}
				if g = r.All(g, agree(r, first.Namespace(), d.Namespace(), r.Namespace), agree(r, first.Hook(), d.Hook(), "")); g != bdd.False {
					all = append(all, &objects.Fault{
						Guard: g, Field: d.Name(), About: name.Value, Among: []string{d.Kind}, IsOfItems: d.IsFormOf(first.Document), Other: first.Name(), OtherIs: "the first one",
						Message: fmt.Sprintf("the %s %s is emitted twice", d.Kind, name.Value), Help: "give each its own name, or make their conditions exclude each other",
					})
				}
			}
			earlier[id] = append(earlier[id], named{d, name.Guard})
		}
	}
	return append(all, overwrittenSecrets(r)...)
}

// overwrittenSecrets finds the Certificates for which cert-manager makes a Secret that the chart makes too, with other content.
func overwrittenSecrets(r *objects.Release) (all []*objects.Fault) {
	for _, d := range r.OfKind("Certificate") {
		field := d.Get("spec", "secretName")
		for _, name := range field.Words() {
			for _, other := range r.Names("Secret").Fields(name.Value) {
				isOther := r.And(other.Doc.Get("data").Lacks("tls.crt"), other.Doc.Get("stringData").Lacks("tls.crt"))
				if g := r.All(name.Guard, other.Is(name.Value), isOther, agree(r, d.Namespace(), other.Doc.Namespace(), r.Namespace)); g != bdd.False && other.Doc.Kind == "Secret" && !yamltree.IsSupplied(name.Value) {
					all = append(all, &objects.Fault{
						Guard: g, Field: field, About: name.Value, Among: []string{"Secret"}, Other: other, OtherIs: "the chart's own", IsLenient: true,
						Message: fmt.Sprintf("the Certificate makes the Secret %s, which the chart emits too", name.Value), Help: "give the Certificate a Secret of its own",
					})
				}
			}
		}
	}
	return all
}

// narrowDuplicate leaves it to the user if two values give the names or the namespaces, which just have the same default.
func narrowDuplicate(fault *objects.Fault) {
	first := append(fault.Other.Printed(), fault.Other.Doc.Namespace().Printed()...)
	isOtherItem := func(slot *value.Slot) bool { return slot.Invented && !slices.Contains(first, slot) }
	if slices.ContainsFunc(fault.Field.Doc.Namespace().Printed(), isOtherItem) || slices.ContainsFunc(fault.Field.Printed(), func(slot *value.Slot) bool {
		return slot.Role == value.ValuesKey && value.IsTrue(slot.Default) && !slices.Contains(first, slot)
	}) {
		fault.Guard = bdd.False
	}
}

// agree returns where two fields are surely the same text. One that is not there counts as preset.
func agree(r *objects.Release, a, b *objects.Field, preset string) bdd.Guard {
	isPreset := func(f *objects.Field) bdd.Guard { return r.Or(f.Is(preset, ""), f.Absent()) }
	g := r.And(isPreset(a), isPreset(b))
	for _, word := range a.Words() {
		g = r.Or(g, r.And(word.Guard, b.Is(word.Value)))
	}
	return g
}
