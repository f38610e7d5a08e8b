package yamltree

import (
	"math"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A Line is one wording of a line of a document, which is there where its guard holds.
type Line struct {
	Guard bdd.Guard
	// Digest is equal for lines of one space that come out alike on every input.
	Digest uint64
	At     Origin
	Prints []value.Value
	Column int
	// Start is the literal text that it begins with, if any.
	Start string
}

// keep gives a line to its documents, wherever it means something: a blank one or a comment does only inside a block scalar.
func (b *builder) keep(l line) {
	s := b.space
	if l.guard == bdd.False || l.column == 0 && len(l.parts) == 1 && strings.TrimSpace(l.parts[0].text) == Separator {
		return
	}
	isComment := l.parts != nil && l.parts[0].guard == bdd.True && strings.HasPrefix(l.parts[0].text, "#") &&
		!slices.ContainsFunc(l.parts, func(p part) bool { return p.value != nil && !b.isOneLine(p.value) })
	if isComment || isBlank(l.parts) {
		inText := bdd.False
		for _, parent := range b.parents(l.guard, math.MaxInt) {
			if !isComment || parent.Column < l.column {
				inText = s.Or(inText, s.And(parent.Guard, parent.verbatim))
			}
		}
		l.guard = inText
	}
	for _, document := range b.parents(l.guard, documentDepth+1) {
		l.guard = document.Guard
		document.lines = append(document.lines, l)
	}
}

// Lines returns those of a document where a guard holds. Conditions inside a line give it several wordings.
func (r *Reader) Lines(document *Node, g bdd.Guard) (all []Line) {
	for _, l := range document.lines {
		here, at, prints := r.space.And(g, l.guard), document.At, []value.Value(nil)
		if here == bdd.False {
			continue
		}
		wordings := []wording{{guard: here, digest: uint64(l.column)}}
		for i, p := range l.parts {
			if i == 0 {
				at = p.at
			}
			if p.value != nil {
				prints = append(prints, p.value)
			}
			wordings = r.extend(wordings, p)
		}
		start := ""
		if l.parts != nil && l.parts[0].guard == bdd.True {
			start = l.parts[0].text
		}
		for _, w := range wordings {
			all = append(all, Line{w.guard, value.Combine(w.digest, value.Hash(w.text)), at, prints, l.column, start})
		}
	}
	return all
}

// A wording is the start of a line: a digest of all up to its last input, and the literal text since.
type wording struct {
	guard  bdd.Guard
	digest uint64
	text   string
}

func (r *Reader) extend(wordings []wording, p part) (longer []wording) {
	s := r.space
	s.Spend(len(wordings))
	isFull := len(wordings) >= budget.Wordings
	for _, w := range wordings {
		with := s.And(w.guard, p.guard)
		if isFull && with != w.guard && with != bdd.False {
			longer = append(longer, w.then(value.Hash([]any{int(p.guard), p.text, p.pad}), p.value))
			continue
		}
		if without := s.And(w.guard, p.guard.Not()); without != bdd.False {
			longer = append(longer, wording{without, w.digest, w.text})
		}
		if w.guard = with; with != bdd.False {
			longer = append(longer, r.print(w, p, isFull)...)
		}
	}
	return longer
}

func (w wording) then(mark uint64, v value.Value) wording {
	return wording{guard: w.guard, digest: value.Combine(value.Combine(w.digest, value.Hash(w.text)), value.Combine(mark, value.Hash(v)))}
}

func (r *Reader) print(w wording, p part, isFull bool) (all []wording) {
	text, isText := p.value.(*value.Text)
	choice, isChoice := p.value.(*value.Choice)
	switch slot := value.SlotOf(p.value); {
	case p.value == nil:
		w.text += p.text
	case slot != nil && slot.Role == value.Metadata && slot.Key == "Name": // the chart's, which no user changes
		w.text += value.Print(slot.Default)
	case value.IsPlain(p.value) && r.isOneLine(p.value):
		w.text += value.Print(p.value)
	case isText && !isFull:
		all = []wording{w}
		for _, piece := range text.Pieces {
			if piece.Value != nil {
				all = r.extend(all, part{guard: piece.Guard, value: piece.Value, pad: p.pad})
			}
		}
		return all
	case isChoice && !isFull && len(choice.Alts) <= budget.Wordings:
		for _, alt := range choice.Alts {
			if g := r.space.And(w.guard, alt.Guard); g != bdd.False {
				all = append(all, r.print(wording{g, w.digest, w.text}, part{value: alt.Value, pad: p.pad}, false)...)
			}
		}
		return all
	default:
		w = w.then(uint64(p.pad), p.value)
	}
	return []wording{w}
}
