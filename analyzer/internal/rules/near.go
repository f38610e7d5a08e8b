package rules

import (
	"maps"
	"slices"

	"github.com/agext/levenshtein"

	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// suggest replaces the help if a name looks like a slip for one of the candidates.
func (f *Finding) suggest(name string, candidates []string) {
	if near := nearest(name, candidates); near != "" {
		f.Help = "did you mean " + near + "?"
	}
}

// suggestSibling does so for a key that values.yaml lacks.
func (f *Finding) suggestSibling(slot *value.Slot) {
	if siblings, ok := slot.Parent.Default.(map[string]any); ok {
		f.suggest(slot.Key, slices.Sorted(maps.Keys(siblings)))
	}
}

// nearest returns the candidate that a name is most likely a slip for, or "".
func nearest(name string, candidates []string) (best string) {
	limit := min(1+len(name)/6, 3)
	if len(name) > 3 {
		limit = max(limit, 2) // two letters swapped
	}
	for _, candidate := range candidates {
		if distance := levenshtein.Distance(name, candidate, nil); distance > 0 && distance <= limit {
			best, limit = candidate, distance-1
		}
	}
	return best
}
