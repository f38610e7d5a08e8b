package lsp

import (
	"fmt"
	"math"
	"slices"

	"github.com/mattn/go-runewidth"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/remark"
	"github.com/chartvet/chartvet/internal/terminal"
)

const (
	sourceName    = "chartvet"
	maxOutputLine = 120
)

// diagnostics returns the findings by file.
func (s *snapshot) diagnostics() map[string][]diagnostic {
	all := map[string][]diagnostic{}
	for _, f := range s.findings {
		d, shown := s.diagnostic(f)
		if d == nil {
			continue
		}
		name := d.file.Path
		all[name] = append(all[name], shown)
		// A hint of its own fades the body, so that the warning's underline stays on the condition.
		if (f.Rule == "dead-branch" || f.Rule == "api-unreachable") && name == f.Location.File && s.client.showsTag(tagUnnecessary) {
			if body, ok := deadBody(d, f); ok {
				all[name] = append(all[name], diagnostic{
					Range: body, Severity: severityHint, Code: f.Rule, Source: sourceName, Message: "never rendered", Tags: []int{tagUnnecessary},
				})
			}
		}
	}
	return all
}

// diagnostic converts a finding, and says in which document it stands.
func (s *snapshot) diagnostic(f analyzer.Finding) (*document, diagnostic) {
	out := diagnostic{Severity: severityOf(f.Severity), Code: f.Rule, Source: sourceName, Message: terminal.Safe(f.Message)}
	d, at := s.anchor(f)
	if d == nil {
		return nil, out
	}
	if out.Range = d.rangeOf(at); at != f.Location {
		out.Message = s.place(f.Location) + ": " + out.Message
	}
	if f.Output != nil {
		for _, line := range f.Output.Lines {
			out.Message += "\n| " + terminal.Safe(runewidth.Truncate(line, maxOutputLine, "…"))
		}
	}
	for _, r := range remark.For(f) {
		out.Message += "\n" + r.Label + ": " + terminal.Safe(r.Text)
	}
	for _, related := range f.Related {
		message := terminal.Safe(related.Message)
		if in := s.document(related.Location.File); in != nil && s.client.TextDocument.PublishDiagnostics.RelatedInformation {
			out.Related = append(out.Related, relatedInformation{location{in.uri, in.rangeOf(related.Location)}, message})
		} else {
			out.Message += "\n" + s.place(related.Location) + ": " + message
		}
	}
	if tag := tagOf(f.Rule); tag != 0 && s.client.showsTag(tag) {
		out.Tags = []int{tag}
	}
	return d, out
}

// anchor moves a finding in an archive to the first related place that can be opened, or else to Chart.yaml.
func (s *snapshot) anchor(f analyzer.Finding) (*document, analyzer.Location) {
	places := []analyzer.Location{f.Location}
	for _, related := range f.Related {
		places = append(places, related.Location)
	}
	at := wholeLine(s.root+"/"+chart.ManifestName, 1)
	if i := slices.IndexFunc(places, func(l analyzer.Location) bool { return s.document(l.File) != nil }); i >= 0 {
		at = places[i]
	}
	return s.document(at.File), at
}

func wholeLine(name string, line int) analyzer.Location {
	return analyzer.Location{File: name, Line: line, Column: 1, EndLine: line, EndColumn: math.MaxInt}
}

func (s *snapshot) place(l analyzer.Location) string {
	return terminal.Safe(fmt.Sprintf("%s:%d", s.inChart(l.File), l.Line))
}

func severityOf(severity analyzer.Severity) int {
	switch severity {
	case analyzer.Error:
		return severityError
	case analyzer.Warning:
		return severityWarning
	}
	return severityInformation
}

func tagOf(rule string) int {
	switch rule {
	case "api-deprecated":
		return tagDeprecated
	case "unused-value":
		return tagUnnecessary
	}
	return 0
}
