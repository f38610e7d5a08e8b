package lsp_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

const switched = `-- values.yaml --
ingress:
  # -- Make an Ingress.
  # See <b>[docs](x)</b> ` + "```" + `
  enabled: false
## @param image.tag The tag to pull
base: &base
  tag: "1.0"
image:
  <<: *base
sub:
  port: 81 # the parent's
-- charts/sub/Chart.yaml --
apiVersion: v2
name: sub
version: 1.0.0
-- charts/sub/values.yaml --
port: 80
-- Chart.yaml --
` + manifest + `-- templates/_helpers.tpl --
{{- define "app.api" -}}
{{- if semverCompare ">=1.25-0" .Capabilities.KubeVersion.Version -}}
policy/v1
{{- else if semverCompare ">=1.21-0" .Capabilities.KubeVersion.Version -}}
policy/v1
{{- else -}}
policy/v1beta1
{{- end -}}
{{- end }}
-- templates/a.yaml --
{{- if and .Values.ingress.enabled (semverCompare ">=1.19-0 <1.25-0" .Capabilities.KubeVersion.Version) }}
# {{ with .Values.image }}{{ .tag }}{{ end }} {{ index $.Values "sub" "port" }} {{ .Values.none }}
{{- end }}
apiVersion: {{ include "app.api" . }}
kind: PodDisruptionBudget
# {{ template "app.api" . }} {{ $i := .Values.image }}{{ $i.tag }}
`

// on returns the position of the last character of some text in an ASCII file.
func (e *editor) on(name, text string) object {
	e.Helper()
	before, _, ok := strings.Cut(e.read(name), text)
	if !ok {
		e.Fatalf("%s lacks %q", name, text)
	}
	lines := strings.Split(before+text, "\n")
	return object{"position": at(len(lines)-1, len(lines[len(lines)-1])-1)}
}

func (e *editor) hover(name, text string) string {
	e.Helper()
	var h struct{ Contents struct{ Value string } }
	e.ask("hover", name, e.on(name, text), &h)
	return h.Contents.Value
}

func TestHover(t *testing.T) {
	e := start(t, switched)
	e.open(page)
	const (
		condition = "Holds: `Kubernetes 1.19 to 1.24 and ingress.enabled`\n\nTaken: `Kubernetes 1.19 to 1.24`"
		tag       = "`.Values.image.tag`: string, by default\n\n```yaml\n\"1.0\"\n```\n\n```text\nThe tag to pull\n```"
	)
	for text, want := range map[string]string{
		"{{- if":     condition,
		".enabled":   "`.Values.ingress.enabled`: boolean, by default\n\n```yaml\nfalse\n```\n\n````text\nMake an Ingress.\nSee <b>[docs](x)</b> ```\n````\n\n" + condition,
		"{{ .tag":    tag,
		"$i.tag":     tag,
		`"port"`:     "`.Values.sub.port`: number, by default\n\n```yaml\n81\n```\n\n```text\nthe parent's\n```",
		".none":      "`.Values.none` has no default",
		"apiVersion": "- `Kubernetes < 1.21` gets `policy/v1beta1 PodDisruptionBudget`\n- `Kubernetes >= 1.21` gets `policy/v1 PodDisruptionBudget`",
		"kind":       "",
	} {
		if got := e.hover(page, text); got != want {
			t.Errorf("hover on %s:\n%s\nwant\n%s", text, got, want)
		}
	}
}

func TestDefinition(t *testing.T) {
	e := start(t, switched)
	e.open(page)
	for text, want := range map[string]string{
		`include "app`:  "templates/_helpers.tpl 0:11-0:20",
		`template "app`: "templates/_helpers.tpl 0:11-0:20",
		".ingress":      "values.yaml 0:0-0:7",
		".enabled":      "values.yaml 3:2-3:9",
		"{{ .tag":       "values.yaml 6:2-6:5",
		`"port"`:        "values.yaml 10:2-10:6, charts/sub/values.yaml 0:0-0:4",
		".none":         "",
	} {
		if got := e.places("definition", page, text, false); got != want {
			t.Errorf("definition of %s: got %q, want %q", text, got, want)
		}
	}
}

func TestInlayHints(t *testing.T) {
	const helpers = "templates/_helpers.tpl"
	e := start(t, switched)
	e.open(helpers)
	for last, want := range map[int]string{
		2:  "[{{1 69} Kubernetes >= 1.25}]",
		99: "[{{1 69} Kubernetes >= 1.25} {{3 74} Kubernetes 1.21 to 1.24} {{5 12} Kubernetes < 1.21}]",
	} {
		var hints []struct {
			Position position
			Label    string
		}
		if e.ask("inlayHint", helpers, object{"range": object{"start": at(0, 0), "end": at(last, 0)}}, &hints); fmt.Sprint(hints) != want {
			t.Errorf("up to line %d: got %v, want %s", last, hints, want)
		}
	}
}

