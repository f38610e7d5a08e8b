package manifest

import (
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/source"
)

// The beginnings of the lines that matter.
const (
	apiVersionKey = "apiVersion:"
	kindKey       = "kind:"
	separator     = "---"
)

// GivesAPIVersion reports whether a line of output has that key.
func GivesAPIVersion(line string) bool { return strings.Contains(line, apiVersionKey) }

// unknownText stands in a line for what could not be worked out. No template holds it.
const unknownText = "\x00"

// A line is a line of output, or its beginning, that is there where guard holds.
type line struct {
	guard bdd.Guard
	text  string
	start position    // of its first character that is no space
	from  source.Site // what printed the end of it
	outer source.Site // the same, among the nodes of the file itself
}

// A position is a place in what a node prints.
type position struct {
	site   source.Site
	offset int
}

// span returns the source of the line that starts here, or the action that printed it.
func (p position) span() source.Span {
	if p.site.Node.Type() != parse.NodeText {
		return p.site.Action()
	}
	start := int(p.site.Node.Position()) + p.offset
	number, _ := p.site.File.Position(start)
	return source.Span{File: p.site.File, Start: start, End: max(start, p.site.File.Line(number).End)}.Trimmed()
}

// A scanner finds the lines of a symbolic text that separate documents or give their types.
type scanner struct {
	*value.Space
	nested bool // indented lines and list items count too
	open   []line
	lines  []line
	outer  source.Site
	// sawKey is set if apiVersionKey occurs anywhere.
	sawKey bool
}

// scannedPerStep is how many bytes cost one step of the budget.
const scannedPerStep = 32

// maxOpen bounds the forms that one unfinished line may have. Further ones are dropped.
const maxOpen = 64

func (sc *scanner) scan(text *value.Text, g bdd.Guard) {
	sc.open = []line{{guard: g}}
	for _, piece := range text.Pieces {
		sc.outer = piece.At
		sc.feed(sc.And(g, sc.Reasonable(piece.Guard)), piece.Value, piece.At, "")
	}
	sc.extend(g, "", position{}, true)
}

// feed takes a printed value. pad goes behind each of its line breaks.
func (sc *scanner) feed(g bdd.Guard, v value.Value, at source.Site, pad string) {
	if g == bdd.False {
		return
	}
	sc.Spend(1)
	switch v := v.(type) {
	case *value.Text:
		for _, piece := range v.Pieces {
			site := at
			if piece.At.File != nil && piece.At.File.Path != "" {
				site = piece.At
			}
			sc.feed(sc.And(g, sc.Reasonable(piece.Guard)), piece.Value, site, pad)
		}
	case *value.Choice:
		if !v.Table || sc.isOpen(g) {
			for _, alt := range v.Alts {
				sc.feed(sc.And(g, sc.Reasonable(alt.Guard)), alt.Value, at, pad)
			}
		}
	case *value.Term:
		sc.feedTerm(g, v, at, pad)
	default:
		if value.IsPlain(v) {
			sc.feedText(g, value.Print(v), at, pad)
		} else {
			sc.feedText(g, unknownText, at, pad)
		}
	}
}

func (sc *scanner) isOpen(g bdd.Guard) bool {
	return slices.ContainsFunc(sc.open, func(l line) bool { return sc.Overlap(l.guard, g) })
}

func (sc *scanner) feedTerm(g bdd.Guard, t *value.Term, at source.Site, pad string) {
	if inner, ok := eval.Unfinished(t); ok {
		sc.feed(g, inner, at, pad)
		return
	}
	if t.Op != nil && (t.Op.Name == "indent" || t.Op.Name == "nindent") {
		width, _ := t.Args[0].(int)
		more := strings.Repeat(" ", min(max(width, 0), maxOpen))
		sc.feedText(g, map[string]string{"nindent": "\n"}[t.Op.Name]+more, at, pad)
		if sc.nested || t.Args[0] == 0 {
			sc.feed(g, t.Args[1], at, pad+more)
		} else {
			sc.feedText(g, unknownText, at, pad)
		}
		return
	}
	if !sc.isOpen(g) { // in the middle of another line; what users put there is taken to stay there
		return
	}
	if t.Op != nil && t.Op.Name == "trim" && !sc.inValue(g) {
		sc.feed(g, t.Args[0], at, pad)
		return
	}
	if !sc.inValue(g) {
		// Whole lines follow. The defaults stand for all inputs here; replaying a witness catches the difference.
		preset, err := sc.Defaults.Eval(t)
		if err != nil || !value.IsTrue(preset) {
			preset = unknownText
		}
		sc.feedText(g, value.Print(preset), at, pad)
		return
	}
	for _, alt := range value.Alts(sc.Unfold(t)) {
		here := sc.And(g, sc.Reasonable(alt.Guard))
		if leaf, ok := alt.Value.(*value.Term); ok && here != bdd.False {
			sc.feedInput(here, leaf, at, pad)
		} else {
			sc.feed(here, alt.Value, at, pad)
		}
	}
}

