package trial

import (
	"regexp"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// isSupplied reports whether a defect lies in a key or a value that was made up. A user would have written a proper one.
func (t *Trial) isSupplied(o occurrence) bool {
	keyAt := func(offset int) []*manifest.Part {
		line := manifest.Range{Start: offset, End: manifest.LineAt(o.Text, offset).End}
		key, _, _ := strings.Cut(line.In(o.Text), ":")
		return o.LeavesOf(manifest.Range{Start: offset, End: offset + len(key)})
	}
	switch {
	case strings.Contains(o.Name, value.SampleText), t.isMadeUp(o, keyAt(o.keyOffset())):
		return true
	case o.Class == manifest.BadField && slices.ContainsFunc(o.assignment.Settings, func(setting value.Setting) bool {
		return setting.Slot.Default == nil && strings.HasSuffix(o.Name, "."+setting.Slot.Key) && slices.ContainsFunc(t.operandsOf(keyAt(o.keyOffset())...), setting.Slot.Within)
	}):
		return true // added to a map that is printed whole
	case o.Class == manifest.DuplicateKey:
		return t.isMadeUp(o, keyAt(o.otherOffset()))
	case o.Field.Fault != schema.WrongType:
		return false
	}
	leaves := o.LeavesOf(manifest.Range{Start: o.otherOffset(), End: manifest.LineAt(o.Text, o.otherOffset()).End})
	return strings.Contains(o.Field.Value.Value, value.SampleText) || t.isMadeUp(o, leaves) ||
		slices.ContainsFunc(t.operandsOf(leaves...), func(slot *value.Slot) bool { return isPlaceholder(o, slot) })
}

func (t *Trial) isMadeUp(o occurrence, leaves []*manifest.Part) bool {
	return slices.ContainsFunc(leaves, func(leaf *manifest.Part) bool { return leaf.Unknown }) ||
		slices.ContainsFunc(t.operandsOf(leaves...), func(slot *value.Slot) bool {
			kind := value.KindOf(slot.Default)
			keepsShape := kind == value.Bool || kind&(value.Map|value.Number) != 0 && value.IsTrue(slot.Default)
			return slot.Invented || o.assignment.Changes(slot) && !keepsShape
		})
}

// isPlaceholder reports whether a default that is printed with the wrong type only stands for what the user will put there.
func isPlaceholder(o occurrence, slot *value.Slot) bool {
	if slot.Default == false && o.assignment.Changes(slot) { // it means "none yet", unless the field is free text
		return o.Field.Want != "a string" || o.Field.Owner != "EnvVar" && o.Field.Owner != "ConfigMap"
	}
	preset, isText := slot.Default.(string)
	if strings.HasPrefix(preset, "<") && strings.HasSuffix(preset, ">") {
		return true
	}
	return o.Field.Malformed && o.Field.Owner == "Secret" && isText && (preset == "" || asksForEncoded.MatchString(slot.Key+" "+preset))
}

// asksForEncoded matches a key or a default by which a chart tells its users to give base64 in its place.
var asksForEncoded = regexp.MustCompile(`(?i)b(ase)?-?64|encoded|change|replace|your|xxx|[<…]`)

// blamesInput reports whether a more proper input would have done away with a defect.
// If all that it takes is to set a key that the chart leaves empty, it returns that key.
func (t *Trial) blamesInput(o occurrence) (unset *value.Slot, blameless bool) {
	operands := t.operands(o)
	if o.Class == manifest.Unparsable && (t.startsWithSuppliedText(o) || t.lacksSuppliedKey(o)) ||
		slices.ContainsFunc(o.assignment.Settings, func(setting value.Setting) bool { return emptiesWhatIsNeeded(setting, operands) }) {
		return nil, true
	}
	for _, slot := range operands {
		current := o.assignment.ValueOf(slot)
		isEmpty := !value.IsTrue(current) && value.KindOf(current)&(value.Bool|value.Number) == 0
		switch {
		case isEmpty && (o.Class == manifest.Unparsable || o.Field.Fault == schema.WrongType):
			if t.isMendedBySample(o, slot) {
				// Without its parent, reading it fails, and that is another rule's finding.
				if unset = slot; isHole(o.assignment, slot) || isHalfFilled(o.assignment, slot, operands) || o.assignment.ValueOf(slot.Parent) == nil {
					return slot, true
				}
			}
		case o.assignment.Changes(slot) && value.KindOf(current) == value.Slice && slot.Element(0).Untyped() && strings.Contains(o.document.In(o.Text), "map["):
			return nil, true // the items were meant to be scalars
		}
	}
	// A value of the wrong type may break a line far below its own.
	return unset, slices.ContainsFunc(t.operandsOf(o.LeavesOf(o.document)...), func(slot *value.Slot) bool {
		return slot.Untyped() && o.assignment.Changes(slot) && (slices.Contains(operands, slot) || value.KindOf(o.assignment.ValueOf(slot))&value.Scalar == 0) &&
			t.isMendedBySample(o, slot)
	})
}

// isHalfFilled reports whether a key is left empty while its sibling on the same lines is made up, like an image's tag beside its repository.
func isHalfFilled(a *value.Assignment, slot *value.Slot, printed []*value.Slot) bool {
	return slot.Parent.Parent != nil && slices.ContainsFunc(printed, func(other *value.Slot) bool {
		return other.Parent == slot.Parent && !value.IsTrue(other.Default) && a.ValueOf(other) == value.SampleText
	})
}

// lacksSuppliedKey reports whether the bad line is there for a made-up element, and has a value that breaks off at a colon,
// like "image: name:" where the element has no tag.
func (t *Trial) lacksSuppliedKey(o occurrence) bool {
	line := manifest.LineAt(o.Text, o.keyOffset())
	return slices.ContainsFunc(o.LeavesOf(line), func(leaf *manifest.Part) bool {
		if before := o.Text[line.Start:max(line.Start, leaf.Start)]; leaf.Start < leaf.End || !strings.HasSuffix(before, ":") || !strings.Contains(before, ": ") {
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
func (t *Trial) wrongDefault(o occurrence) *value.Slot {
	for _, slot := range t.operands(o) {
		if value.KindOf(slot.Default) == value.Map && !value.IsTrue(slot.Default) && o.assignment.Changes(slot) &&
			t.isMendedBy(o, slot, []value.Setting{{Slot: slot, Value: []any{map[string]any{"name": value.SampleText}}}}) {
			return slot
		}
	}
	return nil
}

func (t *Trial) isMendedBySample(o occurrence, slot *value.Slot) bool {
	samples := t.sketcher.Samples(slot)
	if slot.Kinds&value.String != 0 {
		samples = append(samples, value.Setting{Slot: slot, Value: "1"}) // a port or a size may well have "" for a default
	}
	return t.isMendedBy(o, slot, samples)
}

// isMendedBy reports whether a defect goes away, and its line stays, if one of the samples fills a slot.
func (t *Trial) isMendedBy(o occurrence, slot *value.Slot, samples []value.Setting) bool {
	others := slices.DeleteFunc(slices.Clone(o.assignment.Settings), func(setting value.Setting) bool { return setting.Slot.Within(slot) })
	return slices.ContainsFunc(samples, func(sample value.Setting) bool {
		a := o.assignment.Having(others).With(sample)
		if second, ok := t.sketcher.SecondEntry(a, slot); ok {
			a = a.With(second)
		}
		if value.IsTrue(o.assignment.ValueOf(slot)) && !a.Meets(t.where(o)) {
			return false
		}
		v := t.view(o.file, a)
		return v.unknowns() <= o.unknowns() && !slices.ContainsFunc(t.occurrences(v, ownPiece(o.LeafAt(o.document.Start)).At), func(other occurrence) bool {
			return other.Class == manifest.Unparsable || other.Same(o.Defect)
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
func (t *Trial) startsWithSuppliedText(o occurrence) bool {
	return slices.ContainsFunc([]int{o.keyOffset(), o.otherOffset()}, func(offset int) bool {
		line := manifest.LineAt(o.Text, offset).Trimmed(o.Text).In(o.Text)
		return !strings.Contains(line, ":") && (strings.HasPrefix(line, value.SampleText) ||
			slices.ContainsFunc(o.assignment.Settings, func(setting value.Setting) bool { return setting.Value == strings.Trim(line, "[]") }) ||
			slices.ContainsFunc(t.operandsOf(o.LeafAt(offset)), func(slot *value.Slot) bool {
				return o.assignment.Changes(slot) && value.KindOf(o.assignment.ValueOf(slot))&value.Scalar != 0
			}))
	})
}
