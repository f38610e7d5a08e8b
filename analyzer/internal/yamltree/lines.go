package yamltree

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A line is there where its guard holds. Its parts start at its first character that is no space.
type line struct {
	guard  bdd.Guard
	column int
	parts  []part
	// inValue is set once a key is known to be complete.
	inValue bool
	index   int
}

// A part is some literal text of a line, or a value that is printed there.
type part struct {
	guard bdd.Guard // True if it is there whenever its line is
	text  string
	value value.Value // nil for literal text
	pad   int         // what indent puts behind each line break of the value
	at    Origin
}

// A lexer cuts a text into lines. For any input, the line that is being written is the last one that is there.
type lexer struct {
	*Reader
	lines []*line
	open  []*line // those that are still the last for some input
	// trimming holds where white space is dropped, as nothing else has been printed since a trim began.
	trimming bdd.Guard
	// firstTrimmed is the index of the first line that began inside the innermost trim.
	firstTrimmed int
}

// print takes a value that is printed where g holds, with pad spaces behind each line break.
func (lx *lexer) print(g bdd.Guard, v value.Value, at *Origin, pad int) {
	s := lx.space
	if s.Spend(1); g == bdd.False {
		return
	}
	if value.IsPlain(v) {
		lx.write(g, strings.ReplaceAll(value.Print(v), value.NoValue, ""), at, pad)
		return
	}
	if last := lx.open[len(lx.open)-1]; last.inValue && lx.isOneLine(v) && s.Implies(g, last.guard) {
		lx.extend(g, part{value: v, pad: pad}, at)
		return
	}
	switch v := v.(type) {
	case *value.Text:
		for _, piece := range v.Pieces {
			inner := at
			if piece.At.File != nil && piece.At.File.Path != "" {
				inner = &Origin{Site: piece.At, Outer: at}
			}
			lx.print(s.And(g, piece.Guard), piece.Value, inner, pad)
		}
		return
	case *value.Choice:
		if !v.Table {
			for _, alt := range v.Alts {
				lx.print(s.And(g, alt.Guard), alt.Value, at, pad)
			}
			return
		}
	case *value.Term:
		if lx.printThrough(g, v, at, pad) {
			return
		}
		g = lx.printDefault(g, v, at, pad)
	}
	lx.extend(g, part{value: v, pad: pad}, at)
}

// printThrough follows the functions that keep the lines of their text apart.
func (lx *lexer) printThrough(g bdd.Guard, t *value.Term, at *Origin, pad int) bool {
	if inner, lead, width, ok := value.Indented(t); ok {
		lx.write(g, lead, at, pad)
		lx.print(g, inner, at, pad+width)
		return true
	}
	inner, leading, ok := value.Trimmed(t)
	if !ok {
		return false
	}
	s, outer, open := lx.space, *lx, slices.Clone(lx.open)
	if lx.firstTrimmed = len(lx.lines); leading {
		lx.trimming = s.Or(lx.trimming, g)
	}
	lx.print(g, inner, at, pad)
	// The empty lines go, so any other may be the last again.
	lx.open = open
	for _, l := range lx.lines[lx.firstTrimmed:] {
		if l.parts == nil {
			l.guard = bdd.False
		} else {
			lx.reopen(l)
		}
	}
	lx.trimming, lx.firstTrimmed = s.And(lx.trimming, outer.trimming), outer.firstTrimmed
	return true
}

// printDefault prints the chart's own text where an input has it and it is YAML. It returns where that is not so.
func (lx *lexer) printDefault(g bdd.Guard, t *value.Term, at *Origin, pad int) bdd.Guard {
	s := lx.space
	if text, ok := lx.defaultLines(t); ok {
		unchanged := s.Equals(t, text)
		lx.write(s.And(g, unchanged), text, at, pad)
		return s.And(g, unchanged.Not())
	}
	return g
}

func (r *Reader) defaultLines(t *value.Term) (text string, ok bool) {
	if r.space.Mode == value.AnyInput || t.Slot == nil {
		return "", false
	}
	text, _ = t.Slot.Default.(string)
	return text, strings.Contains(text, "\n")
}

