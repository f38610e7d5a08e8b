package lsp

import (
	"slices"
	"strings"
	"unicode"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/source"
)

// deadBody returns what lies between the action of a dead branch and the one that closes it.
func deadBody(d *document, f analyzer.Finding) (textRange, bool) {
	// An "else if" is dead with all that follows it if the test before is always true, which the finding then points to.
	toEnd := slices.ContainsFunc(f.Related, func(r analyzer.Related) bool { return strings.HasPrefix(r.Message, "this is ") })
	start, depth := d.offsetAt(f.Location.EndLine, f.Location.EndColumn), 0
	for _, action := range d.file.ActionsFrom(start) {
		switch word := keyword(action); {
		case depth == 0 && (word == "end" || word == "else" && !toEnd):
			body := source.Span{File: d.file, Start: start, End: action.Start}.Trimmed()
			return d.between(body.Start, body.End), body.Start < body.End
		case word == "end":
			depth--
		case word == "if", word == "with", word == "range", word == "block":
			depth++
		}
	}
	return textRange{}, false
}

// keyword returns the letters with which an action starts.
func keyword(action source.Span) string {
	text := strings.TrimLeft(action.Text(), "{- \t\r\n")
	return text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsLetter))]
}
