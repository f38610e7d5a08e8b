package upgrade

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
	"github.com/chartvet/chartvet/internal/source"
)

// A suspicion is a line that may make two versions of an object differ where a guard holds.
type suspicion struct {
	side  *side
	guard bdd.Guard
	at    source.Span
	// input is the one whose default differs. It is nil if the other version lacks the line.
	input *value.Slot
	// isChecksum is set if the line prints a digest.
	isChecksum bool
	// isLabel is set if the line is a label or an annotation, and isRead if it only reads the input.
	isLabel, isRead bool
	// isStamp is set if the line is a version label, whatever it prints.
	isStamp bool
	digest  uint64
}

// linesOf returns those of a resource. An item of a List has those of the whole file.
func (c *comparison) linesOf(r *objects.Resource) (lines []yamltree.Line) {
	if r == nil {
		return nil
	}
	isItem := r.Forms[0].Root.Form != yamltree.Document
	for _, document := range r.File.Tree.Documents {
		g := bdd.False
		for _, form := range r.Forms {
			if isItem || form.Root == document.Node {
				g = c.Or(g, form.Guard)
			}
		}
		if g != bdd.False {
			lines = append(lines, c.reader.Lines(document.Node, g)...)
		}
	}
	return lines
}

// otherLinesOf returns those of the documents of a file whose kinds are not known.
func (c *comparison) otherLinesOf(f *objects.File) (lines []yamltree.Line) {
	if f == nil {
		return nil
	}
	for _, document := range f.Tree.Documents {
		g := document.Guard
		for _, o := range f.Objects {
			if o.Root == document.Node {
				g = c.And(g, o.Guard.Not())
			}
		}
		lines = append(lines, c.reader.Lines(document.Node, g)...)
	}
	return lines
}

// unmatched returns the lines that have no counterpart. If there are none, both texts are equal on every input.
func (c *comparison) unmatched(before, after []yamltree.Line) (all []suspicion) {
	numbers := map[[2]uint64]rune{}
	spell := func(lines []yamltree.Line) (runes []rune) {
		for _, l := range lines {
			key := [2]uint64{l.Digest, uint64(l.Guard)}
			if numbers[key] == 0 {
				numbers[key] = rune(1 + len(numbers))
			}
			runes = append(runes, numbers[key])
		}
		return runes
	}
	// Lines that exclude each other may have swapped places, which the quick alignment takes for a change.
	if !slices.ContainsFunc(c.cancel(slices.Clone(before), slices.Clone(after)), func(s suspicion) bool { return c.Overlap(s.guard, c.new.Finder.Searched) }) {
		return nil
	}
	for _, gap := range lcs.DiffRunes(spell(before), spell(after)) {
		all = append(all, c.cancel(before[gap.Start:gap.End], after[gap.ReplStart:gap.ReplEnd])...)
	}
	return all
}

// cancel pairs, for each input, the first lines that are there, then the second ones, and so on. It returns what is left, and changes the guards.
func (c *comparison) cancel(before, after []yamltree.Line) (left []suspicion) {
	first := 0
	for i := range before {
		a, open := &before[i], before[i].Guard
		for first < len(after) && after[first].Guard == bdd.False {
			first++
		}
		for k := first; k < len(after) && open != bdd.False; k++ {
			c.Spend(1)
			b := &after[k]
			both := c.And(open, b.Guard)
			if open = c.And(open, both.Not()); a.Digest == b.Digest {
				a.Guard, b.Guard = c.And(a.Guard, both.Not()), c.And(b.Guard, both.Not())
			}
		}
	}
	add := func(s *side, lines []yamltree.Line) {
		for _, l := range lines {
			if l.Guard != bdd.False {
				left = append(left, suspicion{side: s, guard: l.Guard, at: spanOf(l.At), isChecksum: slices.ContainsFunc(l.Prints, isDigest), digest: l.Digest})
			}
		}
	}
	add(c.new, after)
	add(c.old, before)
	return left
}

func isDigest(v value.Value) bool {
	if inner, isQuoted := value.Printed(v, value.Quotes); isQuoted {
		v = inner
	}
	_, is := value.Printed(v, value.Digests)
	return is
}

// isLabel reports whether a line stands right below labels: or annotations:.
func isLabel(lines []yamltree.Line, i int) bool {
	for _, above := range slices.Backward(lines[:i]) {
		if above.Column < lines[i].Column {
			return strings.HasPrefix(above.Start, "labels:") || strings.HasPrefix(above.Start, "annotations:")
		}
	}
	return false
}

func markStamps(suspicions []suspicion, versions ...[]yamltree.Line) {
	isStamp := map[uint64]bool{}
	for _, lines := range versions {
		for i, l := range lines {
			key, _, _ := strings.Cut(l.Start, ":")
			isStamp[l.Digest] = stampKey.MatchString(key) && isLabel(lines, i)
		}
	}
	for i, s := range suspicions {
		suspicions[i].isStamp = isStamp[s.digest]
	}
}

func spanOf(at yamltree.Origin) source.Span {
	if at.Site.File == nil {
		return source.Span{}
	}
	return at.Span()
}

// touched returns the places at which a text rests on a default that the symbolic run took from the other version.
func (c *comparison) touched(s *side, file *objects.File, g bdd.Guard, lines []yamltree.Line) (all []suspicion) {
	if c.defaults.areSame() {
		return nil
	}
	for i, l := range lines {
		for _, slot := range c.Operands(value.ListOf(l.Prints)) {
			if c.defaults.differsBelow(s.Finder.Subject, slot) {
				all = append(all, suspicion{
					side: s, guard: l.Guard, at: spanOf(l.At), input: slot, isChecksum: slices.ContainsFunc(l.Prints, isDigest), isLabel: isLabel(lines, i),
				})
			}
		}
	}
	for _, o := range s.reads[file.Entry] {
		if !slices.ContainsFunc(all, func(other suspicion) bool { return other.input == o.Slot && c.Implies(c.And(o.Guard, g), other.guard) }) {
			// A default that is tested may also decide whether the object is there at all.
			here := o.Guard
			if o.Slot.Role == value.Metadata || !o.Slot.Tested {
				here = c.And(here, g)
			}
			all = append(all, suspicion{side: s, guard: here, at: o.Visible().Span(), input: o.Slot, isRead: true})
		}
	}
	return all
}
