package screen

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/fields"
	"github.com/chartvet/chartvet/analyzer/internal/logic"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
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

func (sc *screener) isNewSuspicion(s suspicion) bool {
	examined := sc.examined[s]
	sc.examined[s] = true
	return !examined
}

func (sc *screener) examineKey(s sighting) {
	if sc.isSupplied(s) || !sc.isNewSuspicion(suspicion{s.Class, s.Name, s.SourceOf(s.keyOffset())}) {
		return
	}
	if s = sc.shrink(s); s.Class == manifest.BadField && s.Field.Fault == fields.TooNew {
		var ok bool
		if s, ok = sc.onOlderCluster(s); !ok {
			return
		}
	}
	if unset, excused := sc.excuse(s); !excused {
		sc.record(s, unset)
	}
}

// examineBreak also keeps later worlds clear of the error, so that they see what lies behind it.
func (sc *screener) examineBreak(s sighting) {
	f := s.file
	s = sc.shrink(sc.located(s))
	unset, excused := sc.excuse(s)
	if !excused {
		sc.record(s, unset)
	}
	cause := sc.where(s)
	for _, setting := range s.world.Settings {
		if value.KindOf(setting.Slot.Default)&value.Scalar != 0 && !setting.Slot.Invented {
			cause = sc.And(cause, sc.Reasonable(sc.Equals(setting.Slot.Term(), setting.Value)))
		}
	}
	for _, slot := range sc.operands(s) {
		if !slot.Fixed && !value.IsTrue(slot.Default) && (slot == unset || s.world.Changes(slot)) {
			filled := sc.Reasonable(sc.Truthy(slot.Term()))
			cause = sc.And(cause, sc.If(logic.Of(slot == unset), filled.Not(), filled))
		}
	}
	if f.avoid, f.breaks = sc.Or(f.avoid, cause), f.breaks+1; f.breaks == maxBreaks {
		f.budget = 0
	}
}

// located gives a syntax error the offsets that other defects come with: of its line, and of the one before.
func (sc *screener) located(s sighting) sighting {
	if s.Class != manifest.Unparsable {
		return s
	}
	text := s.document.In(s.Text)
	sc.Spend(len(text))
	bad := manifest.FirstBadLine(text, s.Name)
	s.Key = bad.Trimmed(text).Start
	s.Other = s.Key
	for line := range (manifest.Range{End: bad.Start}).Lines(text) {
		if line.HasContent(text) {
			s.Other = line.Trimmed(text).Start
		}
	}
	return s
}

func (s sighting) keyOffset() int   { return s.document.Start + s.Key }
func (s sighting) otherOffset() int { return s.document.Start + s.Other }

// leaves returns those on the one or two lines that a defect is about.
func (s sighting) leaves() []*manifest.Part {
	return slices.Concat(s.LeavesOf(manifest.LineAt(s.Text, s.otherOffset())), s.LeavesOf(manifest.LineAt(s.Text, s.keyOffset())))
}

// where returns the guard under which those lines are there.
func (sc *screener) where(s sighting) logic.Guard {
	g := logic.True
	for _, leaf := range s.leaves() {
		g = sc.And(g, leaf.Where(sc.Space))
	}
	return g
}

// operands returns the values that are printed on those lines.
func (sc *screener) operands(s sighting) []*value.Slot { return sc.operandsOf(s.leaves()...) }

func (sc *screener) operandsOf(leaves ...*manifest.Part) (slots []*value.Slot) {
	for _, leaf := range leaves {
		for _, slot := range sc.Operands(leaf.Value) {
			if slot.Role == value.ValuesKey && !slices.Contains(slots, slot) {
				slots = append(slots, slot)
			}
		}
	}
	return slots
}

// isSupplied reports whether a defect lies in a key or a value that was made up. A user would have written a proper one.
func (sc *screener) isSupplied(s sighting) bool {
	madeUp := func(leaf *manifest.Part) bool {
		return leaf.Unknown || slices.ContainsFunc(sc.operandsOf(leaf), func(slot *value.Slot) bool {
			kind := value.KindOf(slot.Default)
			return slot.Invented || s.world.Changes(slot) && kind != value.Bool && (kind&(value.Map|value.Number) == 0 || !value.IsTrue(slot.Default))
		})
	}
	if strings.Contains(s.Name, witness.SampleText) || madeUp(s.LeafAt(s.keyOffset())) {
		return true
	}
	if s.Class == manifest.DuplicateKey {
		return madeUp(s.LeafAt(s.otherOffset()))
	}
	leaves := s.LeavesOf(manifest.Range{Start: s.otherOffset(), End: manifest.LineAt(s.Text, s.otherOffset()).End})
	return s.Field.Fault == fields.WrongType && (slices.ContainsFunc(leaves, madeUp) || sc.printsPlaceholder(s, leaves))
}

// printsPlaceholder reports whether a value is true only because its default is a false that stands for "none yet".
func (sc *screener) printsPlaceholder(s sighting, leaves []*manifest.Part) bool {
	return slices.ContainsFunc(sc.operandsOf(leaves...), func(slot *value.Slot) bool {
		return slot.Default == false && s.world.Changes(slot) && (s.Field.Want != "a string" || s.Field.Owner != "EnvVar" && s.Field.Owner != "ConfigMap")
	})
}

