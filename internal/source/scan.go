package source

import (
	"sort"
	"strings"
)

// Actions returns each {{ … }} of the file, in order. A parse tree lacks comments, else and end.
func (f *File) Actions() []Span {
	f.scan.Do(func() {
		for end := 0; ; {
			start := strings.Index(f.Text[end:], "{{")
			if start < 0 {
				return
			}
			start += end
			end = actionEnd(f.Text, start+len("{{"))
			f.actions = append(f.actions, Span{f, start, end})
		}
	})
	return f.actions
}

// ActionsFrom returns those that start at an offset or later.
func (f *File) ActionsFrom(offset int) []Span {
	actions := f.Actions()
	return actions[sort.Search(len(actions), func(i int) bool { return actions[i].Start >= offset }):]
}

func actionEnd(text string, i int) int {
	if comment, ok := strings.CutPrefix(strings.TrimLeft(strings.TrimPrefix(text[i:], "-"), space), "/*"); ok {
		_, rest, _ := strings.Cut(comment, "*/")
		i = len(text) - len(rest)
	}
	for ; i < len(text); i++ {
		switch text[i] {
		case '"', '\'', '`':
			i = closingQuote(text, i)
		case '{': // an action that is being typed must not swallow the next
			if strings.HasPrefix(text[i:], "{{") {
				return i
			}
		case '}':
			if strings.HasPrefix(text[i:], "}}") {
				return i + len("}}")
			}
		}
	}
	return len(text)
}

// closingQuote returns the offset of the quote that ends a literal, or one past the text.
func closingQuote(text string, opening int) int {
	i, quote := opening+1, text[opening]
	for ; i < len(text) && text[i] != quote; i++ {
		if text[i] == '\\' && quote != '`' {
			i++
		}
	}
	return i
}

// Comment returns the text of an action that is a comment.
func (s Span) Comment() (body string, ok bool) {
	body, opens := strings.CutPrefix(strings.TrimLeft(s.Text(), "{-"+space), "/*")
	body, closes := strings.CutSuffix(strings.TrimRight(body, "}-"+space), "*/")
	return body, opens && closes
}
