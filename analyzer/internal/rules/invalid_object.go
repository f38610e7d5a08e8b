package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/trial"
	"github.com/chartvet/chartvet/analyzer/internal/validate"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
)

var _ = register(&Rule{
	Name:     "invalid-object",
	Summary:  "The API server refuses an object for more than the names and types of its fields.",
	Severity: "error; warning if only server-side apply or a bundled CRD refuses it",
	Text: `A required field is missing, a value is not in its enum, a name or a label has the wrong syntax, two fields exclude each other,
two items of a list have one key, a mount has no volume, or a selector does not meet its own template.
Custom resources are held to the CRDs in the chart, then to those of ` + "`--crds`" + `, then to the bundled ones.

What the user supplies is taken to be proper. Nothing is reported where filling an empty key beside the switch mends the fault.`,
	Example: Example{
		Values:   "cache: true\n",
		Template: examplePod + "      volumeMounts: [{name: cache, mountPath: /cache}]\n  {{- if .Values.cache }}\n  volumes: [{name: cache, emptyDir: {}}]\n  {{- end }}\n",
		Mended:   examplePod + "  {{- if .Values.cache }}\n      volumeMounts: [{name: cache, mountPath: /cache}]\n  volumes: [{name: cache, emptyDir: {}}]\n  {{- end }}\n",
	},
	isLate: true,
	followsFrom: func(f, earlier Finding) bool { // the key that a misplaced block leaves empty
		return earlier.Rule == "invalid-field" && slices.ContainsFunc(earlier.Related, func(r Related) bool { return r.At == f.At })
	},
	check: func(p *Pass) []Finding {
		return objectQuery[*objects.Fault]{find: validate.Faults, narrow: p.narrowInvalid, isExcused: p.followsFromFlaw, severity: Error}.findings(p)
	},
})

const examplePod = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: demo\nspec:\n  containers:\n    - name: app\n      image: app:1\n"

// narrowInvalid leaves it to the user if they switch off all that would fill an optional field.
func (p *Pass) narrowInvalid(fault *objects.Fault) {
	if fault.Check != validate.NullOnApply {
		return
	}
	byDefault, _ := p.Defaults.Holds(fault.Guard)
	fault.NeedsNoBlank = bdd.Of(byDefault)
	needed, _ := p.Influences(value.Boolean(fault.Field.There()))
	filling, _ := p.Influences(value.Boolean(fault.Field.Set()))
	for _, slot := range filling {
		if slot.Role == value.ValuesKey && slot.Tested && !slices.Contains(needed, slot) {
			fault.Guard = p.And(fault.Guard, p.Truthy(slot.Term())^bdd.Of(!value.IsTrue(slot.Default)))
		}
	}
}

// followsFromFlaw reports whether a field is missing or wrong because it is misspelt, misplaced or mistyped, which has its own finding.
func (p *Pass) followsFromFlaw(fault, _ *objects.Fault, w *witness.Witness) bool {
	field := fault.Field
	holder := cmp.Or(field.Parent, field).Path()
	return slices.ContainsFunc(p.flaws(), func(flaw *trial.Flaw) bool {
		isNear := flaw.Class == manifest.DuplicateKey || strings.HasPrefix(flaw.Name, holder) || strings.HasSuffix(flaw.Name, "."+field.Key) ||
			flaw.Field.Belongs != "" && strings.HasPrefix(field.Path(), flaw.Field.Belongs)
		return flaw.Entry == field.Doc.File.Entry && isNear && flaw.HappensIn(w.Assignment)
	})
}
