//go:build unix

package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A shape gives the size of a generated repository. All but charts are for each chart.
type shape struct{ charts, templates, values, switches int }

// BenchmarkScaling reports what ten times as much of one thing costs, less the cost of starting. About 10 is linear.
func BenchmarkScaling(b *testing.B) {
	chartvet := build(b)
	for _, dimension := range []struct {
		name  string
		shape func(times int) shape
	}{
		{"charts", func(times int) shape { return shape{30 * times, 10, 100, 20} }},
		{"templates", func(times int) shape { return shape{1, 200 * times, 100, 20} }},
		{"values", func(times int) shape { return shape{1, 10, 2000 * times, 20} }},
		{"switches", func(times int) shape { return shape{1, 10, 100, 300 * times} }},
	} {
		b.Run(dimension.name, func(b *testing.B) {
			dirs := []string{shape{charts: 1}.generate(b), dimension.shape(1).generate(b), dimension.shape(10).generate(b)}
			costs := make([]cost, len(dirs))
			for b.Loop() {
				for i, dir := range dirs {
					costs[i] = costs[i].least(check(b, chartvet, dir))
				}
			}
			empty, usual, large := costs[0], costs[1], costs[2]
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(large.cpu.Seconds(), "s-cpu")
			b.ReportMetric(large.mebibytes, "MiB")
			b.ReportMetric(float64(large.cpu-empty.cpu)/float64(usual.cpu-empty.cpu), "x-cpu")
			b.ReportMetric((large.mebibytes-empty.mebibytes)/(usual.mebibytes-empty.mebibytes), "x-memory")
		})
	}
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
)

// generate writes charts that read each of their values and switches once.
func (s shape) generate(b *testing.B) (dir string) {
	b.Helper()
	var values strings.Builder
	templates := make([]strings.Builder, s.templates)
	for i := range templates {
		fmt.Fprintf(&templates[i], configMap, i)
	}
	for i := range s.values {
		fmt.Fprintf(&values, "value%d: text\n", i)
		fmt.Fprintf(&templates[i%s.templates], "  value%d: {{ .Values.value%[1]d | quote }}\n", i)
	}
	for i := range s.switches {
		fmt.Fprintf(&values, "feature%d:\n  enabled: %t\n", i, i%2 == 0)
		fmt.Fprintf(&templates[i%s.templates], "  {{- if .Values.feature%d.enabled }}\n  feature%[1]d: enabled\n  {{- end }}\n", i)
	}
	files := map[string]string{"Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.0.0\n", "values.yaml": values.String(), "templates/_helpers.tpl": helpers}
	for i := range templates {
		files[fmt.Sprintf("templates/%d.yaml", i)] = templates[i].String()
	}
	dir = b.TempDir()
	for chart := range s.charts {
		for name, text := range files {
			name = filepath.Join(dir, fmt.Sprint(chart), name)
			if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
				b.Fatal(err)
			}
			if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
				b.Fatal(err)
			}
		}
	}
	return dir
}
