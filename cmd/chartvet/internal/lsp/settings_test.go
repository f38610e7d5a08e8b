package lsp_test

import (
	"encoding/json"
	"os"
	"slices"
	"testing"
)

const environments = "-- app/Chart.yaml --\n" + manifest + `-- app/templates/a.yaml --
{{- if and (or .Values.broken (eq .Release.Name "shop")) (semverCompare ">=1.30-0" .Capabilities.KubeVersion.Version) }}{{ .Values.absent.key }}{{ end }}
-- .chartvet.yaml --
environments:
  - {name: fine, chart: app}
  - {name: old, chart: app, values: [broken.yaml], kubeVersion: "1.29"}
  - {name: new, chart: app, values: [broken.yaml]}
  - {name: shop, chart: app, releaseName: shop, kubeVersion: "1.29"}
-- broken.yaml --
broken: true
`

func TestSettings(t *testing.T) {
	const template, values = "app/templates/a.yaml", "broken.yaml"
	e := start(t, environments)
	e.open(template)
	e.open(values)
	for _, c := range []struct{ kubeVersion, environment, inTemplate, inValues string }{
		{"1.29", "", "", ""},
		{"", "fine", "", "nil-dereference"},
		{"", "old", "", ""},
		{"1.31", "old", "", "nil-dereference"}, // it stands on the value that causes it
		{"", "shop", "", "nil-dereference"},
		{"1.31", "shop", "nil-dereference", "nil-dereference"},
		{"", "another chart's", "nil-dereference", "nil-dereference"},
	} {
		e.notify("workspace/didChangeConfiguration", object{"settings": object{"chartvet": object{"kubeVersion": c.kubeVersion, "environment": c.environment}}})
		if inTemplate, inValues := e.codes(template), e.codes(values); inTemplate != c.inTemplate || inValues != c.inValues {
			t.Errorf("%+v: got %q and %q", c, inTemplate, inValues)
		}
	}
}

func TestFirstSettingsSurviveABadVersion(t *testing.T) {
	e := launch(t, environments)
	e.request("initialize", object{"processId": os.Getpid(), "initializationOptions": object{"kubeVersion": "latest", "environment": "fine"}})
	e.open("app/templates/a.yaml")
	if e.expect(); !slices.Equal(e.calls, []string{"window/showMessage"}) {
		t.Errorf("got the calls %v, want a message", e.calls)
	}
}

func TestChoices(t *testing.T) {
	e := start(t, environments)
	var got struct{ KubeVersions, Environments []string }
	e.must(json.Unmarshal(e.request("chartvet/choices", object{"textDocument": object{"uri": e.uri("app/values.yaml")}}).Result, &got))
	if !slices.Contains(got.KubeVersions, "1.30") || !slices.Equal(got.Environments, []string{"fine", "old", "new", "shop"}) {
		t.Errorf("got %+v", got)
	}
}