// isOneLine reports whether the chart puts no line break of its own into a value.
func (r *Reader) isOneLine(v value.Value) bool {
	if value.IsPlain(v) {
		text, _ := v.(string)
		return !strings.Contains(text, "\n")
	}
	one, known := r.oneLine[v]
	if known {
		return one
	}
	one = true
	switch v := v.(type) {
	case *value.Text, *value.Choice:
		value.Parts(v, func(_ bdd.Guard, part value.Value) { one = one && r.isOneLine(part) })
	case *value.Term:
		if inner, lead, _, ok := value.Indented(v); ok {
			one = lead == "" && r.isOneLine(inner)
		} else if inner, _, ok := value.Trimmed(v); ok {
			one = r.isOneLine(inner)
		} else if _, ok := r.defaultLines(v); ok {
			one = false
		}
	}
	r.oneLine[v] = one
	return one
}

// write takes literal text.
func (lx *lexer) write(g bdd.Guard, text string, at *Origin, pad int) {
	s := lx.space
	if text == "" || g == bdd.False {
		return
	}
	s.Spend(len(text) / budget.BytesPerStep)
	if trimmed := s.And(g, lx.trimming); trimmed != bdd.False {
		if rest := strings.TrimLeft(text, blank); rest != "" {
			lx.writeFrom(trimmed, text, len(text)-len(rest), at, pad)
		}
		g = s.And(g, trimmed.Not())
	}
	lx.writeFrom(g, text, 0, at, pad)
}

const blank = " \t\r\n"

func (lx *lexer) writeFrom(g bdd.Guard, text string, offset int, at *Origin, pad int) {
	for more := g != bdd.False; more; {
		var first string
		if first, _, more = strings.Cut(text[offset:], "\n"); first != "" && (!more || strings.Trim(first, blank) != "") {
			lx.extend(g, part{text: strings.TrimSuffix(first, "\r"), at: Origin{Offset: offset}}, at)
		}
		if offset += len(first) + 1; !more {
			return
		}
		lx.breakLine(g, pad)
	}
}

// breakLine begins an empty line. It takes over an earlier one, or n optional lines that end in a break would leave n open.
func (lx *lexer) breakLine(g bdd.Guard, column int) {
	isSpare := func(l *line) bool { return l.parts == nil && l.index >= lx.firstTrimmed }
	if last := lx.open[len(lx.open)-1]; isSpare(last) && last.guard == g {
		last.column = column
		return
	}
	l := &line{guard: g, column: column}
	lx.begin(l)
	for n := len(lx.open); n > 1 && isSpare(lx.open[n-2]) && lx.open[n-2].column == column; n = len(lx.open) {
		l.guard, lx.open[n-2].guard = lx.space.Or(l.guard, lx.open[n-2].guard), bdd.False
		lx.open = lx.open[:n-2]
		lx.reopen(l)
	}
}

func (lx *lexer) begin(l *line) {
	l.index, lx.lines = len(lx.lines), append(lx.lines, l)
	lx.reopen(l)
}

// reopen makes a line the last, which closes those that are never there without it.
func (lx *lexer) reopen(l *line) {
	for len(lx.open) > 0 && lx.space.Implies(lx.open[len(lx.open)-1].guard, l.guard) {
		lx.open = lx.open[:len(lx.open)-1]
	}
	lx.open = append(lx.open, l)
}

// extend adds a part to the line that is being written where g holds.
func (lx *lexer) extend(g bdd.Guard, p part, at *Origin) {
	s := lx.space
	if at != nil {
		p.at.Site, p.at.Outer = at.Site, at.Outer
	}
	if lx.trimming != bdd.False {
		lx.trimming = s.And(lx.trimming, g.Not())
	}
	for i := len(lx.open) - 1; i >= 0 && g != bdd.False; i-- {
		s.Spend(1)
		l := lx.open[i]
		here := s.And(g, l.guard)
		if here == bdd.False {
			continue
		}
		if g = s.And(g, here.Not()); here != l.guard && l.parts == nil { // the column must not depend on inputs
			l.guard = s.And(l.guard, here.Not())
			l = &line{guard: here, column: l.column, index: len(lx.lines)}
			lx.lines, lx.open = append(lx.lines, l), append(lx.open, l)
		}
		l.add(here, p)
	}
}

func (l *line) add(g bdd.Guard, p part) {
	if l.parts == nil && p.value == nil {
		spaces := len(p.text) - len(strings.TrimLeft(p.text, " "))
		if l.column += spaces; spaces == len(p.text) {
			return
		}
		p = p.from(spaces)
	}
	if p.guard = g; g == l.guard {
		p.guard, l.inValue = bdd.True, l.inValue || strings.Contains(p.text, ": ")
	}
	l.parts = append(l.parts, p)
}

// from returns a literal part without its first bytes.
func (p part) from(offset int) part {
	p.text, p.at.Offset = p.text[offset:], p.at.Offset+offset
	return p
}
