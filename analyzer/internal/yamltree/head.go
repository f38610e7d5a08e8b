package yamltree

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A head is what a line starts with: a separator, dashes, and a key.
type head struct {
	separates bool
	dashes    []*Node
	entry     *Node
	// column is that of the rest of the line.
	column int
	rest   []part
}

// valueMark stands for a printed value in the text of a line. No template holds it.
const valueMark = '\x00'

// readHead takes a line apart. If that depends on whether one of its parts is there, it returns the guard of that instead.
func (r *Reader) readHead(l line) (h head, undecided bdd.Guard) {
	text, undecided := certainText(l.parts)
	complete, offset := undecided == bdd.True, 0
	skipSpaces := func(from int) int { return len(text) - len(strings.TrimLeft(text[from:], " ")) }
	// isOpen reports whether the next character is still to come.
	isOpen := func(at int) bool { return at >= len(text) && !complete }
	h.column = l.column
	if h.separates = l.column == 0 && strings.HasPrefix(text, Separator); h.separates { // Helm splits here whatever follows
		offset = skipSpaces(len(Separator))
	}
	for offset < len(text) && text[offset] == '-' && (offset+1 == len(text) || text[offset+1] == ' ') {
		next := skipSpaces(offset + 1)
		h.dashes = append(h.dashes, &Node{Form: Item, Column: h.column, At: partsFrom(l.parts, offset)[0].at})
		h.column, offset = h.column+next-offset, next
	}
	colon := keyEnd(text[offset:])
	if colon < 0 && !complete && !strings.HasPrefix(text[offset:], "#") || colon >= 0 && isOpen(offset+colon+1) {
		return h, undecided
	}
	if h.rest = partsFrom(l.parts, offset); colon > 0 {
		h.entry = &Node{Form: Entry, Column: h.column, At: h.rest[0].at, Key: r.keyOf(text[offset:offset+colon], h.rest)}
		if h.entry.At.Site == l.parts[0].at.Site { // a finding shows the line with its dashes
			h.entry.At = l.parts[0].at
		}
		h.rest, h.column = partsFrom(l.parts, skipSpaces(offset+colon+1)), h.column+colon+2
	}
	return h, bdd.True
}

// Separator starts a line that starts a document.
const Separator = "---"

// certainText returns a line up to its first part that is not always there, and the guard of that. It is True if there is none.
func certainText(parts []part) (text string, next bdd.Guard) {
	for _, p := range parts {
		switch {
		case p.guard != bdd.True:
			return text, p.guard
		case p.value != nil:
			text += string(valueMark)
		default:
			text += p.text
		}
	}
	return text, bdd.True
}

// partsFrom returns the parts from an offset of their certain text on.
func partsFrom(parts []part, offset int) []part {
	for i, p := range parts {
		switch length := max(len(p.text), 1); {
		case offset == 0:
			return parts[i:]
		case offset < length:
			return append([]part{p.from(offset)}, parts[i+1:]...)
		default:
			offset -= length
		}
	}
	return nil
}

// keyEnd returns the offset of the colon that ends a key, or -1 if the text starts with none.
func keyEnd(text string) int {
	start := 0
	switch {
	case text == "", strings.ContainsRune("#[{&*!|>?%@`,\t", rune(text[0])):
		return -1
	case text[0] == '"', text[0] == '\'':
		if start = 2 + strings.IndexByte(text[1:], text[0]); start == 1 || !strings.HasPrefix(strings.TrimLeft(text[start:], " "), ":") {
			return -1
		}
	}
	for i := start; i < len(text); i++ {
		switch {
		case text[i] == ':' && (i+1 == len(text) || text[i+1] == ' ' || text[i+1] == '\t'):
			return i
		case text[i] == '#' && text[i-1] == ' ':
			return -1
		}
	}
	return -1
}

// keyOf returns the key that a text spells. The values in it are those among the parts.
func (r *Reader) keyOf(text string, parts []part) value.Value {
	if text = strings.TrimRight(text, " "); text[0] == '"' || text[0] == '\'' {
		text = text[1 : len(text)-1]
	}
	if !strings.ContainsRune(text, valueMark) {
		return text
	}
	var pieces []value.Value
	for i, literal := range strings.Split(text, string(valueMark)) {
		// A template may hold the mark itself, and then has fewer values than marks.
		if next := slices.IndexFunc(parts, func(p part) bool { return p.value != nil }); i > 0 && next < 0 {
			pieces = append(pieces, string(valueMark))
		} else if i > 0 {
			pieces, parts = append(pieces, parts[next].value), parts[next+1:]
		}
		if literal != "" {
			pieces = append(pieces, literal)
		}
	}
	if inner, quoted := value.Printed(pieces[0], value.Quotes); quoted && len(pieces) == 1 {
		pieces[0] = inner
	}
	return r.space.Concat(pieces...)
}

// within returns the line as it is where g holds.
func (r *Reader) within(l line, g bdd.Guard) line {
	s := r.space
	narrowed := line{guard: s.And(l.guard, g), column: l.column}
	for _, p := range l.parts {
		if here := s.And(narrowed.guard, p.guard); here != bdd.False {
			narrowed.add(here, p)
		}
	}
	return narrowed
}
