package trial

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/source"
)

// An occurrence is a defect in a view.
type occurrence struct {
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
	for _, o := range t.occurrences(v, at.outermost) {
		if o.Class == manifest.Unparsable {
			t.examineBreak(o)
			return true
		}
		t.examineKey(o)
		found = found || o.Class == at.class && o.LeafAt(o.keyOffset()).IsIn(at.outermost)
	}
	return found
}

func (t *Trial) examineKey(o occurrence) {
	if t.isSupplied(o) || !t.examined.add(suspicion{o.Class, o.Name, o.SourceOf(o.keyOffset()), ownPiece(o.LeafAt(o.keyOffset())).At}) {
		return
	}
	if o = t.shrink(o); o.Class == manifest.BadField {
		var ok bool
		if o, ok = t.onAffectedCluster(o); !ok {
			return
		}
	}
	if unset, blameless := t.blamesInput(o); !blameless {
		t.record(o, unset)
	}
}

// examineBreak also keeps later assignments clear of the error, so that they see what lies behind it.
// Each time that a line is blamed again, they keep further away from it.
func (t *Trial) examineBreak(o occurrence) {
	f := o.file
	offset, part, _ := t.blameBreak(o, nil)
	line := o.SourceOf(offset)
	switch f.breaks[line]++; f.breaks[line] {
	case 1:
		o = t.shrink(o)
		unset, blameless := t.blamesInput(o)
		if !blameless {
			t.record(o, unset)
		}
		f.avoid = t.space.Or(f.avoid, t.space.And(t.space.And(t.where(o), t.wherePrintsAlike(o)), t.whereSet(o.assignment)))
	case 2:
		f.avoid = t.space.Or(f.avoid, t.space.And(part.Where(t.space), t.wherePrintsAlike(o)))
	default:
		f.avoid = t.space.Or(f.avoid, t.where(o))
	}
}

// wherePrintsAlike returns where the empty defaults that a defect's lines print are filled, or left empty, as they are in its assignment.
func (t *Trial) wherePrintsAlike(o occurrence) bdd.Guard {
	g := bdd.True
	for _, slot := range t.operands(o) {
		if !slot.Fixed && !value.IsTrue(slot.Default) {
			filled := t.space.Truthy(slot.Term())
			g = t.space.And(g, t.space.If(bdd.Of(o.assignment.Meets(filled)), filled, filled.Not()))
		}
	}
	return g
}

// whereSet returns where the scalars of values.yaml that an assignment sets have those values.
func (t *Trial) whereSet(a *value.Assignment) bdd.Guard {
	g := bdd.True
	for _, setting := range a.Settings {
		if value.KindOf(setting.Slot.Default)&value.Scalar != 0 && !setting.Slot.Invented {
			g = t.space.And(g, t.space.Equals(setting.Slot.Term(), setting.Value))
		}
	}
	return g
}

func (o occurrence) keyOffset() int   { return o.document.Start + o.Key }
func (o occurrence) otherOffset() int { return o.document.Start + o.Other }

// leaves returns those on the one or two lines that a defect is about.
func (o occurrence) leaves() []*manifest.Part {
	return slices.Concat(o.LeavesOf(manifest.LineAt(o.Text, o.otherOffset())), o.LeavesOf(manifest.LineAt(o.Text, o.keyOffset())))
}

// where returns the guard under which those lines are there.
func (t *Trial) where(o occurrence) bdd.Guard {
	g := bdd.True
	for _, leaf := range o.leaves() {
		g = t.space.And(g, leaf.Where(t.space))
	}
	return g
}

// operands returns the values that are printed on those lines.
func (t *Trial) operands(o occurrence) []*value.Slot { return t.operandsOf(o.leaves()...) }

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
