package baseline

import (
	"slices"
	"testing"

	"github.com/chartvet/chartvet/analyzer"
)

// Comparing each of these with each would take billions of pairs.
func TestManyLikeEntriesAreAllMatched(t *testing.T) {
	stored := slices.Repeat([]entry{{Severity: analyzer.Error, Context: "old"}}, 50_000)
	current := slices.Repeat([]entry{{Severity: analyzer.Error, Context: "new"}}, len(stored)+1)
	if got := slices.Index(match(stored, current), -1); got != len(stored) {
		t.Errorf("the first new finding is number %d", got)
	}
}
