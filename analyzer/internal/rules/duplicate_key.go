package rules

import (
	"fmt"

	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/trial"
)

var _ = register(&Rule{
	Name:     "duplicate-key",
	Summary:  "A mapping gets one key twice.",
	Severity: "warning; note where a user's map overrides a key on purpose",
	Text: `Helm keeps the last value and drops the first without a word. Kustomize, and so Flux and most post-renderers, refuse the document.

Keys that a user would add to a map are not compared with the chart's own.`,
	Example: Example{
		Values:   "debug: false\n",
		Template: "level: info\n{{- if .Values.debug }}\nlevel: debug\n{{- end }}\n",
		Mended:   "level: {{ ternary \"debug\" \"info\" .Values.debug }}\n",
	},
	check: func(p *Pass) []Finding { return p.flawsOf(manifest.DuplicateKey, describeDuplicate) },
})

func describeDuplicate(flaw *trial.Flaw, f *Finding) {
	f.Severity, f.Message = Warning, fmt.Sprintf("the key %q is given twice, and the first value is lost", flaw.Name)
	f.Help = "remove one of the two, or make their conditions exclude each other"
	switch {
	case flaw.Name == "apiVersion", flaw.Name == "kind" && f.Output[f.BadLine][0] != ' ':
		f.Message, f.Help = "two objects run together into one document, and the first is lost", "put --- between them"
	case flaw.InDefault != nil:
		f.Severity, f.Help = Note, "if "+flaw.Prints[0].String()+" is meant to override it, merge the two before they are printed"
	case flaw.Twin == flaw.At:
		f.Help = "each iteration of the loop gives it again; start each with a dash, to make it an item of a list"
	}
	f.relate(flaw.Twin, "the first one")
}