// inValue reports whether, where g holds, an apiVersion or a kind is being printed.
func (sc *scanner) inValue(g bdd.Guard) bool {
	return slices.ContainsFunc(sc.open, func(l line) bool { return strings.Contains(l.text, ":") && sc.Overlap(l.guard, g) })
}

// feedInput takes an apiVersion or a kind that comes from values. Only the chart's own default counts,
// and for a kind whatever the chart tests for: users supply proper ones.
func (sc *scanner) feedInput(g bdd.Guard, t *value.Term, at source.Site, pad string) {
	var known []any
	theirs := slices.ContainsFunc(sc.Operands(t), func(slot *value.Slot) bool {
		return slot.Invented || slot.Parent != nil && slot.Parent.Parent != nil && !value.IsTrue(slot.Parent.Default)
	})
	if preset, err := sc.Defaults.Eval(t); err == nil && !theirs {
		known = append(known, preset)
	}
	if t.Slot != nil && slices.ContainsFunc(sc.open, func(l line) bool { return strings.Contains(l.text, kindKey) }) {
		known = append(known, t.Slot.Literals...)
	}
	for _, v := range known {
		here := sc.And(g, sc.Reasonable(sc.Equals(t, v)))
		sc.feedText(here, value.Print(v), at, pad)
		g = sc.And(g, here.Not())
	}
	sc.feedText(g, unknownText, at, pad)
}

func (sc *scanner) feedText(g bdd.Guard, text string, at source.Site, pad string) {
	if g == bdd.False {
		return
	}
	sc.Spend(len(text) / scannedPerStep)
	first, rest, more := strings.Cut(text, "\n")
	sc.extend(g, first, position{at, 0}, more)
	for offset := len(first) + 1; more; offset += len(first) + 1 {
		first, rest, more = strings.Cut(rest, "\n")
		sc.sawKey = sc.sawKey || strings.HasPrefix(strings.TrimLeft(first, " "), apiVersionKey)
		if sc.nested || pad == "" {
			sc.add(line{guard: g}.extended(pad+first, position{at, offset}, sc.outer), more)
		}
	}
}

func (l line) extended(text string, at position, outer source.Site) line {
	if strings.TrimSpace(text) != "" {
		if strings.Trim(l.text, " -") == "" {
			l.start = at
		}
		l.from, l.outer = at.site, outer
	}
	l.text += strings.ReplaceAll(text, value.NoValue, "")
	return l
}

// extend adds text to the unfinished lines where g holds.
func (sc *scanner) extend(g bdd.Guard, text string, at position, ends bool) {
	if len(sc.open) == 0 || text == "" && !ends {
		return
	}
	open := sc.open
	sc.open = nil
	for _, l := range open {
		longer := l.extended(text, at, sc.outer)
		longer.guard, l.guard = sc.And(l.guard, g), sc.And(l.guard, g.Not())
		sc.add(l, false)
		sc.add(longer, ends)
	}
}

func (sc *scanner) add(l line, finished bool) {
	if l.guard == bdd.False || !sc.matters(l.text, finished) {
		return
	}
	if finished || l.text == unknownText {
		sc.lines = append(sc.lines, l)
		return
	}
	if i := slices.IndexFunc(sc.open, func(o line) bool { return o.text == l.text && o.start == l.start }); i >= 0 {
		sc.open[i].guard = sc.Or(sc.open[i].guard, l.guard)
	} else if len(sc.open) < maxOpen {
		sc.open = append(sc.open, l)
	}
}

// matters reports whether a line is one of those sought, or may become one.
func (sc *scanner) matters(text string, finished bool) bool {
	if sc.nested {
		if text = strings.TrimLeft(text, " "); strings.HasPrefix(text, "- ") {
			return true
		}
	}
	for _, start := range [...]string{apiVersionKey, kindKey, separator, unknownText} {
		if strings.HasPrefix(text, start) || !finished && strings.HasPrefix(start, text) {
			return true
		}
	}
	return false
}