func TestHintsNameVersionsThatAreNotSearched(t *testing.T) {
	e := start(t, "-- .chartvet.yaml --\nkubeVersion: 1.30\n")
	e.openWith(page, `{{ if semverCompare "<1.14-0" .Capabilities.KubeVersion.Version }}# a
{{ else if semverCompare "<1.21-0" .Capabilities.KubeVersion.Version }}# b
{{ end }}`)
	var hints []struct{ Label string }
	e.ask("inlayHint", page, object{"range": object{"start": at(0, 0), "end": at(3, 0)}}, &hints)
	if got, want := fmt.Sprint(hints), "[{Kubernetes < 1.14} {Kubernetes < 1.21}]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestDeadBodyFades(t *testing.T) {
	const never = `{{ if and .Values.a (not .Values.a) }}`
	for name, c := range map[string]struct{ text, want string }{
		"nested":      {never + "\n# {{ if .Values.b }}{{ else }}{{ end }} {{/* {{ end }} */}}\n# {{ \"{{ end }}\" }}\n{{ else }}\n# b\n{{ end }}", "1:0-2:19"},
		"one else if": {"{{ if .Values.a }}\n{{ else if .Values.a }}\n# a\n{{ else }}\n# b\n{{ end }}", "2:0-2:3"},
		"whole chain": {"{{ if or .Values.a (not .Values.a) }}\n{{ else if .Values.b }}\n# a\n{{ else }}\n# b\n{{ end }}", "2:0-4:3"},
	} {
		t.Run(name, func(t *testing.T) {
			e := start(t, "")
			e.openWith(page, c.text)
			got := e.diagnostics(page)
			if len(got) != 2 || got[0].Code != "dead-branch" || got[0].Tags != nil || got[1].Range.String() != c.want || !slices.Equal(got[1].Tags, []int{1}) {
				t.Errorf("got %+v, want a warning and %s faded", got, c.want)
			}
		})
	}
}

func TestUnusedValueFades(t *testing.T) {
	e := start(t, withHelper)
	e.open(page)
	e.retype(page, configMap("  tag: {{ .Values.image.tag"))
	if got := e.diagnostics("values.yaml"); len(got) != 0 {
		t.Errorf("got %+v for a value whose reader is half typed", got)
	}
	e.retype(page, configMap("  tag: a"))
	if got := e.diagnostics("values.yaml"); len(got) != 1 || got[0].Code != "unused-value" || !slices.Equal(got[0].Tags, []int{1}) {
		t.Errorf("got %+v, want one faded key", got)
	}
}

const deprecated = "-- Chart.yaml --\n" + manifest + `kubeVersion: "<1.25.0-0"
-- values.yaml --
job: false
-- templates/_helpers.tpl --
{{ define "app.api" }}batch/v1beta1{{ end }}
-- templates/a.yaml --
{{ if .Values.job }}
apiVersion: {{ include "app.api" . }}
kind: CronJob
{{ end }}
`

func TestDiagnosticExplains(t *testing.T) {
	e := start(t, deprecated)
	e.open(page)
	got := e.diagnostics(page)
	if len(got) != 1 || got[0].Code != "api-deprecated" || !slices.Equal(got[0].Tags, []int{2}) || !strings.Contains(got[0].Message, "--set job=true") ||
		len(got[0].RelatedInformation) == 0 || got[0].RelatedInformation[0].Location.URI != e.uri("templates/_helpers.tpl") {
		t.Errorf("got %+v, want a deprecated API with a witness and its helper", got)
	}
}

func TestClientWithoutCapabilities(t *testing.T) {
	e := launch(t, deprecated).initialize(object{})
	e.open(page)
	got := e.diagnostics(page)
	if len(got) != 1 || got[0].Tags != nil || got[0].RelatedInformation != nil || !strings.Contains(got[0].Message, "\ntemplates/_helpers.tpl:1: ") ||
		e.shown[e.uri(page)].Version != nil || e.calls != nil {
		t.Errorf("got %+v and the calls %v", e.shown, e.calls)
	}
	if got := e.hover(page, "if"); got != "Holds: job" {
		t.Errorf("hover gives %q", got)
	}
}

func TestCodeActions(t *testing.T) {
	const text = "# a\r\n# 😀 {{ if semverCompare \">=1.21\" .Capabilities.KubeVersion.Version }}new{{ end }}\r\n"
	e := start(t, "")
	e.openWith(page, text)
	type action struct {
		Title string
		Edit  struct {
			DocumentChanges []struct {
				TextDocument struct{ Version int }
				Edits        []struct {
					Range   span
					NewText string
				}
			}
		}
	}
	actionsOn := func(line int, only ...string) (actions []action) {
		e.ask("codeAction", page, object{"range": object{"start": at(line, 0), "end": at(line, 0)}, "context": object{"only": only}}, &actions)
		return actions
	}
	if got := slices.Concat(actionsOn(0), actionsOn(1, "refactor")); got != nil {
		t.Errorf("got %+v for another line or kind", got)
	}
	for i := range 2 { // the fix, and the suppression
		e.retype(page, text)
		actions := actionsOn(1)
		if len(actions) != 2 || actions[i].Edit.DocumentChanges[0].TextDocument.Version != e.versions[page] {
			t.Fatalf("got %+v, want two for version %d", actions, e.versions[page])
		}
		for _, edit := range slices.Backward(actions[i].Edit.DocumentChanges[0].Edits) {
			if strings.Count(edit.NewText, "\n") != strings.Count(edit.NewText, "\r\n") {
				t.Errorf("%s: %q has the wrong line end", actions[i].Title, edit.NewText)
			}
			r := edit.Range
			e.change(page, replacement(at(r.Start.Line, r.Start.Character), at(r.End.Line, r.End.Character), edit.NewText))
		}
		e.expect()
	}
}

func TestBrokenOutputIsShown(t *testing.T) {
	e := start(t, "")
	e.openWith(page, "a: b\n{{- print 1 -}}\nc: d\n")
	if all := e.diagnostics(page); len(all) != 1 || !strings.Contains(all[0].Message, "\n| a: b1c: d\n") {
		t.Errorf("got %+v", all)
	}
}
