// Package near guesses which name was meant.
package near

import "github.com/agext/levenshtein"

// Name returns the candidate that a name is most likely a slip for, or "".
func Name(name string, candidates []string) (best string) {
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
