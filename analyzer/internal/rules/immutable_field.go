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

// ImmutableField has findings from package upgrade too.
var ImmutableField = register(&Rule{
	Name:     "immutable-field",
	Summary:  "A field that Kubernetes never lets change depends on the version of the chart or of the app, or an upgrade changes it.",
	Severity: "warning; error in diff",
	Text: `The first install works, and the next upgrade fails. The fields are the selector of a workload, the claim templates and the service name
of a StatefulSet, and the pod template of a Job that stays: one that is no hook, has no time to live, and has the same name in each version.

Between two versions, ` + "`chartvet diff`" + ` also compares the other fields of a StatefulSet that are fixed, a Service's cluster IP, a claim's class
and a size that shrinks, a binding's role, a Secret's type, and the data of an immutable ConfigMap or Secret.`,
	Example: Example{
		Template: exampleDeployment + "      version: {{ .Chart.Version }}\n",
		Mended:   exampleDeployment,
	},
	isLate: true,
	check: func(p *Pass) []Finding {
		return objectQuery[*objects.Fault]{find: findImmutables, narrow: p.narrowToVersioned, severity: Warning}.findings(p)
	},
})

const exampleDeployment = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: demo
spec:
  template:
    metadata:
      labels: {app: demo, version: {{ .Chart.Version }}}
    spec:
      containers: [{name: app, image: "app:1"}]
  selector:
    matchLabels:
      app: demo
`

// findImmutables returns the fields that may not change and that spell a version. Only the view of all inputs tells whether that is by chance.
func findImmutables(r *objects.Release) (all []*objects.Fault) {
	for _, d := range r.OfKind(objects.Workloads...) {
		stays := r.All(d.Hook().Absent(), d.Get("metadata", "annotations", "argocd.argoproj.io/hook").Absent(), d.Get("spec", "ttlSecondsAfterFinished").Absent())
		for _, fixed := range d.Immutable() {
			for _, leaf := range fixed.Leaves() {
				g := r.And(stays, leaf.Where(func(text string) bool { return spellsVersion(text, d.File.Entry.Chart) }))
				if g != bdd.False {
					all = append(all, &objects.Fault{
						Guard: g, Field: leaf, Cause: d.Cause(fixed.Path()), Help: "leave the version out of it",
						Message: fmt.Sprintf("%s of %s cannot change, but holds a version, so the next upgrade fails", fixed.Path(), d.Kind),
					})
				}
			}
		}
	}
	return all
}

func spellsVersion(text string, c *chart.Chart) bool {
	return slices.ContainsFunc([]string{"Version", "AppVersion"}, func(key string) bool {
		version, _ := c.Metadata[key].(string)
		version, _, _ = strings.Cut(strings.TrimPrefix(version, "v"), "+")
		return version != "" && strings.Contains(text, version)
	})
}

func (p *Pass) narrowToVersioned(fault *objects.Fault) {
	isVersion := func(slot *value.Slot) bool {
		return slot.Role == value.Metadata && (strings.HasSuffix(slot.Key, "Version") || strings.HasSuffix(slot.Key, "Revision"))
	}
	name := fault.Field.Doc.Name()
	if !slices.ContainsFunc(fault.Field.Printed(), isVersion) || slices.ContainsFunc(name.Printed(), isVersion) {
		fault.Guard = bdd.False
	}
	// A name that is not known may be new each time.
	fault.Guard = p.And(fault.Guard, name.Where(func(string) bool { return true }))
	if fault.Field.Doc.Kind == "Job" {
		fault.Help = "make the Job a hook, or put the version into its name"
	}
}
