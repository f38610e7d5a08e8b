package lsp_test

import (
	"strings"
	"testing"
)

const brokenByMode = "-- app/Chart.yaml --\n" + manifest + `-- app/templates/a.yaml --
{{- if .Values.broken }}{{ .Values.absent.key }}{{ end }}
-- .git/HEAD --
`

func (e *editor) codes(name string) string {
	e.Helper()
	var codes []string
	for _, d := range e.diagnostics(name) {
		codes = append(codes, d.Code)
	}
	return strings.Join(codes, " ")
}

func TestReleaseIsCheckedAsOneTypes(t *testing.T) {
	const release = `apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop}
spec:
  source: {path: app, helm: {valuesObject: {broken: false}}}
`
	e := start(t, brokenByMode)
	e.openWith("shop.yaml", release)
	e.expect()
	e.retype("shop.yaml", strings.Replace(release, "false", "true", 1))
	if got := e.codes("shop.yaml"); got != "nil-dereference" {
		t.Errorf("got %q", got)
	}
	for text, want := range map[string]string{
		release + "  other: [": "not analysed: not valid YAML",
		strings.Replace(release, "path: app", "chart: absent, repoURL: 'https://charts.example.com'", 1): "helm pull absent",
	} {
		e.retype("shop.yaml", text)
		if got := e.diagnostics("shop.yaml"); len(got) != 1 || !strings.Contains(got[0].Message, want) {
			t.Errorf("got %+v, want %q", got, want)
		}
	}
	e.event("didClose", "shop.yaml")
	e.open("app/Chart.yaml")
	if got := e.codes("shop.yaml"); got != "" {
		t.Errorf("after closing, got %q", got)
	}
}

func TestValuesFileIsCheckedAsOneTypes(t *testing.T) {
	for name, user := range map[string]string{
		"environment": "-- .chartvet.yaml --\nenvironments: [{name: prod, chart: app, values: [prod.yaml]}]\n",
		"release":     "-- shop.yaml --\n{apiVersion: argoproj.io/v1alpha1, kind: Application, spec: {source: {path: app, helm: {valueFiles: [/prod.yaml]}}}}\n",
	} {
		t.Run(name, func(t *testing.T) {
			e := start(t, brokenByMode+"-- prod.yaml --\n"+user)
			e.open("prod.yaml")
			e.expect()
			e.retype("prod.yaml", "broken: true\n")
			if got := e.codes("prod.yaml"); got != "nil-dereference" {
				t.Errorf("got %q", got)
			}
		})
	}
}
