package trial

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
	"github.com/chartvet/chartvet/internal/source"
)

// A Flaw is a defect that is the chart's fault, traced to its source.
type Flaw struct {
	manifest.Defect
	Entry *eval.Definition
	// At is where the fix goes. Twin is where the first of two equal keys comes from.
	At, Twin source.Span
	// Via lists the actions that print At, innermost first.
	Via []source.Span
	// Prints lists the values whose defaults give the key or the value at fault.
	Prints []*value.Slot
	// Unset is an empty key that the defect goes away with, or nil.
	Unset *value.Slot
	// WrongDefault is an empty map that may be meant for a list, or nil.
	WrongDefault *value.Slot
	// Glued is set if the line at fault has lost its line break.
	Glued bool
	// Lines is the output around the defect, and Bad the index of its own line.
	Lines []string
	Bad   int

	// Guard holds where the lines at fault are there.
	Guard      bdd.Guard
	assignment *value.Assignment
	minors     manifest.Minors
}

func (t *Trial) record(o occurrence, unset *value.Slot) {
	f := &Flaw{Defect: o.Defect, Entry: o.file.Entry, Unset: unset, Guard: t.where(o), assignment: o.assignment}
	f.minors.Current = t.space.Kubes[o.assignment.Kube].Minor
	f.minors.Oldest = f.minors.Current
	offset := o.keyOffset()
	part := o.LeafAt(offset)
	switch {
	case o.Class == manifest.Unparsable:
		offset, part, f.Glued = t.blameBreak(o, unset)
		f.WrongDefault = t.wrongDefault(o)
	case o.Class == manifest.DuplicateKey:
		f.Twin = o.SourceOf(o.otherOffset())
		// A helper is right to give the key, if it is the caller that has another.
		part = below(commonOuter(part, o.LeafAt(o.otherOffset())), part)
	case o.Field.Fault == schema.WrongType:
		f.Prints = t.operandsOf(o.LeafAt(o.otherOffset()))
	default:
		f.Prints = t.operandsOf(part)
	}
	if f.At = o.SourceOf(offset); !part.IsLiteral() {
		f.At = part.At.Action()
	}
	for outer := part.Outer; outer.Outer != nil; outer = outer.Outer {
		if outer.At != part.At {
			f.Via = append(f.Via, outer.At.Action())
		}
	}
	f.Lines, f.Bad = excerpt(o)
	t.Flaws = append(t.Flaws, f)
}

// blameBreak chooses among the pieces on the bad line and the one before it. The part holds the byte at the offset.
func (t *Trial) blameBreak(o occurrence, unset *value.Slot) (offset int, part *manifest.Part, glued bool) {
	for _, leaf := range slices.Backward(o.leaves()) {
		if unset != nil && leaf.Start < len(o.Text) && slices.Contains(t.operandsOf(leaf), unset) {
			return leaf.Start, naming(leaf, unset), false
		}
	}
	for _, try := range []struct {
		start    int
		anything bool
	}{{o.keyOffset(), false}, {o.otherOffset(), false}, {o.keyOffset(), true}} {
		if offset, part := gluedOn(o.view, try.start, try.anything); part != nil {
			return offset, part, true
		}
	}
	bad, before := o.LeafAt(o.keyOffset()), o.LeafAt(o.otherOffset())
	common := commonOuter(bad, before)
	// If spaces before an action have shifted only the first line of a helper, the fault is not the helper's.
	if margin := manifest.LineAt(o.Text, o.otherOffset()).Start; margin > 0 && below(common, o.LeafAt(margin)) == nil && o.LeafAt(margin).IsLiteral() {
		return o.otherOffset(), below(commonOuter(o.LeafAt(margin), before), before), false
	}
	bad, before = below(common, bad), below(common, before)
	// A line that is there without the one before it, and parses then, is the victim of that.
	if !t.space.Implies(bad.Guard, before.Guard) && t.space.Implies(before.Guard, bad.Guard) || bad.IsLiteral() && !before.IsLiteral() && before.Guard == bad.Guard {
		return o.otherOffset(), before, false
	}
	return o.keyOffset(), bad, false
}

