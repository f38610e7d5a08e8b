package inputs

import (
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/near"
)

// A Sampler makes up values.
type Sampler struct {
	// WithSet lets numbers come from --set.
	WithSet bool
	// Thorough adds what may meet a chart's demands, which takes longer to find and to try.
	Thorough bool

	examples Examples
	meter    *budget.Meter
	unhinted map[*value.Slot][]value.Setting
}

// NewSampler returns a sampler whose work the meter counts.
func NewSampler(meter *budget.Meter, examples Examples) Sampler {
	return Sampler{examples: examples, meter: meter, unhinted: map[*value.Slot][]value.Setting{}}
}

// Settings returns those that a reasonable user might make, the most natural first. A list or a map is filled by setting something inside it.
func (s Sampler) Settings(slot *value.Slot, hints []any) (all []value.Setting) {
	for _, hint := range hints {
		if element, ok := hint.(*value.Slot); ok {
			all = append(all, s.fillings(element, nil, 1)...)
		}
	}
	if s.Thorough {
		return slices.Concat(all, s.settings(slot, hints, 0), s.forDemands(slot, hints))
	}
	if len(hints) > 0 || s.WithSet {
		return append(all, s.settings(slot, hints, 0)...)
	}
	if s.unhinted[slot] == nil {
		s.unhinted[slot] = s.settings(slot, nil, 0)
	}
	return slices.Clone(s.unhinted[slot])
}

func (s Sampler) forDemands(slot *value.Slot, hints []any) (all []value.Setting) {
	for _, v := range slices.Concat(s.examples.Of(slot), []any{specimenOf(slot)}, madeToMeasure(slices.Concat(hints, slot.Schema.Demands()))) {
		if kind := value.KindOf(v); kind&slot.Kinds&value.Scalar != 0 {
			all = append(all, value.Setting{Slot: slot, Value: v})
		}
	}
	return all
}

func (s Sampler) settings(slot *value.Slot, hints []any, depth int) (all []value.Setting) {
	if s.meter.Spend(budget.StepsPerPart); depth > budget.InventedDepth {
		return nil
	}
	known := slices.Concat(hints, slot.Literals, slot.Schema.Examples())
	for _, kind := range kindsToTry(slot) {
		var values []any
		if kind == value.KindOf(slot.Default) && isOtherCollectionShown(slot) {
			continue
		}
		switch kind {
		case value.Bool:
			if values = []any{true, false}; IsTextSwitch(slot) && !s.WithSet {
				values = nil
			} else if slot.Shown != 0 && slot.Kinds&slot.Shown != 0 {
				values = []any{false}
			}
		case value.String:
			values = s.texts(slot, known)
		case value.Number:
			values = s.numbers(slot, known)
		case value.Slice:
			all = append(all, s.fillings(slot.Element(0), hints, depth+1)...)
			values = []any{[]any{}}
		case value.Map:
			for _, entry := range entriesToTry(slot, hints) {
				all = append(all, s.fillings(entry, nil, depth+1)...)
			}
			if slot.Default == nil {
				values = []any{map[string]any{}}
			}
		}
		for _, v := range values {
			all = append(all, value.Setting{Slot: slot, Value: v})
		}
		if depth > 0 && len(hints) == 0 {
			break // one kind will do to fill something
		}
	}
	return all
}

// isOtherCollectionShown reports whether a default is {} where the example is a list, or the other way round.
func isOtherCollectionShown(slot *value.Slot) bool {
	return !value.IsTrue(slot.Default) && value.KindOf(slot.Default)|slot.Shown == value.Map|value.Slice
}

// fillings returns a few settings that make an element exist.
func (s Sampler) fillings(element *value.Slot, hints []any, depth int) (all []value.Setting) {
	if element.Invented && element.Default != nil {
		all = append(all, value.Setting{Slot: element, Value: element.Default})
	}
	if len(all) > 0 && len(hints) == 0 && depth > 1 {
		return all
	}
	for _, c := range s.settings(element, hints, depth) {
		if value.IsTrue(c.Value) && len(all) < 2+len(hints) {
			all = append(all, c)
		}
	}
	return all
}

func entriesToTry(slot *value.Slot, hints []any) (entries []*value.Slot) {
	if slot.Index >= 0 {
		entries = append(entries, slot.Child("name"))
	}
	entries = append(entries, slot.Extra(0))
	for _, hint := range hints {
		if key, ok := hint.(string); ok && plainWord.MatchString(key) {
			entries = append(entries, slot.Child(key))
		}
	}
	if declared := slot.Schema.Declared(); len(declared) > 0 {
		entries = append(entries, slot.Child(declared[0]))
	}
	return entries
}

