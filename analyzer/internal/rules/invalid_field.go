package rules

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/trial"
)

var _ = register(&Rule{
	Name:     "invalid-field",
	Summary:  "An object gets a field that its kind lacks, or a value of the wrong type.",
	Severity: "error; warning if a key that the user is meant to supply is left empty, or if a bundled CRD is the judge",
	Text: `The API server refuses a value of the wrong type. It drops an unknown field, or with strict validation refuses that too.
The fields are those of ` + "`k8s.io/api`" + ` at each minor from 1.16 on. Custom resources are held to the CRDs in the chart, then to those of ` + "`--crds`" + `,
then to the bundled ones; the cluster's may be newer than those. ` + "`metadata`" + ` is checked in every kind.

A block from ` + "`toYaml`" + ` that lands beside its key, or under another, is reported in any kind, with the width that it needs.

A field that is newer than a version which ` + "`kubeVersion` or `--kube-version`" + ` promises is reported too, unless the user asks for it by
setting its value. Keys and values that a user would supply are not judged; the defaults of values.yaml are, and the chart's own examples
where they land without quotes, or have another shape than their field.`,
	Example: Example{
		Values:   "port: 8080\n",
		Template: "apiVersion: v1\nkind: ConfigMap\ndata:\n  port: {{ .Values.port }}\n",
		Mended:   "apiVersion: v1\nkind: ConfigMap\ndata:\n  port: {{ .Values.port | quote }}\n",
	},
	check: func(p *Pass) []Finding {
		blocks := p.misplacedBlocks()
		slips := slices.DeleteFunc(slices.Concat(p.mangled(), p.unquoted()), func(f Finding) bool { return !isMistyped(f) })
		return slices.Concat(blocks, slips, slices.DeleteFunc(p.flawsOf(manifest.BadField, p.describeField), func(field Finding) bool {
			return slices.ContainsFunc(blocks, func(block Finding) bool { return block.At == field.At })
		}))
	},
})

func (p *Pass) describeField(flaw *trial.Flaw, f *Finding) {
	field := flaw.Field
	f.API = &flaw.Type
	if _, origin := p.catalog().Of(flaw.Type); origin == schema.Bundled && !strings.HasPrefix(field.Path, "metadata") {
		f.Severity = Warning
	}
	switch field.Fault {
	case schema.Unknown:
		f.Message = fmt.Sprintf("%s %s has no field %s", flaw.Type.APIVersion, flaw.Type.Kind, field.Path)
		if f.Help = helpForUnknown(field); flaw.Beside != "" {
			f.Help = fmt.Sprintf("%s, so that it lands under %s", f.widen(f.At, flaw.Short), flaw.Beside)
		}
	case schema.WrongType:
		f.Message, f.Help = describeWrongType(flaw.Type.Kind, field)
	case schema.TooNew:
		f.Message = fmt.Sprintf("%s has %s only from Kubernetes 1.%d, but older versions are promised to work", flaw.Type.Kind, field.Path, field.Minor)
		f.Help = fmt.Sprintf("emit it only on 1.%d and later, or raise kubeVersion", field.Minor)
		f.Versions = p.versionsOf(p.And(flaw.Guard, p.WhereKube(func(k kube.Version) bool { return k.Minor < field.Minor })))
		f.Relate(p.root().KubeVersionAt, "the supported versions are set here")
	case schema.Removed:
		f.Message = fmt.Sprintf("%s lost the field %s in Kubernetes 1.%d", flaw.Type.Kind, field.Path, field.Minor)
		f.Help = "remove it"
		f.Versions = p.versionsOf(p.And(flaw.Guard, p.WhereKube(func(k kube.Version) bool { return k.Minor >= field.Minor })))
	}
	if f.At.File == p.root().ValuesFile {
		f.Relate(flaw.At, "it is printed here")
	} else if len(flaw.Prints) == 1 && flaw.Unset == nil && flaw.Example == nil {
		f.Relate(p.defaultAt(flaw.Prints[0]), "it comes from this default")
	}
}

func helpForUnknown(field schema.Problem) string {
	meant := nearest(field.Key.Value, field.Siblings)
	switch {
	case field.Elsewhere != nil:
		return "it is a field of " + strings.Join(field.Elsewhere, " and ")
	case field.Belongs == schema.TopLevel:
		return "it belongs at the top level; check the indentation"
	case field.Belongs != "":
		return "it belongs in " + field.Belongs + "; check the indentation"
	case meant != "":
		return "did you mean " + meant + "?"
	}
	return "remove it: " + field.Owner + " has no such field"
}

func lacksEncoding(field schema.Problem) bool { return field.Malformed && field.Owner == "Secret" }

func describeWrongType(kind string, field schema.Problem) (message, help string) {
	got := map[yaml.Kind]string{yaml.MappingNode: "a map", yaml.SequenceNode: "a list"}[field.Value.Kind]
	if got == "" {
		got = shortened(field.Value.Value)
		if field.Value.Style != 0 {
			got = fmt.Sprintf("the string %q", got)
		}
	}
	switch {
	case lacksEncoding(field):
		help = "pipe it through b64enc, or put it under stringData"
	case field.Value.Kind != yaml.ScalarNode, field.Malformed:
	case field.Want == "a string":
		help = "quote it"
	case field.Value.Style != 0:
		help = "do not quote it"
	}
	return fmt.Sprintf("%s of %s must be %s, but gets %s", field.Path, kind, field.Want, got), help
}
