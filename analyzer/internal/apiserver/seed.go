//go:build integration

package apiserver

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
)

// A Seed is a sample with one change, which may leave it valid.
type Seed struct {
	Path   Path
	Change string // one word, such as "drop", "null", "twice" or "upper"
	Object Object
}

func (s Seed) String() string { return s.Path.String() + " " + s.Change }

// A Path has a string for each key and an int for each index.
type Path []any

func (p Path) String() string {
	var text strings.Builder
	for _, step := range p {
		if index, ok := step.(int); ok {
			fmt.Fprintf(&text, "[%d]", index)
		} else {
			fmt.Fprint(&text, ".", step)
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// In returns the value at the path, or nil.
func (p Path) In(o Object) any {
	var at any = map[string]any(o)
	for _, step := range p {
		entries, _ := at.(map[string]any)
		items, _ := at.([]any)
		if index, ok := step.(int); ok && index < len(items) {
			at = items[index]
		} else {
			at = entries[fmt.Sprint(step)]
		}
	}
	return at
}

// A change gives the value that takes the place of another.
type change struct {
	name  string
	value any
}

// dropped stands for no value at all.
type dropped struct{}

var (
	textChanges = []change{
		{"empty", ""}, {"symbols", "a b=%!"}, {"upper", "Other"}, {"lower", "other"}, {"dotted", "a.b"}, {"parent", "../a"},
		{"long", strings.Repeat("a", 64)},
	}
	numberChanges = []change{{"negative", -1.0}, {"zero", 0.0}, {"large", 70000.0}, {"quoted", "80"}}
)

// Seeds returns the sample once for each change to each of its values. Numbers may turn into strings, and structs may
// get unknown fields, so some seeds are wrong in their names and types already.
func (s Sample) Seeds() []Seed {
	var seeds []Seed
	var visit func(path Path, value, twin any)
	visit = func(path Path, value, twin any) {
		for _, c := range changesOf(value, twin) {
			if !reflect.DeepEqual(c.value, value) {
				seeds = append(seeds, Seed{path, c.name, s.Object.with(path, c.value)})
			}
		}
		switch value := value.(type) {
		case map[string]any:
			twins, _ := twin.(map[string]any)
			for _, key := range slices.Sorted(maps.Keys(value)) {
				visit(append(slices.Clip(path), key), value[key], twins[key])
			}
		case []any:
			for i, item := range value {
				visit(append(slices.Clip(path), i), item, value[0])
			}
		}
	}
	for _, key := range slices.Sorted(maps.Keys(s.Object)) {
		if key != "apiVersion" && key != "kind" {
			visit(Path{key}, s.Object[key], nil)
		}
	}
	return seeds
}

// changesOf takes as twin the same place in the first item of the list around the value.
func changesOf(value, twin any) []change {
	changes := []change{{"drop", dropped{}}, {"null", nil}}
	switch value := value.(type) {
	case map[string]any:
		changes = append(changes, change{"empty", map[string]any{}})
		if keys := slices.Sorted(maps.Keys(value)); len(keys) > 0 {
			extended := maps.Clone(value)
			extended["a b"] = value[keys[0]]
			changes = append(changes, change{"odd-key", extended})
		}
		return changes
	case []any:
		return append(changes, change{"empty", []any{}}, change{"twice", slices.Concat(value, value[:min(1, len(value))])})
	case bool:
		return append(changes, change{"flip", !value})
	case string:
		changes = append(changes, textChanges...)
	case float64:
		changes = append(changes, numberChanges...)
	}
	if twin != nil {
		changes = append(changes, change{"as-first", twin})
	}
	return changes
}

// with returns a copy that has another value at a path.
func (o Object) with(path Path, value any) Object {
	return runtime.DeepCopyJSONValue(replace(map[string]any(o), path, value)).(map[string]any)
}

func replace(in any, path Path, value any) any {
	if len(path) == 0 {
		return value
	}
	if index, ok := path[0].(int); ok {
		items := slices.Clone(in.([]any))
		items[index] = replace(items[index], path[1:], value)
		return slices.DeleteFunc(items, isDropped)
	}
	entries, key := maps.Clone(in.(map[string]any)), path[0].(string)
	if entries[key] = replace(entries[key], path[1:], value); isDropped(entries[key]) {
		delete(entries, key)
	}
	return entries
}

func isDropped(value any) bool {
	_, ok := value.(dropped)
	return ok
}
