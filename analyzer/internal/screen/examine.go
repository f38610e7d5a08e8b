package screen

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
}

// examineAll records the flaws of a view, and reports whether all its documents parse.
func (sc *screener) examineAll(v *view) (parses bool) {
	parses = true
	for _, d := range v.documents {
		for _, defect := range d.defects() {
			s := sighting{v, defect, d.Range}
			if defect.Class != manifest.Unparsable {
				sc.examineKey(s)
			} else if parses {
				parses = false
				sc.examineBreak(s)
			}
		}
	}
	return parses
}

func (sc *screener) examineKey(s sighting) {
	if sc.isSupplied(s) || !sc.examined.add(suspicion{s.Class, s.Name, s.SourceOf(s.keyOffset())}) {
		return
	}
	if s = sc.shrink(s); s.Class == manifest.BadField {
		var ok bool
		if s, ok = sc.onAffectedCluster(s); !ok {
			return
		}
	}
	if unset, excused := sc.excuse(s); !excused {
		sc.record(s, unset)
	}
}

// examineBreak also keeps later worlds clear of the error, so that they see what lies behind it.
// Each time that a line is blamed again, they keep further away from it.
func (sc *screener) examineBreak(s sighting) {
	f := s.file
	offset, part, _ := sc.blameBreak(s, nil)
	line := s.SourceOf(offset)
	switch f.breaks[line]++; {
	case len(f.breaks) > maxBreaks:
		f.budget = 0
	case f.breaks[line] == 1:
		s = sc.shrink(s)
		unset, excused := sc.excuse(s)
		if !excused {
			sc.record(s, unset)
		}
		f.avoid = sc.Or(f.avoid, sc.And(sc.And(sc.where(s), sc.wherePrintsAlike(s)), sc.whereSet(s.world)))
	case f.breaks[line] == 2:
		f.avoid = sc.Or(f.avoid, sc.And(part.Where(sc.Space), sc.wherePrintsAlike(s)))
	default:
		f.avoid = sc.Or(f.avoid, sc.where(s))
	}
}

// wherePrintsAlike returns where the empty defaults that a defect's lines print are filled, or left empty, as they are in its world.
func (sc *screener) wherePrintsAlike(s sighting) bdd.Guard {
	g := bdd.True
	for _, slot := range sc.operands(s) {
		if !slot.Fixed && !value.IsTrue(slot.Default) {
			filled := sc.Reasonable(sc.Truthy(slot.Term()))
			g = sc.And(g, sc.If(bdd.Of(holds(s.world, filled)), filled, filled.Not()))
		}
	}
	return g
}

// whereSet returns where the scalars of values.yaml that a world sets have those values.
func (sc *screener) whereSet(w *value.World) bdd.Guard {
	g := bdd.True
	for _, setting := range w.Settings {
		if value.KindOf(setting.Slot.Default)&value.Scalar != 0 && !setting.Slot.Invented {
			g = sc.And(g, sc.Reasonable(sc.Equals(setting.Slot.Term(), setting.Value)))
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
func (sc *screener) where(s sighting) bdd.Guard {
	g := bdd.True
	for _, leaf := range s.leaves() {
		g = sc.And(g, leaf.Where(sc.Space))
	}
	return g
}

// operands returns the values that are printed on those lines.
func (sc *screener) operands(s sighting) []*value.Slot { return sc.operandsOf(s.leaves()...) }

func (sc *screener) operandsOf(leaves ...*manifest.Part) (slots []*value.Slot) {
	for _, leaf := range leaves {
		if value.IsPlain(leaf.Value) {
			continue
		}
		for _, slot := range sc.Operands(leaf.Value) {
			if slot.Role == value.ValuesKey && !slices.Contains(slots, slot) {
				slots = append(slots, slot)
			}
		}
	}
	return slots
}
