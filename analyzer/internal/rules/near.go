package rules

import (
	"maps"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/near"
)

// suggest replaces the help if a name looks like a slip for one of the candidates.
func (f *Finding) suggest(name string, candidates []string) {
	if meant := nearest(name, candidates); meant != "" {
		f.Help = "did you mean " + meant + "?"
	}
}

// suggestSibling does so for a key that values.yaml lacks.
func (f *Finding) suggestSibling(slot *value.Slot) {
	if siblings, ok := slot.Parent.Default.(map[string]any); ok {
		f.suggest(slot.Key, slices.Sorted(maps.Keys(siblings)))
	}
}

func nearest(name string, candidates []string) string { return near.Name(name, candidates) }