// again looks for a defect in another world.
func (sc *screener) again(s sighting, w *value.World) (_ sighting, found bool) {
	if !holds(w, s.file.Guard) {
		return s, false
	}
	v, at := sc.view(s.file, w), s.LeafAt(s.keyOffset()).At
	for _, d := range v.documents {
		if !slices.ContainsFunc(v.LeavesOf(d.Range), func(leaf *manifest.Part) bool { return leaf.At == at }) {
			continue
		}
		for _, defect := range d.defects() {
			next := sighting{v, defect, d.Range}
			if !defect.Same(s.Defect) || defect.Name != s.Name {
				continue
			}
			if next = sc.located(next); next.LeafAt(next.keyOffset()).At == at {
				return next, true
			}
		}
	}
	return s, false
}

// shrink returns the defect in a world without a setting to spare, on the newest cluster if that will do.
func (sc *screener) shrink(s sighting) sighting {
	if len(s.world.Settings) > 0 {
		// Most often it takes only the settings that its own lines rest on.
		slots, _ := sc.Influences(value.Boolean(sc.where(s)))
		slots = append(slots, sc.operands(s)...)
		s, _ = sc.again(s, s.world.Having(slices.DeleteFunc(slices.Clone(s.world.Settings), func(setting value.Setting) bool {
			return !slices.ContainsFunc(slots, setting.Slot.Within)
		})))
	}
	for size := len(s.world.Settings); size > 0 && len(s.world.Settings) > 0; {
		size = (size + 1) / 2
		for i := 0; i < len(s.world.Settings); {
			fewer := slices.Delete(slices.Clone(s.world.Settings), i, min(i+size, len(s.world.Settings)))
			var found bool
			if s, found = sc.again(s, s.world.Having(fewer)); !found {
				i += size
			}
		}
		if size == 1 {
			break
		}
	}
	if best := sc.packer.Start(sc.where(s)); best != nil && (best.Kube != s.world.Kube || best.Helm != s.world.Helm) {
		s, _ = sc.again(s, best.Having(s.world.Settings))
	}
	return s
}

// onOlderCluster moves a field that is too new to the newest promised version that lacks it.
// A user who sets a value in order to get the field knows that the cluster has it.
func (sc *screener) onOlderCluster(s sighting) (_ sighting, found bool) {
	document, _ := sc.Influences(value.Boolean(s.LeafAt(s.document.Start).Where(sc.Space)))
	if slices.ContainsFunc(s.world.Settings, func(setting value.Setting) bool { return !slices.ContainsFunc(document, setting.Slot.Within) }) {
		return s, false
	}
	for i, k := range slices.Backward(sc.Kubes) {
		if k.Minor < s.Field.Minor && k.Minor >= sc.oldest && k.Suffix == "" && sc.Kube.Fix(sc.finder.Searched, i) != logic.False {
			if w := sc.NewWorld(i, s.world.Helm).Having(s.world.Settings); holds(w, sc.where(s)) {
				return sc.again(s, w)
			}
		}
	}
	return s, false
}

// excuse reports whether a more proper input would have done away with a defect.
// If all that it takes is to set a key that the chart leaves empty, it returns that key.
func (sc *screener) excuse(s sighting) (unset *value.Slot, excused bool) {
	aboutValue := s.Class == manifest.Unparsable || s.Field.Fault == fields.WrongType
	if s.Class == manifest.Unparsable && sc.startsWithSuppliedText(s) {
		return nil, true
	}
	for _, slot := range sc.operands(s) {
		current := s.world.ValueOf(slot)
		isEmpty := !value.IsTrue(current) && value.KindOf(current)&(value.Bool|value.Number) == 0
		if !(isEmpty && aboutValue) && !(s.world.Changes(slot) && slot.Untyped()) {
			continue
		}
		if !sc.isMendedBySample(s, slot) {
			continue
		}
		if !isEmpty || isHole(s.world, slot) {
			return slot, true
		}
		unset = slot
	}
	return unset, false
}

// isMendedBySample reports whether a defect goes away, and its line stays, if a slot holds something else.
func (sc *screener) isMendedBySample(s sighting, slot *value.Slot) bool {
	others := slices.DeleteFunc(slices.Clone(s.world.Settings), func(setting value.Setting) bool { return setting.Slot.Within(slot) })
	samples := sc.packer.Samples(slot)
	if slot.Kinds&value.String != 0 {
		samples = append(samples, value.Setting{Slot: slot, Value: "1"}) // a port or a size may well have "" for a default
	}
	return slices.ContainsFunc(samples, func(sample value.Setting) bool {
		w := s.world.Having(others).With(sample)
		if !holds(w, sc.where(s)) && value.IsTrue(s.world.ValueOf(slot)) {
			return false
		}
		if second, ok := sc.packer.SecondEntry(w, slot); ok {
			w = w.With(second)
		}
		for _, d := range sc.view(s.file, w).documents {
			if slices.ContainsFunc(d.defects(), func(other manifest.Defect) bool { return other.Class == manifest.Unparsable || other.Same(s.Defect) }) {
				return false
			}
		}
		return true
	})
}

// startsWithSuppliedText reports whether one of the lines is a made-up string and no more, where a user would have written YAML.
func (sc *screener) startsWithSuppliedText(s sighting) bool {
	return slices.ContainsFunc([]int{s.keyOffset(), s.otherOffset()}, func(offset int) bool {
		leaf := s.LeafAt(offset)
		return !strings.Contains(manifest.LineAt(s.Text, offset).In(s.Text), ":") && slices.ContainsFunc(sc.operandsOf(leaf), func(slot *value.Slot) bool {
			return s.world.Changes(slot) && value.KindOf(s.world.ValueOf(slot))&value.Scalar != 0
		})
	})
}
