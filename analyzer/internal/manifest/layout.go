package manifest

import (
	"sort"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
	"github.com/chartvet/chartvet/internal/source"
)

// A Layout is a symbolic text as it comes out in one assignment, with the piece that gave each byte.
type Layout struct {
	Text string
	// Leaves are the parts that hold no others and are not empty, or that print an input or nil. They are in order.
	Leaves []*Part
}

// A Part is a piece of a text, or an alternative of one, in a Layout.
type Part struct {
	Outer *Part // nil for the file
	// Guard holds where the part is there, given that Outer is.
	Guard bdd.Guard
	At    source.Site

	// The rest is set for leaves.
	Value      value.Value
	Start, End int
	// Unknown marks a leaf whose text is not modelled, for which a word stands in.
	Unknown bool
}

// Lay evaluates the text of a file, which is run where g holds.
func Lay(s *value.Space, a *value.Assignment, text *value.Text, g bdd.Guard) *Layout {
	l := layer{Space: s, assignment: a, leaves: make([]*Part, 0, len(text.Pieces))}
	l.write(&Part{Guard: g}, text, "")
	s.Spend(l.out.Len() / budget.BytesPerStep)
	return &Layout{l.out.String(), l.leaves}
}

type layer struct {
	*value.Space
	assignment *value.Assignment
	out        strings.Builder
	leaves     []*Part
}

// write prints the value of a part, with pad behind each line break.
func (l *layer) write(part *Part, v value.Value, pad string) {
	if l.Spend(1); l.out.Len() > budget.Text {
		panic(budget.Exceeded{})
	}
	switch v := v.(type) {
	case *value.Text:
		for _, piece := range v.Pieces {
			l.writeIf(part, piece, pad)
		}
		return
	case *value.Choice:
		for _, alt := range v.Alts {
			if truth, _ := l.assignment.Holds(alt.Guard); truth {
				l.writeIf(part, value.Piece{Guard: alt.Guard, Value: alt.Value}, pad)
				return
			}
		}
	case *value.Term:
		if l.writeThrough(part, v, pad) {
			return
		}
	}
	plain, err := l.assignment.Eval(v)
	if part.Unknown = err != nil; part.Unknown {
		plain = yamltree.Filler
	}
	l.leaf(part, v, strings.ReplaceAll(value.Print(plain), value.NoValue, ""), pad)
}

func (l *layer) writeIf(outer *Part, piece value.Piece, pad string) {
	truth, known := l.assignment.Holds(piece.Guard)
	if known && !truth {
		return
	}
	part := &Part{Outer: outer, Guard: piece.Guard, At: piece.At, Unknown: !known}
	if piece.At.File == nil || piece.At.File.Path == "" {
		part.At = outer.At
	}
	if known {
		l.write(part, piece.Value, pad)
	} else {
		l.leaf(part, piece.Value, "\n"+yamltree.Filler+"\n", pad)
	}
}

// writeThrough follows the functions that keep the lines of their text apart.
func (l *layer) writeThrough(part *Part, t *value.Term, pad string) bool {
	if _, ok := value.Printed(t, value.Digests); ok { // most often of a whole other file
		l.leaf(part, yamltree.Filler, yamltree.Filler, pad)
		return true
	}
	inner, lead, width, ok := value.Indented(t)
	switch {
	case ok && t.Op.Prints == value.KeepsText:
		l.write(part, inner, pad)
	case ok:
		l.leaf(&Part{Outer: part, Guard: bdd.True, At: part.At}, "", lead, pad)
		l.write(&Part{Outer: part, Guard: bdd.True, At: part.At}, inner, pad+strings.Repeat(" ", width))
	}
	return ok
}

func (l *layer) leaf(part *Part, v value.Value, text, pad string) {
	if text == "" && v != nil && value.IsPlain(v) {
		return
	}
	if pad != "" {
		text = strings.ReplaceAll(text, "\n", "\n"+pad)
	}
	part.Value, part.Start, part.End = v, l.out.Len(), l.out.Len()+len(text)
	l.out.WriteString(text)
	l.leaves = append(l.leaves, part)
}

// LeafAt returns the leaf that gave a byte of the text.
func (l *Layout) LeafAt(offset int) *Part {
	return l.Leaves[min(l.firstEndingAfter(offset), len(l.Leaves)-1)]
}

func (l *Layout) firstEndingAfter(offset int) int {
	return sort.Search(len(l.Leaves), func(i int) bool { return l.Leaves[i].End > offset })
}

// LeavesOf returns the leaves that have a share in a range of the text, with the empty ones at its ends.
func (l *Layout) LeavesOf(r Range) []*Part {
	first := l.firstEndingAfter(r.Start - 1)
	if first < len(l.Leaves) && l.Leaves[first].Start < r.Start && l.Leaves[first].End == r.Start {
		first++
	}
	last := first
	for last < len(l.Leaves) && (l.Leaves[last].Start < r.End || l.Leaves[last].End == r.End) {
		last++
	}
	return l.Leaves[first:last]
}

// Where returns the guard under which a part is there.
func (p *Part) Where(s *value.Space) bdd.Guard { return p.Within(s, nil) }

// Within returns the guard under which a part is there, given that one which holds it is.
func (p *Part) Within(s *value.Space, outer *Part) bdd.Guard {
	if p == outer {
		return bdd.True
	}
	return s.And(p.Outer.Within(s, outer), p.Guard)
}

// IsIn reports whether a node has printed the part, or one that holds it.
func (p *Part) IsIn(at source.Site) bool { return p != nil && (p.At == at || p.Outer.IsIn(at)) }

// IsLiteral reports whether a leaf is text of a template, and not printed by an action.
func (p *Part) IsLiteral() bool { return p.At.Node.Type() == parse.NodeText }

// SourceOf returns the line of a template that gave a byte of the text, or the action that printed it.
func (l *Layout) SourceOf(offset int) source.Span {
	leaf := l.LeafAt(offset)
	if !leaf.IsLiteral() {
		return leaf.At.Action()
	}
	return leaf.At.File.Line(leaf.At.Span().Line() + strings.Count(l.Text[leaf.Start:offset], "\n")).Trimmed()
}

// UnknownLines returns the leaves of a range that stand for lines which are not known. A word in the middle of a line is taken to stay there.
func (l *Layout) UnknownLines(r Range) (leaves []*Part) {
	for _, leaf := range l.LeavesOf(r) {
		if leaf.Unknown && (l.Text[leaf.Start] == '\n' || strings.TrimSpace(l.Text[LineAt(l.Text, leaf.Start).Start:leaf.Start]) == "") {
			leaves = append(leaves, leaf)
		}
	}
	return leaves
}
