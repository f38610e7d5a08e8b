// Package directive finds the chartvet:ignore comments in a chart's files.
package directive

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartvet/chartvet/internal/source"
)

const (
	prefix      = "chartvet:"
	forLine     = prefix + "ignore"
	forFile     = prefix + "ignore-file"
	exampleArgs = " RULE reason"
)

// A Directive asks for the findings of some rules to be left out.
type Directive struct {
	At    source.Span // the comment
	Rules []string
	// Problem says why the directive has no effect, and Help how to mend it. Both are empty if it is well formed.
	Problem, Help string

	first, last int // the lines that it covers
}

// Covers reports whether the directive applies to findings that start on a line.
func (d Directive) Covers(line int) bool { return d.Problem == "" && d.first <= line && line <= d.last }

// A comment is a candidate for a directive.
type comment struct {
	source.Span
	body string
}

// words splits a directive into its verb, its rules and its reason.
var words = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^(` + prefix + `[\w-]+)\s*([^\s,:]*(?:\s*,\s*[^\s,:]+)*)[\s,:-]*(.*)$`)
})

// Each rule of each directive is tested against every finding.
const (
	maxDirectives = 1000 // in a file
	maxRules      = 50   // in a directive
)

// parseAll reads the comments that are directives. actions lists a template's other actions.
func parseAll(comments []comment, actions []source.Span) (all []Directive) {
	var first, last int // what the latest directive covers; those stacked above one line share it
	for _, c := range comments {
		m := words().FindStringSubmatch(strings.TrimSpace(c.body))
		if m == nil {
			continue
		}
		if len(all) == maxDirectives {
			problem := fmt.Sprintf("it and all after it are past the limit of %d in a file", maxDirectives)
			return append(all, Directive{At: c.Span, Problem: problem, Help: "write " + forFile + exampleArgs})
		}
		d := Directive{At: c.Span, Rules: strings.Fields(strings.ReplaceAll(m[2], ",", " ")), Help: "write " + forLine + exampleArgs}
		slices.Sort(d.Rules)
		d.Rules = slices.Compact(d.Rules)
		switch verb, reason := m[1], m[3]; {
		case verb != forLine && verb != forFile:
			d.Problem, d.Help = fmt.Sprintf("%s is not a directive", verb), d.Help+", or "+forFile+exampleArgs
		case len(d.Rules) == 0:
			d.Problem = "it names no rule"
		case len(d.Rules) > maxRules:
			d.Rules, d.Problem = nil, fmt.Sprintf("it names more than the limit of %d rules", maxRules)
		case reason == "":
			d.Problem = "it gives no reason"
		case verb == forFile:
			d.Help, d.last = "", lastLine(source.Span{File: c.File, End: len(c.File.Text)})
		default:
			if c.Line() > first {
				first, last = coveredLines(c.Span, comments, actions)
			}
			d.Help, d.first, d.last = "", first, last
		}
		all = append(all, d)
	}
	return all
}

// coveredLines returns the comment's own line if code shares it, and otherwise the next line with code.
func coveredLines(at source.Span, comments []comment, actions []source.Span) (first, last int) {
	end := lastLine(source.Span{File: at.File, End: len(at.File.Text)})
	first = at.Line()
	for first < end && !hasCode(at.File.Line(first), comments) {
		first++
	}
	last = first
	from, _ := slices.BinarySearchFunc(actions, first, func(action source.Span, line int) int { return action.Line() - line })
	for _, action := range actions[from:] { // no comment fits inside an action, however long
		if action.Line() != last {
			break
		}
		last = lastLine(action)
	}
	return first, last
}

func hasCode(line source.Span, comments []comment) bool {
	rest := line.Trimmed()
	from, _ := slices.BinarySearchFunc(comments, rest.Start+1, func(c comment, offset int) int { return c.End - offset })
	for _, c := range comments[from:] {
		if c.Start > rest.Start || rest.Start == rest.End {
			break
		}
		rest.Start = min(max(rest.Start, c.End), rest.End)
		rest = rest.Trimmed()
	}
	return rest.Start < rest.End
}

func lastLine(s source.Span) int { return source.Span{File: s.File, Start: s.End}.Line() }
