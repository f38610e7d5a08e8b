package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/trial"
)

var _ = register(&Rule{
	Name:     "invalid-yaml",
	Summary:  "A document does not parse.",
	Severity: "error; warning if a key that the user is meant to supply is left empty, or if it takes a text that needs quotes",
	Text: `Each line of output is compared with all that can come before it, whatever switches lie between, and empty lists and maps are tried filled.
The finding stands on the template line that most likely causes the error, and shows the broken output.

Text that a user supplies is taken to be proper: only its layout is judged. A proper schedule or host may start with a star, and so needs quotes.`,
	Example: Example{
		Values:   "labels: {}\n",
		Template: "labels:\n  app: demo\n  {{- with .Values.labels }}\n  {{- toYaml . | indent 2 }}\n  {{- end }}\n",
		Mended:   "labels:\n  app: demo\n  {{- with .Values.labels }}\n  {{- toYaml . | nindent 2 }}\n  {{- end }}\n",
	},
	check: func(p *Pass) []Finding {
		return append(p.flawsOf(manifest.Unparsable, describeBreak), slices.DeleteFunc(slices.Clone(p.unquoted()), isMistyped)...)
	},
})

func describeBreak(flaw *trial.Flaw, f *Finding) {
	f.Message, f.ShowsAll = "the output is not valid YAML: "+flaw.Excerpt(f.Witness.Replay).Complaint, true
	switch action := flaw.At.Text(); {
	case flaw.Trimmed == " ":
		f.Help = "remove the - from {{-: it trims the space before this"
	case flaw.Trimmed != "" && strings.Contains(action, " indent "):
		f.Help = "use nindent: the line break before this is trimmed away"
	case flaw.Trimmed != "":
		f.Help = "this lands on the line before; remove the - from the {{- or -}} that trims the line break between them"
	case flaw.Beside != "":
		f.Help = fmt.Sprintf("%s, so that it lands under %s", f.widen(flaw.At, flaw.Short), flaw.Beside)
	case flaw.WrongDefault != nil:
		f.Help = "if " + flaw.WrongDefault.String() + " is meant to be a list, make its default []; otherwise check the indentation"
	case strings.Contains(action, "indent "):
		f.Help = "check the width against the lines around it; indent adds to any spaces before the action"
	case strings.Contains(action, "toYaml"):
		f.Help = "pipe it through nindent, as it may have several lines"
	}
}
