package source

import (
	"cmp"
	"strings"
)

// WithBraces returns a template that has other delimiters as a spliced one that has {{ and }}. It parses alike, but prints no braces.
// An empty delimiter is the default.
func WithBraces(file *File, left, right string) *File {
	if left, right = cmp.Or(left, "{{"), cmp.Or(right, "}}"); left == "{{" && right == "}}" {
		return file
	}
	var s Splice
	at := 0
	take := func(length int, text string) {
		s.Add(text, Span{file, at, at + length})
		at += length
	}
	for {
		text, rest, opens := strings.Cut(file.Text[at:], left)
		if take(len(text), strings.ReplaceAll(text, "{", "(")); !opens {
			return s.File()
		}
		take(len(left), "{{")
		code, closes := codeBefore(rest, right)
		if take(len(code), code); closes {
			take(len(right), "}}")
		}
	}
}

// codeBefore returns the inside of an action, which starts the text.
func codeBefore(text, right string) (code string, closes bool) {
	i := 0
	if comment, ok := strings.CutPrefix(strings.TrimLeft(strings.TrimPrefix(text, "-"), space), "/*"); ok {
		_, rest, _ := strings.Cut(comment, "*/")
		i = len(text) - len(rest)
	}
	for ; i < len(text); i++ {
		if strings.HasPrefix(text[i:], right) {
			return text[:i], true
		}
		if strings.IndexByte("\"'`", text[i]) >= 0 {
			i = closingQuote(text, i)
		}
	}
	return text, false
}
