package oracle

import (
	"maps"
	"slices"
	"testing"
)

// A tally counts what a test came across.
type tally map[string]int

func (seen tally) log(t *testing.T) {
	t.Helper()
	for _, what := range slices.Sorted(maps.Keys(seen)) {
		t.Logf("%6d %s", seen[what], what)
	}
}

// require fails a test that passed only because the generator gave it too little to check.
func (seen tally) require(t *testing.T, least tally) {
	t.Helper()
	seen.log(t)
	for what, n := range least {
		if seen[what] < n {
			t.Errorf("%s: only %d cases, want at least %d", what, seen[what], n)
		}
	}
}
