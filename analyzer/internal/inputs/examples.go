package inputs

import (
	_ "embed"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/near"
)

// Examples knows what a chart shows its users. The zero value knows only what names suggest.
type Examples struct {
	top   *chart.Chart
	known map[*value.Slot][]any
	toTry map[*value.Slot][]any
}

// ExamplesOf returns those of a chart and its subcharts.
func ExamplesOf(top *chart.Chart) Examples {
	return Examples{top: top, known: map[*value.Slot][]any{}, toTry: map[*value.Slot][]any{}}
}

// Of returns the chart's own examples for a slot: from a comment, from the files that it is tested with, and from its schema.
func (e Examples) Of(slot *value.Slot) []any {
	all, known := e.known[slot]
	if known || e.top == nil || slot.Parent == nil {
		return all
	}
	if !slot.Invented {
		e.eachOwner(slot, func(c *chart.Chart, path []string) { all = append(all, c.Example(path)) })
	}
	for _, outer := range e.Of(slot.Parent) {
		all = append(all, partOf(outer, slot))
	}
	if !slot.Invented {
		e.eachOwner(slot, func(c *chart.Chart, path []string) {
			if len(path) == 1 { // deeper keys get theirs from this one
				for _, values := range c.Trials() {
					all = append(all, values[path[0]])
				}
			}
		})
	}
	all = slices.DeleteFunc(append(all, slot.Schema.Examples()...), func(v any) bool { return !value.IsTrue(v) })
	e.known[slot] = all
	return all
}

// First returns the example that users are likeliest to follow, or nil.
func (e Examples) First(slot *value.Slot) any {
	if all := e.Of(slot); len(all) > 0 {
		return all[0]
	}
	return nil
}

// ToTry returns the examples that a user would copy to an empty key, or to any element of a collection. It leaves out templates and placeholders.
func (e Examples) ToTry(slot *value.Slot) []any {
	if e.top == nil || slot.Role != value.ValuesKey || value.IsTrue(slot.Default) && !slot.Invented || !MayChange(slot) {
		return nil
	}
	all, known := e.toTry[slot]
	if !known {
		all = slices.DeleteFunc(e.inAnyElement(slot), func(v any) bool { return v == nil || v == "" || isSketchy(v) })
		all = all[:min(len(all), budget.Examples)]
		e.toTry[slot] = all
	}
	return all
}

func (e Examples) inAnyElement(slot *value.Slot) (all []any) {
	if !slot.Invented {
		return slices.Clone(e.Of(slot))
	}
	for _, outer := range e.inAnyElement(slot.Parent) {
		table, _ := outer.(map[string]any)
		switch list, _ := outer.([]any); {
		case slot.Index == 0:
			all = append(all, list...)
		case slot.ExtraNumber() == 0:
			for _, key := range slices.Sorted(maps.Keys(table)) {
				all = append(all, table[key])
			}
		default:
			all = append(all, table[slot.Key])
		}
	}
	return all
}

// sketchyText matches a template, a placeholder, a choice such as true|false, and a sentence that describes the key.
var sketchyText = regexp.MustCompile(`\{\{|[<…]|\.\.\.|^\w+\|\w|^[A-Z][a-z]* \S+ \S+ `)

func isSketchy(v any) bool {
	switch v := v.(type) {
	case map[string]any:
		for key, below := range v {
			if isSketchy(key) || isSketchy(below) {
				return true
			}
		}
	case []any:
		return slices.ContainsFunc(v, isSketchy)
	case string:
		return sketchyText.MatchString(v)
	}
	return false
}

// Alternatives returns the other words that a comment lists for a slot whose default is a word.
func (e Examples) Alternatives(slot *value.Slot) (words []string) {
	if preset, _ := slot.Default.(string); preset != "" && e.top != nil && !slot.Invented {
		e.eachOwner(slot, func(c *chart.Chart, path []string) { words = append(words, c.Alternatives(path, preset)...) })
	}
	return words
}

// Comments returns what the charts whose values a slot lies in say about it.
func (e Examples) Comments(slot *value.Slot) (all string) {
	if e.top != nil {
		e.eachOwner(slot, func(c *chart.Chart, path []string) { all += c.Comment(path) + "\n" })
	}
	return all
}

// eachOwner visits the charts whose values a slot lies in, with its path there.
func (e Examples) eachOwner(slot *value.Slot, visit func(c *chart.Chart, path []string)) {
	path := slot.Path()
	e.top.Walk(func(c *chart.Chart, prefix []string) {
		if slot.Role == value.ValuesKey && len(prefix) < len(path) && slices.Equal(prefix, path[:len(prefix)]) {
			visit(c, path[len(prefix):])
		}
	})
}

// IsMeantToBeSupplied reports whether values.yaml gives a key as null or "", or shows it in a comment at its full path.
func (e Examples) IsMeantToBeSupplied(slot *value.Slot) (meant bool) {
	if e.top != nil && !slot.Misplaced {
		e.eachOwner(slot, func(c *chart.Chart, path []string) {
			preset, present := chart.At(c.Defaults, path...)
			meant = meant || present && (preset == nil || preset == "") || !present && c.ShowsInComment(path)
		})
	}
	return meant
}

// partOf returns what an example of a slot's parent has in the slot's place.
func partOf(outer any, slot *value.Slot) any {
	if list, _ := outer.([]any); slot.Index >= 0 && len(list) > 0 {
		return list[min(slot.Index, len(list)-1)]
	}
	table, _ := outer.(map[string]any)
	return table[keyIn(table, slot)]
}

// keyIn returns the key of an example that stands for a slot. One that is made up stands for any.
func keyIn(example map[string]any, slot *value.Slot) string {
	if number := slot.ExtraNumber(); number >= 0 && number < len(example) {
		return slices.Sorted(maps.Keys(example))[number]
	}
	return slot.Key
}

//go:embed specimens.yaml
var specimensText []byte

var specimens = sync.OnceValue(func() (byWords map[string]any) {
	if err := yaml.Unmarshal(specimensText, &byWords); err != nil {
		panic(err)
	}
	return byWords
})

// specimenOf returns what a slot's name suggests, or nil.
func specimenOf(slot *value.Slot) any {
	if slot.Index >= 0 || slot.ExtraNumber() >= 0 {
		return partOf(specimenOf(slot.Parent), slot)
	}
	words := near.Words(slot.Key)
	for i := range words {
		name := strings.Join(words[i:], " ")
		if v := specimens()[name]; v != nil {
			return v
		}
		if singular, plural := strings.CutSuffix(name, "s"); plural && specimens()[singular] != nil {
			return []any{specimens()[singular]}
		}
	}
	return nil
}
