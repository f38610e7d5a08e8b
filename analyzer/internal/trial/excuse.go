package trial

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// isSupplied reports whether a defect lies in a key or a value that was made up. A user would have written a proper one.
func (t *Trial) isSupplied(s sighting) bool {
	keyAt := func(offset int) []*manifest.Part {
		line := manifest.Range{Start: offset, End: manifest.LineAt(s.Text, offset).End}
		key, _, _ := strings.Cut(line.In(s.Text), ":")
		return s.LeavesOf(manifest.Range{Start: offset, End: offset + len(key)})
	}
	switch {
	case strings.Contains(s.Name, value.SampleText), t.isMadeUp(s, keyAt(s.keyOffset())):
		return true
	case s.Class == manifest.DuplicateKey:
		return t.isMadeUp(s, keyAt(s.otherOffset()))
	case s.Field.Fault != schema.WrongType:
		return false
	}
	leaves := s.LeavesOf(manifest.Range{Start: s.otherOffset(), End: manifest.LineAt(s.Text, s.otherOffset()).End})
	return strings.Contains(s.Field.Value.Value, value.SampleText) || t.isMadeUp(s, leaves) ||
		slices.ContainsFunc(t.operandsOf(leaves...), func(slot *value.Slot) bool { return isPlaceholder(s, slot) })
}

func (t *Trial) isMadeUp(s sighting, leaves []*manifest.Part) bool {
	return slices.ContainsFunc(leaves, func(leaf *manifest.Part) bool { return leaf.Unknown }) ||
		slices.ContainsFunc(t.operandsOf(leaves...), func(slot *value.Slot) bool {
			kind := value.KindOf(slot.Default)
			keepsShape := kind == value.Bool || kind&(value.Map|value.Number) != 0 && value.IsTrue(slot.Default)
			return slot.Invented || s.world.Changes(slot) && !keepsShape
		})
}

// isPlaceholder reports whether a default that is printed with the wrong type only stands for what the user will put there.
func isPlaceholder(s sighting, slot *value.Slot) bool {
	if slot.Default == false && s.world.Changes(slot) { // it means "none yet", unless the field is free text
		return s.Field.Want != "a string" || s.Field.Owner != "EnvVar" && s.Field.Owner != "ConfigMap"
	}
	return s.Field.Malformed && s.Field.Owner == "Secret" && value.KindOf(slot.Default) == value.String
}

// excuse reports whether a more proper input would have done away with a defect.
// If all that it takes is to set a key that the chart leaves empty, it returns that key.
func (t *Trial) excuse(s sighting) (unset *value.Slot, excused bool) {
	operands := t.operands(s)
	if s.Class == manifest.Unparsable && (t.startsWithSuppliedText(s) || t.lacksSuppliedKey(s)) ||
		slices.ContainsFunc(s.world.Settings, func(setting value.Setting) bool { return emptiesWhatIsNeeded(setting, operands) }) {
		return nil, true
	}
	for _, slot := range operands {
		current := s.world.ValueOf(slot)
		isEmpty := !value.IsTrue(current) && value.KindOf(current)&(value.Bool|value.Number) == 0
		switch {
		case isEmpty && (s.Class == manifest.Unparsable || s.Field.Fault == schema.WrongType):
			if t.isMendedBySample(s, slot) {
				// Without its parent, reading it fails, and that is another rule's finding.
				if unset = slot; isHole(s.world, slot) || s.world.ValueOf(slot.Parent) == nil {
					return slot, true
				}
			}
		case s.world.Changes(slot) && value.KindOf(current) == value.Slice && slot.Element(0).Untyped() && strings.Contains(s.document.In(s.Text), "map["):
			return nil, true // the items were meant to be scalars
		}
	}
	// A value of the wrong type may break a line far below its own.
	return unset, slices.ContainsFunc(t.operandsOf(s.LeavesOf(s.document)...), func(slot *value.Slot) bool {
		return slot.Untyped() && s.world.Changes(slot) && (slices.Contains(operands, slot) || value.KindOf(s.world.ValueOf(slot))&value.Scalar == 0) &&
			t.isMendedBySample(s, slot)
	})
}

