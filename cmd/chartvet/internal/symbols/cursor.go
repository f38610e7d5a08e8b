package symbols

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

// A Kind is a kind of name.
type Kind int

// The kinds.
const (
	Field     Kind = iota + 1 // behind a dot
	QuotedKey                 // in a string for index or its like
	Variable
	Function
	Helper
)

// A Gap is the place of a name that is being typed.
type Gap struct {
	Kind Kind
	// Start and End enclose what is there of the name.
	Start, End int
	// Names are those that fit, as far as templates tell.
	Names []string
	// Below lists the paths of the values whose keys fit too.
	Below [][]string
}

// marker is the name that takes the place of the unfinished one.
const marker = "chartvetCursor"

// A cursor gathers what holds wherever a walk comes to the marker.
type cursor struct {
	receivers meanings
	variables []string
}

func (c *cursor) reach(receivers meanings, variables []variable) {
	c.receivers = union(c.receivers, receivers)
	for _, v := range variables {
		c.variables = append(c.variables, v.name)
	}
}

var beforeHelperName = regexp.MustCompile(`\b(?:include|template)\s+"$`)

// GapAt returns the gap at an offset of a file, which need not parse. Its kind is zero where no name can stand.
func GapAt(root *chart.Chart, file *source.File, offset int) Gap {
	actions := file.Actions()
	actions = actions[:len(actions)-len(file.ActionsFrom(offset-1))]
	if len(actions) == 0 {
		return Gap{}
	}
	action := actions[len(actions)-1]
	code := file.Text[action.Start:offset]
	quote, parentheses, open := scan(code)
	if !open {
		return Gap{}
	}
	gap, filling := Gap{Kind: Function, Start: len(strings.TrimRightFunc(file.Text[:offset], isLetter))}, "."+marker
	gap.End = len(file.Text) - len(strings.TrimLeftFunc(file.Text[offset:], isLetter))
	switch {
	case quote >= 0:
		gap.Kind, gap.Start, filling = QuotedKey, action.Start+quote+1, marker+`"`
		gap.End = len(file.Text) - len(strings.TrimLeftFunc(file.Text[offset:], isInQuotedName))
		if beforeHelperName.MatchString(code[:quote+1]) {
			gap.Kind = Helper
		}
	case file.Text[gap.Start-1] == '.':
		gap.Kind, filling = Field, marker
	case file.Text[gap.Start-1] == '$':
		gap.Kind, gap.Start = Variable, gap.Start-1
	default:
		return gap
	}
	finished := file.Text[:gap.Start] + filling + strings.Repeat(")", parentheses) + "}}"
	gap.fill(Of(root, parseAround(action, finished, offset)))
	return gap
}

func (g *Gap) fill(x *Index) {
	switch g.Kind {
	case Helper:
		g.Names = x.Helpers()
	case Variable:
		g.Names = x.cursor.variables
	default:
		for _, s := range x.cursor.receivers {
			if s.record != nil {
				g.Names = slices.AppendSeq(g.Names, maps.Keys(s.record))
			} else {
				g.Names, g.Below = append(g.Names, x.KeysBelow(s.path())...), append(g.Below, s.path())
			}
		}
	}
	slices.Sort(g.Names)
	g.Names = slices.Compact(g.Names)
}

// IsField reports whether a key can be written behind a dot.
func IsField(key string) bool {
	return key != "" && strings.TrimFunc(key, isLetter) == "" && (key[0] < '0' || key[0] > '9')
}

func isLetter(r rune) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }

func isInQuotedName(r rune) bool { return isLetter(r) || strings.ContainsRune("./-", r) }

// scan reads the start of an action. It returns the offset of a double quote that is not closed or else -1, and how many parentheses are not.
// The action is not open if it has ended, or goes on with a comment or another kind of literal.
func scan(code string) (quote, parentheses int, open bool) {
	quote = -1
	for i := len("{{"); i < len(code); i++ {
		switch c := code[i]; {
		case quote >= 0 && c == '\\' && code[quote] != '`':
			i++
		case quote >= 0 && c == code[quote]:
			quote = -1
		case quote >= 0:
		case c == '"' || c == '`' || c == '\'':
			quote = i
		case c == '(':
			parentheses++
		case c == ')':
			parentheses = max(0, parentheses-1)
		case c == '}' || c == '/':
			return -1, 0, false
		}
	}
	return quote, parentheses, quote < 0 || code[quote] == '"'
}

// parseAround parses a file whose text up to the end of one action is replaced.
// It keeps what follows if it can, since helpers there may call the one that is being written.
func parseAround(action source.Span, finished string, offset int) *source.Template {
	file := action.File
	parse := func(rest string) *source.Template {
		return source.Parse(&source.File{Path: file.Path, Text: finished + rest})
	}
	// An action that lacks its quote or braces has swallowed the lines behind it.
	rest := file.Text[offset:]
	if end := strings.IndexAny(rest, "}\n"); end >= 0 {
		rest = rest[end:]
	} else {
		rest = ""
	}
	for _, closing := range []string{"", "{{end}}"} {
		if t := parse(closing + rest); t.Err == nil {
			return t
		}
	}
	depth := 0
	for _, earlier := range file.Actions() {
		if earlier.Start <= action.Start {
			depth += earlier.Nesting()
		}
	}
	return parse(strings.Repeat("{{end}}", max(0, depth)))
}