// naming returns the innermost part around a leaf whose action names a key, or else the outermost.
func naming(part *manifest.Part, slot *value.Slot) *manifest.Part {
	for part.Outer.Outer != nil && !strings.Contains(part.At.Action().Text(), slot.Key) {
		part = part.Outer
	}
	return part
}

// gluedOn finds, in the line that starts at an offset, a key, an item or anything that has a line of its own in the template.
func gluedOn(v *view, start int, anything bool) (offset int, part *manifest.Part) {
	line := manifest.Range{Start: start, End: manifest.LineAt(v.Text, start).End}
	var previous *manifest.Part
	for _, leaf := range v.LeavesOf(line) {
		share := manifest.Range{Start: max(leaf.Start, line.Start), End: min(leaf.End, line.End)}.Trimmed(v.Text)
		if share.Start == share.End {
			continue
		}
		rest := v.Text[share.Start:line.End]
		if previous != nil && (anything || strings.HasPrefix(rest, "- ") || strings.Contains(rest+" ", ": ")) {
			common := commonOuter(leaf, previous)
			part = below(common, leaf)
			if earlier := below(common, previous).At.Span(); part.At.Span().Trimmed().Line() > (source.Span{File: earlier.File, Start: earlier.End}).Line() {
				return share.Start, part
			}
		}
		previous = leaf
	}
	return 0, nil
}

// commonOuter returns the innermost part that holds both.
func commonOuter(a, b *manifest.Part) *manifest.Part {
	for outer := a.Outer; ; outer = outer.Outer {
		if below(outer, b) != nil {
			return outer
		}
	}
}

// below returns the part directly inside outer that is or holds inner, or nil.
func below(outer, inner *manifest.Part) *manifest.Part {
	for inner != nil && inner.Outer != outer {
		inner = inner.Outer
	}
	return inner
}

// The lines of output that are shown on each side of the one at fault.
const linesBefore, linesAfter = 2, 1

func excerpt(o occurrence) (lines []string, bad int) {
	for line := range o.document.Lines(o.Text) {
		switch {
		case line.Start <= o.keyOffset() && o.keyOffset() <= line.End:
			lines = lines[max(0, len(lines)-linesBefore):]
			bad = len(lines)
		case !line.HasContent(o.Text):
			continue
		case line.Start > o.keyOffset() && len(lines) > bad+linesAfter:
			return lines, bad
		}
		lines = append(lines, strings.ReplaceAll(strings.TrimRight(line.In(o.Text), " \r"), yamltree.Filler, "…"))
	}
	return lines, bad
}

// Goal returns what a witness for the flaw must show.
func (f *Flaw) Goal(s *value.Space) witness.Goal {
	versions := s.And(s.Kube.Is(f.assignment.Kube), s.Helm.Is(f.assignment.Helm))
	goal := witness.Goal{Guard: s.And(f.Guard, versions), Seeds: f.assignment.Settings, Output: f.Entry, Shown: func(r *run.Replay) (int, bool) {
		text := r.Output(f.Entry)
		return 0, text != nil && f.isIn(manifest.Lay(r.Space, r.Space.Defaults, text, bdd.True))
	}}
	if f.Unset != nil {
		goal.Keep = []*value.Slot{f.Unset}
	}
	return goal
}

// HappensIn reports whether an assignment has all that the flaw takes.
func (f *Flaw) HappensIn(a *value.Assignment) bool {
	return holds(a, f.Guard) && (f.Unset == nil || !a.Changes(f.Unset)) &&
		!slices.ContainsFunc(f.assignment.Settings, func(setting value.Setting) bool { return !a.Changes(setting.Slot) })
}

func (f *Flaw) isIn(layout *manifest.Layout) bool {
	return slices.ContainsFunc(manifest.Split(layout.Text), func(r manifest.Range) bool {
		return layout.UnknownLines(r) == nil && slices.ContainsFunc(manifest.Inspect(r.In(layout.Text), f.minors), f.Same)
	})
}