// lacksSuppliedKey reports whether the bad line is there for a made-up element, and has a value that breaks off at a colon,
// like "image: name:" where the element has no tag.
func (t *Trial) lacksSuppliedKey(s sighting) bool {
	line := manifest.LineAt(s.Text, s.keyOffset())
	return slices.ContainsFunc(s.LeavesOf(line), func(leaf *manifest.Part) bool {
		if before := s.Text[line.Start:max(line.Start, leaf.Start)]; leaf.Start < leaf.End || !strings.HasSuffix(before, ":") || !strings.Contains(before, ": ") {
			return false
		}
		inputs, _ := t.space.Influences(value.Boolean(leaf.Where(t.space)))
		return slices.ContainsFunc(inputs, func(slot *value.Slot) bool { return slot.Invented })
	})
}

// emptiesWhatIsNeeded reports whether a setting takes away part of an element, a number, a value that is printed, or a named mode.
func emptiesWhatIsNeeded(setting value.Setting, printed []*value.Slot) bool {
	slot := setting.Slot
	return !value.IsTrue(setting.Value) && value.KindOf(setting.Value) != value.Bool &&
		(slot.Invented || value.IsTrue(slot.Default) && (slot.Kinds == value.Number || slot.Literals != nil || slices.Contains(printed, slot)))
}

// wrongDefault returns an empty map that is filled on a defect's lines, where a list would have parsed.
func (t *Trial) wrongDefault(s sighting) *value.Slot {
	for _, slot := range t.operands(s) {
		if value.KindOf(slot.Default) == value.Map && !value.IsTrue(slot.Default) && s.world.Changes(slot) &&
			t.isMendedBy(s, slot, []value.Setting{{Slot: slot, Value: []any{map[string]any{"name": value.SampleText}}}}) {
			return slot
		}
	}
	return nil
}

func (t *Trial) isMendedBySample(s sighting, slot *value.Slot) bool {
	samples := t.sketcher.Samples(slot)
	if slot.Kinds&value.String != 0 {
		samples = append(samples, value.Setting{Slot: slot, Value: "1"}) // a port or a size may well have "" for a default
	}
	return t.isMendedBy(s, slot, samples)
}

// isMendedBy reports whether a defect goes away, and its line stays, if one of the samples fills a slot.
func (t *Trial) isMendedBy(s sighting, slot *value.Slot, samples []value.Setting) bool {
	others := slices.DeleteFunc(slices.Clone(s.world.Settings), func(setting value.Setting) bool { return setting.Slot.Within(slot) })
	return slices.ContainsFunc(samples, func(sample value.Setting) bool {
		w := s.world.Having(others).With(sample)
		if second, ok := t.sketcher.SecondEntry(w, slot); ok {
			w = w.With(second)
		}
		if value.IsTrue(s.world.ValueOf(slot)) && !holds(w, t.where(s)) {
			return false
		}
		v := t.view(s.file, w)
		return v.unknowns() <= s.unknowns() && !slices.ContainsFunc(t.sightings(v, ownPiece(s.LeafAt(s.document.Start)).At), func(other sighting) bool {
			return other.Class == manifest.Unparsable || other.Same(s.Defect)
		})
	})
}

// unknowns counts the leaves that could not be evaluated, as happens where a function rejects a sample.
func (v *view) unknowns() (n int) {
	for _, leaf := range v.Leaves {
		if leaf.Unknown {
			n++
		}
	}
	return n
}

// startsWithSuppliedText reports whether one of the lines is a made-up scalar and no more, where a user would have written YAML.
func (t *Trial) startsWithSuppliedText(s sighting) bool {
	return slices.ContainsFunc([]int{s.keyOffset(), s.otherOffset()}, func(offset int) bool {
		line := manifest.LineAt(s.Text, offset).Trimmed(s.Text).In(s.Text)
		return !strings.Contains(line, ":") && (strings.HasPrefix(line, value.SampleText) ||
			slices.ContainsFunc(t.operandsOf(s.LeafAt(offset)), func(slot *value.Slot) bool {
				return s.world.Changes(slot) && value.KindOf(s.world.ValueOf(slot))&value.Scalar != 0
			}))
	})
}
