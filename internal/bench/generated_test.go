//go:build unix

package bench

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

// files holds texts by their paths.
type files map[string]string

func (f files) write(b *testing.B) (dir string) {
	b.Helper()
	tree, dir := fstest.MapFS{}, b.TempDir()
	for name, text := range f {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	if err := os.CopyFS(dir, tree); err != nil {
		b.Fatal(err)
	}
	return dir
}

// A shape gives the size of a generated chart.
type shape struct{ templates, values, switches int }

// addChart adds one that reads each of its values and switches once.
func (f files) addChart(dir string, s shape) files {
	f[dir+"/Chart.yaml"], f[dir+"/templates/_helpers.tpl"] = "apiVersion: v2\nname: app\nversion: 1.0.0\n", helpers
	values, templates := repeat(s.values, "value%d: text\n"), make([]strings.Builder, s.templates)
	for i := range s.values {
		fmt.Fprintf(&templates[i%s.templates], "  value%d: {{ .Values.value%[1]d | quote }}\n", i)
	}
	for i := range s.switches {
		values += fmt.Sprintf("feature%d:\n  enabled: %t\n", i, i%2 == 0)
		fmt.Fprintf(&templates[i%s.templates], "  {{- if .Values.feature%d.enabled }}\n  feature%[1]d: enabled\n  {{- end }}\n", i)
	}
	f[dir+"/values.yaml"] = values
	for i := range templates {
		f[fmt.Sprintf("%s/templates/%d.yaml", dir, i)] = fmt.Sprintf(configMap, i) + templates[i].String()
	}
	return f
}

// repeat fills a format with each number below a count.
func repeat(count int, format string) string {
	var all strings.Builder
	for i := range count {
		fmt.Fprintf(&all, format, i)
	}
	return all.String()
}

const (
	helpers = `{{- define "labels" -}}
app: {{ .Chart.Name }}
release: {{ .Release.Name | trunc 63 | quote }}
{{- end }}
`
	configMap = `apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-%d
  labels: {{- include "labels" . | nindent 4 }}
data:
  namespace: {{ .Release.Namespace | quote }}
`
	service = `{{- if .Values.feature%d.enabled }}
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}-%[1]d
spec:
  selector: {component: part%[1]d}
  ports: [{port: 80, targetPort: http}]
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: {{ .Release.Name }}-%[1]d
---
apiVersion: v1
kind: Pod
metadata:
  name: {{ .Release.Name }}-%[1]d
  labels: {component: part%[1]d}
spec:
  serviceAccountName: {{ .Release.Name }}-%[1]d
  containers:
  - name: app
    image: app
    ports: [{name: http, containerPort: 80}]
{{- end }}
`
	releaseWithConfigMap = `---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop-%d}
spec:
  chart: {spec: {chart: app, version: 1.0.0, sourceRef: {kind: HelmRepository, name: example}}}
  valuesFrom: [{kind: ConfigMap, name: shop-%[1]d}]
  values: {value1: shop-%[1]d}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: shop-%[1]d}
data: {values.yaml: "value2: shop-%[1]d"}
`
	definition = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Widget}
  versions:
  - name: v1
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
`
)
