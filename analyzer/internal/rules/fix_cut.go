package rules

import (
	"regexp"
	"strings"

	"github.com/chartvet/chartvet/internal/source"
)

// markers are the actions that bound a branch.
type markers struct {
	open source.Span
	next source.Span // the else, or the end if there is none
	end  source.Span // shared by all the links of an else-if chain
}

var (
	keyword     = regexp.MustCompile(`^\{\{-?\s*(if|with|range|block|else|end)\b`)
	chainedElse = regexp.MustCompile(`^\{\{-?\s*else\s+(if|with)\b`)
	actionStart = regexp.MustCompile(`^\{\{(?:-\s)?\s*`)
	actionEnd   = regexp.MustCompile(`\s*(?:\s-)?\}\}$`)
	trimsBefore = regexp.MustCompile(`^\{\{-\s`)
)

// markersOf fails for a branch that holds a block, since that defines a template whether or not it is reached.
func markersOf(open source.Span) (m markers, ok bool) {
	m.open = open
	depth := 0
	for _, action := range open.File.ActionsFrom(open.End) {
		word := keyword.FindStringSubmatch(action.Text())
		switch {
		case word == nil:
		case word[1] == "block":
			return m, false
		case word[1] != "else" && word[1] != "end":
			depth++
		case depth > 0:
			if word[1] == "end" {
				depth--
			}
		default:
			if m.next.File == nil {
				m.next = action
			}
			if word[1] == "end" {
				m.end = action
				return m, true
			}
		}
	}
	return m, false
}

func isChained(action source.Span) bool { return chainedElse.MatchString(action.Text()) }

// opener and closer return an action's delimiters, with their trim markers and padding.
func opener(action source.Span) string { return actionStart.FindString(action.Text()) }
func closer(action source.Span) string { return actionEnd.FindString(action.Text()) }

// takePlace removes all from one action up to a later one, which takes over the trimming of what lies before.
func takePlace(gone, heir source.Span, dropElse bool) Edit {
	kept := len(opener(heir))
	if dropElse {
		kept = chainedElse.FindStringSubmatchIndex(heir.Text())[2]
	}
	return replaceRange(gone.File, gone.Start, heir.Start+kept, opener(gone))
}

const blanks = " \t\r\n"

// cut removes two actions and all between them. Of the white space around them, it leaves just what was output.
func cut(first, last source.Span) Edit {
	text := first.File.Text
	before, after := strings.TrimRight(text[:first.Start], blanks), strings.TrimLeft(text[last.End:], blanks)
	start, end := len(before), len(text)-len(after)
	left, right := text[start:first.Start], text[last.End:end]
	previousTrims, nextTrims := trimsAfter(before), trimsBefore.MatchString(after)

	output := ""
	if !previousTrims && !trimsBefore.MatchString(first.Text()) {
		output = left
	}
	if !nextTrims && !trimsAfter(last.Text()) {
		output += right
	}
	switch {
	case output == "" && before != "" && (previousTrims || nextTrims): // any white space will do, so keep the layout
		output = right
	case output == "":
	case previousTrims: // the neighbour would now trim what it did not reach before
		kept := strings.TrimSuffix(before, "-}}")
		if strings.HasSuffix(kept[:len(kept)-1], "*/") {
			kept = kept[:len(kept)-1] // a comment must touch its delimiter
		}
		start, output = len(kept), "}}"+output
	case nextTrims:
		if end += len("{{-"); strings.HasPrefix(text[end+1:], "/*") {
			end++
		}
		output += "{{"
	}
	return replaceRange(first.File, start, end, output)
}

// joinsBraces reports whether a cut brings two braces together, which would then open an action.
func joinsBraces(e Edit) bool {
	text := e.At.File.Text
	return e.NewText == "" && strings.HasSuffix(text[:e.At.Start], "{") && strings.HasPrefix(text[e.At.End:], "{")
}

// trimsAfter reports whether text ends in an action with a trim marker.
func trimsAfter(text string) bool {
	rest, ok := strings.CutSuffix(text, "-}}")
	return ok && strings.TrimRight(rest, blanks) != rest
}
