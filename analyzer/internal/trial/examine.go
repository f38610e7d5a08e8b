package trial

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/source"
)

// A sighting is a defect in a view.
type sighting struct {
	*view
	manifest.Defect
	document manifest.Range
}

// A suspicion identifies a defect well enough to examine it only once.
type suspicion struct {
	class manifest.Class
	name  string
	at    source.Span
	via   source.Site // the node of the file itself
}

// examineAll records the flaws of a view around a place, and reports whether there was a defect.
func (t *Trial) examineAll(v *view, at place) (found bool) {
	for _, s := range t.sightings(v, at.outermost) {
		if s.Class == manifest.Unparsable {
			t.examineBreak(s)
			return true
		}
		t.examineKey(s)
		found = found || s.Class == at.class && s.LeafAt(s.keyOffset()).IsIn(at.outermost)
	}
	return found
}

func (t *Trial) examineKey(s sighting) {
	if t.isSupplied(s) || !t.examined.add(suspicion{s.Class, s.Name, s.SourceOf(s.keyOffset()), ownPiece(s.LeafAt(s.keyOffset())).At}) {
		return
	}
	if s = t.shrink(s); s.Class == manifest.BadField {
		var ok bool
		if s, ok = t.onAffectedCluster(s); !ok {
			return
		}
	}
	if unset, excused := t.excuse(s); !excused {
		t.record(s, unset)
	}
}

// examineBreak also keeps later worlds clear of the error, so that they see what lies behind it.
// Each time that a line is blamed again, they keep further away from it.
func (t *Trial) examineBreak(s sighting) {
	f := s.file
	offset, part, _ := t.blameBreak(s, nil)
	line := s.SourceOf(offset)
	switch f.breaks[line]++; {
	case f.breaks[line] == 1:
		s = t.shrink(s)
		unset, excused := t.excuse(s)
		if !excused {
			t.record(s, unset)
		}
		f.avoid = t.space.Or(f.avoid, t.space.And(t.space.And(t.where(s), t.wherePrintsAlike(s)), t.whereSet(s.world)))
	case f.breaks[line] == 2:
		f.avoid = t.space.Or(f.avoid, t.space.And(part.Where(t.space), t.wherePrintsAlike(s)))
	default:
		f.avoid = t.space.Or(f.avoid, t.where(s))
	}
}

// wherePrintsAlike returns where the empty defaults that a defect's lines print are filled, or left empty, as they are in its world.
func (t *Trial) wherePrintsAlike(s sighting) bdd.Guard {
	g := bdd.True
	for _, slot := range t.operands(s) {
		if !slot.Fixed && !value.IsTrue(slot.Default) {
			filled := t.space.Truthy(slot.Term())
			g = t.space.And(g, t.space.If(bdd.Of(holds(s.world, filled)), filled, filled.Not()))
		}
	}
	return g
}

// whereSet returns where the scalars of values.yaml that a world sets have those values.
func (t *Trial) whereSet(w *value.World) bdd.Guard {
	g := bdd.True
	for _, setting := range w.Settings {
		if value.KindOf(setting.Slot.Default)&value.Scalar != 0 && !setting.Slot.Invented {
			g = t.space.And(g, t.space.Equals(setting.Slot.Term(), setting.Value))
		}
	}
	return g
}

func (s sighting) keyOffset() int   { return s.document.Start + s.Key }
func (s sighting) otherOffset() int { return s.document.Start + s.Other }

// leaves returns those on the one or two lines that a defect is about.
func (s sighting) leaves() []*manifest.Part {
	return slices.Concat(s.LeavesOf(manifest.LineAt(s.Text, s.otherOffset())), s.LeavesOf(manifest.LineAt(s.Text, s.keyOffset())))
}

// where returns the guard under which those lines are there.
func (t *Trial) where(s sighting) bdd.Guard {
	g := bdd.True
	for _, leaf := range s.leaves() {
		g = t.space.And(g, leaf.Where(t.space))
	}
	return g
}

// operands returns the values that are printed on those lines.
func (t *Trial) operands(s sighting) []*value.Slot { return t.operandsOf(s.leaves()...) }

func (t *Trial) operandsOf(leaves ...*manifest.Part) (slots []*value.Slot) {
	for _, leaf := range leaves {
		if value.IsPlain(leaf.Value) {
			continue
		}
		for _, slot := range t.space.Operands(leaf.Value) {
			if slot.Role == value.ValuesKey && !slices.Contains(slots, slot) {
				slots = append(slots, slot)
			}
		}
	}
	return slots
}

// ownPiece returns the piece of the file itself that holds a part.
func ownPiece(part *manifest.Part) *manifest.Part {
	for part.Outer.Outer != nil {
		part = part.Outer
	}
	return part
}
