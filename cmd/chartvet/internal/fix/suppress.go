package fix

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/source"
)

// reason stands in for the user's own, since a suppression without one has no effect.
const reason = "TODO: say why"

// suppression proposes a comment above a finding. It leaves the output as it is.
func suppression(f analyzer.Finding, files map[string]file) []analyzer.Fix {
	in, known := files[f.Location.File]
	if !known {
		return nil
	}
	line, directive := in.Line(f.Location.Line), "chartvet:ignore "+f.Rule+" "+reason
	comment := "# " + directive
	if in.isTemplate {
		line, comment = lineOutsideActions(line), "{{/* "+directive+" */ -}}"
		if strings.HasPrefix(line.Trimmed().Text(), "{{-") { // the comment now stands between that action and what it trims
			comment = "{{- /* " + directive + " */}}"
		}
	}
	lineEnd := "\n"
	if strings.Contains(in.Text, "\r\n") {
		lineEnd = "\r\n"
	}
	start := line.Trimmed().Start
	number, column := in.Position(start)
	at := analyzer.Location{File: in.Path, Line: number, Column: column, EndLine: number, EndColumn: column, Source: line.Text()}
	edit := analyzer.Edit{Location: at, NewText: comment + lineEnd + in.Text[line.Start:start]}
	return []analyzer.Fix{{Title: "Suppress this finding", Edits: []analyzer.Edit{edit}}}
}

// lineOutsideActions goes up from a line to the nearest that does not start inside an action.
func lineOutsideActions(line source.Span) source.Span {
	for _, action := range slices.Backward(line.File.Actions()) {
		if action.Start < line.Start && line.Start < action.End {
			line = line.File.Line(action.Line())
		}
	}
	return line
}
