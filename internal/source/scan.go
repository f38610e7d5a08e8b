package source

import (
	"iter"
	"regexp"
	"strings"
	"sync"
)

var actionOrComment = sync.OnceValue(func() *regexp.Regexp {
	const quoted = `"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|` + "`[^`]*`"
	return regexp.MustCompile(`\{\{(?:-\s)?/\*(?s:.*?)\*/(?:\s-)?\}\}|\{\{(?:` + quoted + `|[^{}])*\}\}`)
})

// ActionsFrom yields each {{ … }} from an offset that lies in none. A parse tree lacks comments, else and end.
func (f *File) ActionsFrom(offset int) iter.Seq[Span] {
	return func(yield func(Span) bool) {
		for from := offset; ; {
			m := actionOrComment().FindStringIndex(f.Text[from:])
			if m == nil || !yield(Span{f, from + m[0], from + m[1]}) {
				return
			}
			// The search went through the whole file for the end of this comment, and would again for each like it.
			action := Span{f, from + m[0], from + m[1]}
			if _, closed := action.Comment(); !closed && strings.HasPrefix(strings.TrimLeft(action.Text(), "{-"+space), "/*") {
				return
			}
			from = action.End
		}
	}
}

// Comment returns the text of an action that is a comment.
func (s Span) Comment() (body string, ok bool) {
	body, opens := strings.CutPrefix(strings.TrimLeft(s.Text(), "{-"+space), "/*")
	body, closes := strings.CutSuffix(strings.TrimRight(body, "}-"+space), "*/")
	return body, opens && closes
}
