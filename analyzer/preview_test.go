package analyzer_test

import (
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/casetest"
)

const largeChart = `-- Chart.yaml --
{apiVersion: v2, name: shop, version: 1.0.0}
-- values.yaml --
labels: {}
debug: false
spare: 1
-- templates/_helpers.tpl --
{{- define "shop.labels" }}
    app: shop
    {{- if .Values.debug }}
    app: {{ .Values.debugger.name }}
    {{- end }}
{{- end }}
{{- define "shop.ports" }}
  ports: [{port: 80, protokol: TCP}]
{{- end }}
-- templates/busy.yaml --
{{ range until 300 }}{{ range until 200 }}{{ end }}{{ end }}
-- templates/account.yaml --
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Release.Name }}
-- templates/service.yaml --
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  {{- include "shop.ports" . }}
-- templates/pod.yaml --
apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}
  annotations: {{ toJson .Values.lables }}
  labels:
  {{- include "shop.labels" . }}
spec:
  serviceAccountName: {{ .Release.Name }}
  containers:
  - name: shop
    image: shop
    envFrom:
    - secretRef:
        # chartvet:ignore dangling-reference an operator makes it
        name: {{ .Release.Name }}
`

func TestPreviewHasTheFindingsOfItsFileAndNoOthers(t *testing.T) {
	casetest.Enter(t, txtar.Parse([]byte(largeChart)).Files)
	input, a := loadAll(t, ".")[0], newAnalyzer(t, analyzer.Options{})
	for file, want := range map[string][]string{
		"values.yaml":            {"unused-value"},
		"templates/_helpers.tpl": {"duplicate-key", "nil-dereference", "invalid-field"},
		"templates/pod.yaml":     {"misspelt-value"},
	} {
		var early []analyzer.Finding
		analysis, err := a.Inspect(t.Context(), input, analyzer.Preview{File: file, Show: func(found []analyzer.Finding) { early = found }})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, f := range early {
			if got = append(got, f.Rule); !slices.ContainsFunc(analysis.Report.Findings, func(late analyzer.Finding) bool { return describe(late) == describe(f) }) {
				t.Errorf("only the preview has %s", describe(f))
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", file, got, want)
		}
	}
}
