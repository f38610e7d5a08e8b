package rules

import (
	"fmt"

	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
)

var _ = register(&Rule{
	Name:     "version-misread",
	Summary:  "The cluster's Minor is ordered as text, or turned into a number with its plus sign.",
	Severity: "warning; error if it leads to an unserved API or a failure, which is then not reported again",
	Text: "`.Capabilities.KubeVersion.Minor`" + ` is text. As text, "30" sorts before "9". On EKS it is "30+", and ` + "`int`" + ` silently turns that into 0.
Ordering as text is reported only if it gives a wrong answer on one of the searched versions.`,
	Example: Example{
		Template: "{{- if ge (int .Capabilities.KubeVersion.Minor) 21 }}\nsuspend: false\n{{- end }}\n",
		Mended:   "{{- if semverCompare \">=1.21-0\" .Capabilities.KubeVersion.Version }}\nsuspend: false\n{{- end }}\n",
	},
	check: func(p *Pass) []Finding {
		return p.misreadings(describeMisreadMinor, funcs.MinorOrderedAsText, funcs.MinorLosesNumber)
	},
})

func describeMisreadMinor(o *eval.Observation, f *Finding) {
	f.Help = `use semverCompare ">=1.N-0" .Capabilities.KubeVersion.Version`
	minor := f.Witness.Replay.Kube.MinorText()
	if o.What == funcs.MinorLosesNumber {
		f.Message = fmt.Sprintf("Minor is %q on EKS, and %s turns that into 0", minor, o.Detail)
	} else {
		f.Message = fmt.Sprintf("Minor is ordered as text, which puts %q on the wrong side of %q", minor, o.Detail)
	}
}
