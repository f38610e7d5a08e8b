package rules

import (
	"regexp"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/internal/source"
)

var _ = register(&Rule{
	Name:     "api-unreachable",
	Summary:  "A dead branch whose job is to give an apiVersion, so no cluster gets it.",
	Severity: "warning; note if only the supported range of versions kills it",
	Text: `It is proved as ` + "`dead-branch`" + ` is, and is reported in its place. The usual cause is a wider version test that comes first,
so that the old API outlives its removal.`,
	Example: Example{
		Template: `{{- if semverCompare ">=1.8-0" .Capabilities.KubeVersion.Version }}
apiVersion: batch/v1beta1
{{- else if semverCompare ">=1.21-0" .Capabilities.KubeVersion.Version }}
apiVersion: batch/v1
{{- end }}
kind: CronJob
`,
		Mended: `{{- if semverCompare ">=1.21-0" .Capabilities.KubeVersion.Version }}
apiVersion: batch/v1
{{- else }}
apiVersion: batch/v1beta1
{{- end }}
kind: CronJob
`,
	},
	check: func(p *Pass) []Finding { return p.deadArms(true) },
})

var apiVersionText = regexp.MustCompile(`^(?:apiVersion:\s*)?["']?((?:[a-z0-9.-]+/)?v\d+(?:(?:alpha|beta)\d*)?)["']?(?:\s+kind:.*)?$`)

// givenAPIVersion returns the first apiVersion in an arm that prints nothing else, or "".
func givenAPIVersion(body *parse.ListNode) (first string) {
	only := true
	note := func(text string) {
		if text = strings.TrimSpace(text); text == "" || text == "%s" {
			return
		}
		if m := apiVersionText.FindStringSubmatch(text); m == nil {
			only = false
		} else if first == "" {
			first = m[1]
		}
	}
	source.Inspect(body, func(node parse.Node) {
		switch node := node.(type) {
		case *parse.TextNode:
			note(string(node.Text))
		case *parse.ActionNode:
			words := node.Pipe.Cmds[0].Args
			if words[0].Type() != parse.NodeString && !strings.HasPrefix(words[0].String(), "print") {
				return
			}
			for _, word := range words {
				if literal, ok := word.(*parse.StringNode); ok {
					note(literal.Text)
				}
			}
		}
	})
	if !only {
		return ""
	}
	return first
}
