package screen

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A target is a guard that some world should meet: that of a piece, of two neighbours, or of a piece with a collection empty or filled.
type target struct {
	guard bdd.Guard
	// prints lists the collections and the keys without a default that are printed where the guard holds.
	prints   []*value.Slot
	covered  bool
	attempts int
}

func (t *target) isPending() bool { return !t.covered && t.attempts < maxAttempts }

// aim returns the target for a guard.
func (sc *screener) aim(f *file, g bdd.Guard) *target {
	t := f.known[g]
	if t == nil {
		t = &target{guard: g}
		if f.known[g] = t; g != bdd.False {
			f.targets = append(f.targets, t)
		}
	}
	return t
}

func (sc *screener) collectTargets(f *file) {
	sc.aimAtText(f, sc.Reasonable(f.Guard), f.Text, true)
}

// aimAtText adds the targets for the pieces of a text. Those of a helper get theirs at its first call only.
func (sc *screener) aimAtText(f *file, g bdd.Guard, text *value.Text, isFile bool) {
	var before [2]bdd.Guard // the last two that differ, since one may be the other arm of an if
	for _, piece := range text.Pieces {
		own := sc.Reasonable(piece.Guard)
		here := sc.And(g, own)
		if literal, ok := piece.Value.(string); here == bdd.False || ok && strings.TrimSpace(literal) == "" {
			continue
		}
		if isFile || piece.At.File != nil && sc.walked.add(piece.At) {
			sc.aimAtPiece(f, here, piece.Value)
			for _, neighbour := range before {
				if own != bdd.True && here != before[0] {
					sc.aim(f, sc.And(here, neighbour))
				}
			}
		}
		if here != before[0] {
			before = [2]bdd.Guard{here, before[0]}
		}
		sc.aimInside(f, here, piece.Value)
	}
}

func (sc *screener) aimAtPiece(f *file, g bdd.Guard, v value.Value) {
	t := sc.aim(f, g)
	slots := sc.printedBy(v)
	if len(slots) > maxPrinted {
		return
	}
	for _, slot := range slots {
		if !slices.Contains(t.prints, slot) {
			t.prints = append(t.prints, slot)
		}
		if !slot.Invented && !value.IsTrue(slot.Default) && (slot.Wants|value.KindOf(slot.Default))&(value.Slice|value.Map) != 0 {
			filled := sc.Reasonable(sc.Truthy(slot.Term()))
			sc.aim(f, sc.And(g, filled))
			sc.aim(f, sc.And(g, filled.Not()))
		}
	}
}

// keepsLayout lists the functions that leave most of a text as it is.
var keepsLayout = []string{"indent", "nindent", "trim", "trimAll", "trimPrefix", "trimSuffix", "replace", "toString"}

func (sc *screener) aimInside(f *file, g bdd.Guard, v value.Value) {
	switch v := v.(type) {
	case *value.Text:
		if sc.walked.add(v) {
			sc.aimAtText(f, g, v, false)
		}
	case *value.Choice:
		if !v.Table && sc.walked.add(v) {
			for _, alt := range v.Alts {
				if here := sc.And(g, sc.Reasonable(alt.Guard)); here != bdd.False {
					sc.aim(f, here)
					sc.aimInside(f, here, alt.Value)
				}
			}
		}
	case *value.Term:
		if _, finishes := eval.Unfinished(v); finishes || v.Op != nil && slices.Contains(keepsLayout, v.Op.Name) {
			sc.aimInside(f, g, v.Args[len(v.Args)-1])
		}
	}
}

// maxPrinted tells a piece that prints a few inputs from a whole helper, whose own pieces are targets.
const maxPrinted = 6

// printedBy returns the collections and the keys without a default that flow into a value. It stops at one more than maxPrinted.
func (sc *screener) printedBy(v value.Value) []*value.Slot {
	if value.IsPlain(v) || value.IsTable(v) {
		return nil
	}
	slots, known := sc.printed[v]
	if known {
		return slots
	}
	sc.Spend(1)
	if t, ok := v.(*value.Term); ok && t.Slot != nil && t.Slot.Role == value.ValuesKey && !t.Slot.Fixed && value.KindOf(t.Slot.Default)&value.Scalar == 0 {
		slots = []*value.Slot{t.Slot}
	}
	value.Parts(v, func(g bdd.Guard, part value.Value) {
		if len(slots) > maxPrinted || sc.Reasonable(g) == bdd.False {
			return
		}
		for _, slot := range sc.printedBy(part) {
			if len(slots) <= maxPrinted && !slices.Contains(slots, slot) {
				slots = append(slots, slot)
			}
		}
	})
	sc.printed[v] = slots
	return slots
}

// addNeighbourTargets aims at each piece without one that it leans on in a view: the start of its line, or the key above it.
func (sc *screener) addNeighbourTargets(v *view) {
	without := func(part, support *manifest.Part) {
		// Guards within one helper are far smaller than whole ones, and most often settle it.
		common := commonOuter(part, support)
		if needed := support.Within(sc.Space, common); !sc.Implies(part.Within(sc.Space, common), needed) {
			sc.aim(v.file, sc.And(part.Where(sc.Space), needed.Not()))
		}
	}
	for i, leaf := range v.Leaves {
		if i > 0 && leaf.Start < leaf.End && leaf.Outer.Outer == nil && !strings.ContainsRune("\r\n", rune(v.Text[leaf.Start])) {
			without(leaf, ownPiece(v.Leaves[i-1]))
		}
	}
	for _, d := range v.documents {
		for line, parent := range d.Parents(v.Text) {
			without(v.LeafAt(line.Start), v.LeafAt(parent.Start))
		}
	}
}

// ownPiece returns the piece of the file itself that holds a part.
func ownPiece(part *manifest.Part) *manifest.Part {
	for part.Outer.Outer != nil {
		part = part.Outer
	}
	return part
}