var (
	plainWord   = regexp.MustCompile(`^[\w./:@-]{1,63}$`)
	namesOfMaps = strings.Fields("labels annotations selector affinity context resources strategy probe")
	// The items of the first lists are maps.
	namesOfTables = strings.Fields("volumes mounts containers sidecars tolerations env envs envvars envfrom rules ports constraints relabelings")
	namesOfLists  = append(strings.Fields("args secrets hosts"), namesOfTables...)
)

func endsIn(slot *value.Slot, words []string) bool {
	name := strings.ToLower(slot.Key)
	return slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(name, word) })
}

// IsNamedLikeMap reports whether a slot is named after a field of Kubernetes that is one.
func IsNamedLikeMap(slot *value.Slot) bool {
	return endsIn(slot, namesOfMaps) && slot.Key != "sessionAffinity"
}

// IsSecretReference reports whether a slot is named like an item of imagePullSecrets. That has one key, and charts rely on it.
func IsSecretReference(slot *value.Slot) bool {
	return slot.Index >= 0 && strings.HasSuffix(slot.Parent.Key, "Secrets")
}

// IsTextSwitch reports whether a slot's default is the text "true" or "false", which --set can only give as a boolean.
func IsTextSwitch(slot *value.Slot) bool { return slot.Default == "true" || slot.Default == "false" }

func isNamedLikeSwitch(slot *value.Slot) bool {
	name := strings.ToLower(slot.Key)
	return strings.Contains(name, "enable") || strings.HasPrefix(name, "disable") || strings.HasPrefix(name, "create") || slices.Contains(near.Words(slot.Key), "use")
}

// kindsToTry orders a slot's kinds: that of its default, those that the chart needs of it, and what its name suggests.
func kindsToTry(slot *value.Slot) (order []value.Kind) {
	if slot.Kinds == value.KindOf(slot.Default) || slot.Kinds == value.Number {
		return []value.Kind{slot.Kinds}
	}
	name := strings.ToLower(slot.Key)
	guess := value.String
	switch {
	case endsIn(slot, namesOfMaps), slot.Index >= 0 && endsIn(slot.Parent, namesOfTables),
		slices.ContainsFunc(slot.Children(), func(c *value.Slot) bool { return !c.Misplaced && (!c.Invented || slot.Invented) }):
		guess = value.Map
	case endsIn(slot, namesOfLists), strings.HasSuffix(name, "s") && slot.Wants&value.Slice != 0:
		guess = value.Slice
	case isNamedLikeSwitch(slot):
		guess = value.Bool
	}
	tested := value.Kind(0)
	for _, literal := range slot.Literals {
		tested |= value.KindOf(literal)
	}
	for _, preferred := range []value.Kind{value.KindOf(slot.Default), value.KindOf(slot.Shows()) &^ value.Nil, slot.Wants & guess, slot.Wants, tested, guess, value.AnyKind} {
		for _, kind := range []value.Kind{value.String, value.Bool, value.Number, value.Map, value.Slice} {
			if kind&preferred&slot.Kinds != 0 && !slices.Contains(order, kind) {
				order = append(order, kind)
			}
		}
	}
	return order
}

func (s Sampler) texts(slot *value.Slot, known []any) []any {
	var values []any
	listed := s.examples.Alternatives(slot)
	if IsTextSwitch(slot) {
		listed = []string{"true", "false"}
	}
	for _, word := range listed {
		values = append(values, word)
	}
	if listed == nil && len(slot.Schema.Examples()) == 0 {
		values = append(values, value.SampleText)
	}
	for _, v := range known {
		if text, ok := v.(string); ok && text != "" && !strings.ContainsAny(text, "{<%\n") {
			if !strings.ContainsFunc(text, func(r rune) bool { return r >= '0' && r <= '9' || r >= 'A' && r <= 'z' }) {
				text = value.SampleText + text + value.SampleText // a separator that the chart looks for
			}
			values = append(values, text)
		}
	}
	if listed != nil { // no other word is a proper one
		return values
	}
	return append(values, value.SampleText, "1.0.0", "v1.0.0", "1", "")
}

func (s Sampler) numbers(slot *value.Slot, known []any) (values []any) {
	var sizes []float64
	for _, v := range slices.Concat([]any{slot.Default}, known, []any{1, 2, 0}) {
		if size, ok := value.AsNumber(v); ok && !slices.Contains(sizes, size) {
			sizes = append(sizes, size)
		}
	}
	for _, size := range sizes {
		values = append(values, size)
	}
	for _, size := range sizes {
		if s.WithSet && size == math.Trunc(size) {
			values = append(values, int64(size))
		}
	}
	return values
}
