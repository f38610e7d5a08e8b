package lsp

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/source"
)

// deadBody returns what lies between the action of a dead branch and the one that closes it.
func deadBody(d *document, f analyzer.Finding) (textRange, bool) {
	// An "else if" is dead with all that follows it if the test before is always true, which the finding then points to.
	toEnd := slices.ContainsFunc(f.Related, func(r analyzer.Related) bool { return strings.HasPrefix(r.Message, "this is ") })
	start, depth := d.file.Offset(f.Location.EndLine, f.Location.EndColumn), 0
	for _, action := range d.file.ActionsFrom(start) {
		if word := action.Keyword(); depth == 0 && (word == "end" || word == "else" && !toEnd) {
			body := source.Span{File: d.file, Start: start, End: action.Start}.Trimmed()
			return d.between(body.Start, body.End), body.Start < body.End
		}
		depth += action.Nesting()
	}
	return textRange{}, false
}
