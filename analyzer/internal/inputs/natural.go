package inputs

import (
	"maps"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// The search makes up values that are easy to reason about: "example", 1 and true. This file gives those that a person would write.

// A Rewriter replaces the made-up parts of some values.
type Rewriter struct {
	Examples Examples
	// Assignment has made them up.
	Assignment *value.Assignment
	// Typed lists the inputs that must keep their kinds.
	Typed []*value.Slot
	// Rewritten collects the slots whose values were replaced.
	Rewritten []*value.Slot
}

// maxExample is how long an example may be in print, or it would bury what matters in a command.
const maxExample = 120

// Rewrite returns what a person would have written for a slot in place of v. It does not change v.
func (r *Rewriter) Rewrite(slot *value.Slot, v any) any {
	if !r.Assignment.Changes(slot) && v != value.SampleText { // an item may repeat a later one
		return v
	}
	switch v := v.(type) {
	case map[string]any:
		return r.rewriteMap(slot, v)
	case []any:
		list := make([]any, len(v))
		for i, item := range v {
			list[i] = r.Rewrite(slot.Element(i), item)
		}
		return list
	}
	if !isMadeUp(slot, v) {
		return v
	}
	example := r.exampleOf(slot, func(kind value.Kind) bool {
		// An empty text may wait for a number, and a false for anything.
		open := slot.Invented || slot.Default == nil || slot.Default == false || slot.Default == "" && kind&value.Number != 0
		return kind == value.KindOf(v) || open && !slices.Contains(r.Typed, slot)
	})
	if example == nil || value.SamePlain(example, v) {
		return v
	}
	r.Rewritten = append(r.Rewritten, slot)
	return example
}

func isMadeUp(slot *value.Slot, v any) bool {
	return v == value.SampleText || !value.IsTrue(slot.Default) && (v == 1.0 || v == true && !isNamedLikeSwitch(slot))
}

func (r *Rewriter) rewriteMap(slot *value.Slot, given map[string]any) map[string]any {
	table, needsExample := map[string]any{}, slot.Invented && slot.Default == nil
	for key := range given {
		needsExample = needsExample || slot.Child(key).ExtraNumber() >= 0
	}
	var example map[string]any
	if needsExample {
		example, _ = r.exampleOf(slot, func(kind value.Kind) bool { return kind == value.Map }).(map[string]any)
	}
	if example != nil {
		if r.Rewritten = append(r.Rewritten, slot); slot.Invented { // an item is not whole without its other keys
			maps.Copy(table, example)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		child := slot.Child(key)
		isFiller := given[key] == value.SampleText && (child.ExtraNumber() >= 0 || child.ReadAt.File == nil && key == "name")
		switch name := keyIn(example, child); {
		case isFiller && example[name] != nil:
			table[name] = example[name]
		case !isFiller || example == nil || !slot.Invented:
			table[name] = r.Rewrite(child, given[key])
		}
	}
	return table
}

// exampleOf returns the first example that has a fitting kind and differs from the default, or nil.
func (r *Rewriter) exampleOf(slot *value.Slot, fits func(value.Kind) bool) any {
	for _, v := range append(slices.Clip(r.Examples.Of(slot)), specimenOf(slot)) {
		if text := value.Print(v); v != nil && fits(value.KindOf(v)) && len(text) <= maxExample && !strings.ContainsAny(text, "<\n") && !value.SamePlain(v, slot.Default) {
			return v
		}
	}
	return nil
}
