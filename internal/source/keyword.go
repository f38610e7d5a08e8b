package source

import (
	"strings"
	"unicode"
)

// Keyword returns the letters with which an action starts.
func (s Span) Keyword() string {
	text := strings.TrimLeft(s.Text(), "{-"+space)
	return text[:len(text)-len(strings.TrimLeftFunc(text, unicode.IsLetter))]
}

// Nesting returns 1 for an action that needs an end, -1 for an end, and else 0.
func (s Span) Nesting() int {
	switch s.Keyword() {
	case "if", "with", "range", "block", "define":
		return 1
	case "end":
		return -1
	}
	return 0
}
