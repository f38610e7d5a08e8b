package analyzer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/casetest"
)

const hostileValues = "\"on\": false\ntext: ab\nself: \"{{ tpl .Values.self . }}\"\n"

// ordinaryFault is in a file that Helm runs before the hostile ones.
var ordinaryFault = txtar.File{Name: "templates/z.yaml", Data: []byte("{{ if and .Values.on (not .Values.on) }}a: b{{ end }}\n")}

func hostileTemplates(t testing.TB) map[string][]byte {
	t.Helper()
	names, err := filepath.Glob("../testdata/hostile/*.yaml")
	if err != nil || len(names) == 0 {
		t.Fatalf("no templates: %v", err)
	}
	templates := map[string][]byte{}
	for _, name := range names {
		if templates[filepath.Base(name)], err = os.ReadFile(name); err != nil {
			t.Fatal(err)
		}
	}
	return templates
}

func chartOf(values string, templates ...txtar.File) []txtar.File {
	return append(templates,
		txtar.File{Name: "Chart.yaml", Data: []byte("apiVersion: v2\nname: demo\nversion: 0.1.0\n")},
		txtar.File{Name: "values.yaml", Data: []byte(values)})
}

// Without the limits, each of these would run for hours or take all memory.
func TestHostileTemplateLeavesTheRestChecked(t *testing.T) {
	for name, text := range hostileTemplates(t) {
		t.Run(name, func(t *testing.T) {
			casetest.Enter(t, chartOf(hostileValues, ordinaryFault, txtar.File{Name: "templates/a.yaml", Data: text}))
			report := reportOf(t, analyzer.Options{}, ".")
			if slices.Contains(report.Charts[0].Degraded, ordinaryFault.Name) {
				t.Error("the ordinary file is degraded")
			}
			if !slices.ContainsFunc(report.Findings, func(f analyzer.Finding) bool { return f.Location.File == ordinaryFault.Name }) {
				t.Errorf("the ordinary file's dead branch is not reported: %v", report)
			}
		})
	}
}

func TestManyCostlyFilesShareOneBudget(t *testing.T) {
	const files = 400
	var templates []txtar.File
	for i := range files {
		text := fmt.Sprintf("{{ range until 200 }}{{ range until %d }}{{ end }}{{ end }}{{ if .Values.on }}{{ end }}", 100+i%7)
		templates = append(templates, txtar.File{Name: fmt.Sprintf("templates/%d.yaml", i), Data: []byte(text)})
	}
	casetest.Enter(t, chartOf(hostileValues, templates...))
	chart := reportOf(t, analyzer.Options{}, ".").Charts[0]
	if chart.Conditions == 0 || len(chart.Degraded) < files/2 || len(chart.Degraded) == files {
		t.Errorf("%d conditions were reached, and %d of %d files are degraded", chart.Conditions, len(chart.Degraded), files)
	}
}

func TestCostlyIdiomsStayWithinBudget(t *testing.T) {
	var parts strings.Builder
	for i := range 30 {
		fmt.Fprintf(&parts, "part%d: {enabled: false, name: ''}\n", i)
	}
	data := txtar.File{Name: "data.yaml", Data: []byte("items:\n" + strings.Repeat("- a line of a long description\n", 20_000))}
	for name, text := range map[string]string{
		"brackets in a format": `{{ range $i := until 60 }}# {{ printf "[note] %d" $i }}{{ end }}`,
		"a large file":         `# {{ len (.Files.Get "data.yaml" | fromYaml).items }}`,
		"one context for all iterations": `{{ define "name" }}{{ with index .all .key }}{{ if .name }}{{ .name }}{{ end }}{{ end }}{{ end }}
{{- $context := dict "all" .Values }}
{{- range $key, $part := .Values }}{{ if $part.enabled }}{{ $_ := set $context "key" $key }}
{{- if include "name" $context }}# named{{ end }}{{ end }}{{ end }}`,
		"switches that an earlier loop has read": `{{ range .Values }}{{ if .enabled }}# on{{ end }}{{ end }}{{ $last := dict }}
{{- range $key, $part := .Values }}{{ if and $part.enabled $part.name }}{{ $_ := set $last "found" true }}{{ end }}{{ end }}`,
	} {
		t.Run(name, func(t *testing.T) {
			casetest.Enter(t, chartOf(parts.String(), data, txtar.File{Name: "templates/a.yaml", Data: []byte(text)}))
			if chart := reportOf(t, analyzer.Options{}, ".").Charts[0]; len(chart.Degraded) > 0 || chart.Undecided > 0 {
				t.Errorf("degraded: %v; %d conditions are undecided", chart.Degraded, chart.Undecided)
			}
		})
	}
}

func TestCostlyLoopRunsOnceOnMadeUpElements(t *testing.T) {
	const text = `{{ define "each" }}{{ range .items }}{{ range until 200 }}{{ range until 200 }}{{ end }}{{ end }}{{ if $.broken }}{{ .a.b.c | len 1 }}{{ end }}{{ end }}{{ end }}
{{- include "each" (dict "items" .Values.first "broken" .Values.on) }}{{ include "each" (dict "items" .Values.second) }}`
	casetest.Enter(t, chartOf("first: []\nsecond: []\n\"on\": false\n", txtar.File{Name: "templates/a.yaml", Data: []byte(text)}))
	report := reportOf(t, analyzer.Options{}, ".")
	if !slices.ContainsFunc(report.Findings, func(f analyzer.Finding) bool { return f.Rule == "invalid-call" }) {
		t.Errorf("the fault of the first run is not reported: %v", report.Findings)
	}
	if chart := report.Charts[0]; chart.Unconfirmed != 1 || len(chart.Degraded) > 0 {
		t.Errorf("%d tasks were given up, and %v are degraded", chart.Unconfirmed, chart.Degraded)
	}
}

func TestLargeFileIsParsedOnlyIfTheDefaultsParseIt(t *testing.T) {
	const text = `{{ if .Values.upgrade }}# {{ (.Files.Get "large.yaml" | fromYaml).absent.name }}{{ end }}`
	large := txtar.File{Name: "large.yaml", Data: []byte("items:\n" + strings.Repeat("- 0123456789\n", 6000))}
	for values, parsed := range map[string]bool{"upgrade: true\n": true, "upgrade: false\n": false} {
		casetest.Enter(t, chartOf(values, large, txtar.File{Name: "templates/a.yaml", Data: []byte(text)}))
		report := reportOf(t, analyzer.Options{}, ".")
		if givenUp := report.Charts[0].GivenUp["parsing a large file that the defaults leave alone"]; (givenUp == 0) != parsed || parsed && len(report.Findings) != 1 {
			t.Errorf("with %q: parsing was given up %d times, and the findings are %v", values, givenUp, report.Findings)
		}
	}
}
