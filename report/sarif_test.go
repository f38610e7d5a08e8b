package report

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/parser"
)

// analyzeChart puts templates into a chart in a new repository, and analyses it from its own folder.
func analyzeChart(t *testing.T, folder string, templates map[string]string) analyzer.Report {
	t.Helper()
	files := fstest.MapFS{".git/HEAD": {}, folder + "/Chart.yaml": {Data: []byte("apiVersion: v2\nname: app\nversion: 1.0.0\n")}}
	for name, text := range templates {
		files[folder+"/templates/"+name] = &fstest.MapFile{Data: []byte(text)}
	}
	root := t.TempDir()
	must(t, os.CopyFS(root, files))
	t.Chdir(filepath.Join(root, folder))
	input, err := parser.Load(parser.Target{Path: "."}, nil)
	must(t, err)
	a, err := analyzer.New(analyzer.Options{})
	must(t, err)
	r, err := a.Analyze(input)
	must(t, err)
	return r
}

func sarifOf(t *testing.T, r analyzer.Report) (run *sarif.Run, omitted int) {
	t.Helper()
	var out bytes.Buffer
	omitted, err := SARIF(&out, r, SARIFOptions{Version: "1.2.3"})
	must(t, err)
	return validRun(t, out.Bytes()), omitted
}

func spot(l *sarif.Location) string {
	return fmt.Sprintf("%s:%d:%d", text(l.PhysicalLocation.ArtifactLocation.URI), *l.PhysicalLocation.Region.StartLine, *l.PhysicalLocation.Region.StartColumn)
}

func TestSARIFOfACleanRun(t *testing.T) {
	run, _ := sarifOf(t, analyzeChart(t, "app", nil))
	if len(run.Results) != 0 || len(run.Tool.Driver.Rules) != len(analyzer.Rules()) {
		t.Errorf("got %d results and %d rules", len(run.Results), len(run.Tool.Driver.Rules))
	}
}

func TestSARIFPlaceAndWitness(t *testing.T) {
	run, _ := sarifOf(t, analyzeChart(t, "my charts/café #1", map[string]string{
		"100%.yaml": "{{ if .Values.on }}\n# 😀 {{ .Values.a.b }}\n{{ end }}\n",
	}))
	result := run.Results[0]
	if got, want := spot(result.Locations[0]), "my%20charts/caf%C3%A9%20%231/templates/100%25.yaml:2:8"; got != want {
		t.Errorf("the result is at %s, want %s", got, want)
	}
	if message := text(result.Message.Text); !strings.Contains(message, "helm template . ") || !strings.Contains(message, "--set on=") {
		t.Errorf("no witness in %q", message)
	}
}

func TestSARIFCodeFlow(t *testing.T) {
	const outer = "{{ define \"outer\" }}\n{{ include \"inner\" . }}{{ end }}\n"
	for name, files := range map[string]map[string]string{
		"at the helper": {"a.yaml": `{{ include "outer" . }}`, "_h.tpl": outer + "{{ define \"inner\" }}\n{{ .Values.a.b }}{{ end }}"},
		"at the caller": {"a.yaml": `{{ include "outer" "x" }}`, "_h.tpl": outer + "{{ define \"inner\" }}\n{{ .Values.a }}{{ end }}"},
	} {
		run, _ := sarifOf(t, analyzeChart(t, "app", files))
		result := run.Results[0]
		var got []string
		for _, step := range result.CodeFlows[0].ThreadFlows[0].Locations {
			got = append(got, strings.TrimPrefix(spot(step.Location), "app/templates/"))
		}
		if want := []string{"a.yaml:1:4", "_h.tpl:2:4", "_h.tpl:4:4"}; !slices.Equal(got, want) {
			t.Errorf("%s: the flow is %v, want %v", name, got, want)
		}
		if message := text(result.Message.Text); len(result.RelatedLocations) != 2 || !strings.Contains(message, "](1)") || !strings.Contains(message, "](2)") {
			t.Errorf("%s: %q does not link to two related places", name, message)
		}
	}
}

func sampleFinding(severity analyzer.Severity) analyzer.Finding {
	return analyzer.Finding{Rule: "syntax", Severity: severity, Message: "m", Location: analyzer.Location{File: "a.yaml", Line: 1, Column: 1, EndLine: 1, EndColumn: 2}}
}

func TestSARIFKeepsTheWorstWithinLimits(t *testing.T) {
	worst := sampleFinding(analyzer.Error)
	worst.Related = slices.Repeat([]analyzer.Related{{Message: "call", Location: worst.Location, Call: true}}, 1200)
	run, omitted := sarifOf(t, analyzer.Report{Findings: append(slices.Repeat([]analyzer.Finding{sampleFinding(analyzer.Note)}, 5001), worst)})
	first := run.Results[0]
	if omitted != 2 || len(run.Results) != 5000 || first.Level != "error" {
		t.Fatalf("omitted %d and kept %d, first a %s", omitted, len(run.Results), first.Level)
	}
	if places, steps := 1+len(first.RelatedLocations), len(first.CodeFlows[0].ThreadFlows[0].Locations); places != 100 || steps != 1000 {
		t.Errorf("got %d places and %d steps", places, steps)
	}
}

func TestSARIFFitsTheCompressedSize(t *testing.T) {
	var same, random sarifRun
	for range 200 {
		same.Results = append(same.Results, sarifResult{Message: sarifText{Text: "the same words"}})
		random.Results = append(random.Results, sarifResult{Message: sarifText{Text: rand.Text()}})
	}
	if _, kept, _ := fitRun(same, 2000); kept != 200 {
		t.Errorf("kept %d results that compress well, want all", kept)
	}
	if _, kept, _ := fitRun(random, 2000); kept == 0 || kept > 125 { // each holds 16 random bytes
		t.Errorf("kept %d results that do not compress", kept)
	}
}

func TestSARIFDoublesEveryBrace(t *testing.T) {
	run, _ := sarifOf(t, quoting("{0} {{ x }} }"))
	messages := []string{text(run.Results[0].Message.Text), text(run.Results[0].RelatedLocations[0].Message.Text)}
	for _, rule := range run.Tool.Driver.Rules {
		messages = append(messages, text(rule.ShortDescription.Text), text(rule.FullDescription.Text), text(rule.Help.Text), text(rule.Help.Markdown))
	}
	for _, message := range messages {
		if strings.ContainsAny(strings.NewReplacer("{{", "", "}}", "").Replace(message), "{}") {
			t.Errorf("a lone brace in %q", message)
		}
	}
	shown := strings.NewReplacer("{{", "{", "}}", "}")
	for _, rule := range analyzer.Rules() {
		if !slices.ContainsFunc(messages, func(m string) bool { return strings.HasSuffix(shown.Replace(m), rule.Doc) }) {
			t.Errorf("a viewer would not show the help of %s as it is written", rule.Name)
		}
	}
}

func TestSARIFDescriptionIsNotCutInsideABrace(t *testing.T) {
	for _, lead := range []string{"", "a"} {
		got := description(lead + strings.Repeat("{", maxDescription))
		if len(got) > maxDescription || strings.Count(got, "{")%2 != 0 {
			t.Errorf("%d bytes with %d braces", len(got), strings.Count(got, "{"))
		}
	}
}
