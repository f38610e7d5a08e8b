package fix

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartvet/chartvet/analyzer"
)

const ignoredSwitch = "{{- if .Values.m }}\na: 1\n{{- end }}\n"

func switchJob(t *testing.T) Job {
	return newJob(t, map[string]string{"values.yaml": "m: {enabled: false}\n", templatePath: ignoredSwitch})
}

func TestVerifiedDropsBadProposals(t *testing.T) {
	d := open(t, switchJob(t))
	f := d.report.Findings[0]
	at := f.Fixes[0].Edits[1].Location
	elsewhere := analyzer.Location{File: "other.yaml", Line: 1, Column: 1, EndLine: 1, EndColumn: 1}
	f.Fixes = slices.Concat([]analyzer.Fix{
		{Title: "Leave it", Edits: []analyzer.Edit{{Location: at, NewText: " "}}},
		{Title: "Move it", Edits: []analyzer.Edit{{Location: f.Location, NewText: "and 1 .Values.m"}}},
		{Title: "Break the syntax", Edits: []analyzer.Edit{{Location: at, NewText: ")"}}},
		{Title: "Bring a failure", Edits: []analyzer.Edit{{Location: at, NewText: ".enabled.deeper"}}},
		{Title: "Overlap", Edits: []analyzer.Edit{{Location: f.Location, NewText: "true"}, {Location: f.Location}}},
		{Title: "Leave the chart", Edits: []analyzer.Edit{f.Fixes[0].Edits[0], {Location: elsewhere}}},
	}, f.Fixes)
	var titles []string
	for _, fix := range Verified(t.Context(), d.analyzer, d.input, d.report, f) {
		titles = append(titles, fix.Title)
	}
	if diff := cmp.Diff([]string{"Test .Values.m.enabled", "Suppress this finding"}, titles); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}

	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if fixes := Verified(ctx, d.analyzer, d.input, d.report, f); fixes != nil {
		t.Errorf("after cancellation, got %+v", fixes)
	}
}

func TestSuppression(t *testing.T) {
	const note = "chartvet:ignore nil-dereference TODO: say why"
	for _, row := range []struct{ name, file, text, want string }{
		{"text", templatePath, "a:\n  b: {{ .Values.x.y }}\n", "a:\n  {{/* " + note + " */ -}}\n  b: {{ .Values.x.y }}\n"},
		{"trimming action", templatePath, "a: b\n  {{- .Values.x.y }}\n", "a: b\n  {{- /* " + note + " */}}\n  {{- .Values.x.y }}\n"},
		{"long action", templatePath, "a: {{ print\n  .Values.x.y }}\n", "{{/* " + note + " */ -}}\na: {{ print\n  .Values.x.y }}\n"},
		{"CRLF", templatePath, "é: 1\r\nb: {{ .Values.x.y }}\r\n", "é: 1\r\n{{/* " + note + " */ -}}\r\nb: {{ .Values.x.y }}\r\n"},
		{"values", "values.yaml", "a: 1\n", "# chartvet:ignore unused-value TODO: say why\na: 1\n"},
		{"YAML", "Chart.yaml", "kubeVersion: '>=1.20'\n", manifest + "# chartvet:ignore prerelease-mismatch TODO: say why\nkubeVersion: '>=1.20'\n"},
	} {
		t.Run(row.name, func(t *testing.T) {
			d := open(t, newJob(t, map[string]string{row.file: row.text}))
			f := d.report.Findings[0]
			fixes := Verified(t.Context(), d.analyzer, d.input, d.report, f)
			if fixes == nil {
				t.Fatal("nothing is offered")
			}
			if diff := cmp.Diff(row.want, d.try(t.Context(), proposal{f, fixes[len(fixes)-1]}).files[f.Location.File].Text); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}

func TestWriteKeepsAnEditMadeMeanwhile(t *testing.T) {
	j := switchJob(t)
	changes, path := Plan(t.Context(), []Job{j}, Options{Unsafe: true}).Changes, filepath.Join(j.Target.Path, templatePath)
	write(t, path, "b: 2\n"+ignoredSwitch)
	if err := changes[0].Write(); err == nil || !strings.Contains(err.Error(), "it changed") {
		t.Errorf("got the error %v", err)
	}
	if data, _ := os.ReadFile(path); string(data) != "b: 2\n"+ignoredSwitch {
		t.Errorf("the file holds %q", data)
	}
}
