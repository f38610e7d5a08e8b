package baseline

import (
	"errors"
	"io/fs"
	"os"

	"github.com/chartvet/chartvet/analyzer"
)

// Since returns the findings of now that an earlier state did not have, as a baseline written then would.
// Both name files as the work tree does, and copies says where the earlier text of each is.
// A finding of a file that is gone may have moved to any file for which chartOf says the same.
func Since(then, now []analyzer.Finding, copies map[string]string, chartOf func(file string) string) (fresh []analyzer.Finding) {
	b := New("unsaved")
	stored, current := b.describeFrom(then, copies), b.describe(now)
	taken := map[int]bool{}
	var left []analyzer.Finding
	var arrived, departed []entry
	for i, j := range match(stored, current) {
		if taken[j] = true; j < 0 {
			current[i].File = chartOf(now[i].Location.File)
			left, arrived = append(left, now[i]), append(arrived, current[i])
		}
	}
	for j, f := range then {
		if _, err := os.Lstat(f.Location.File); !taken[j] && errors.Is(err, fs.ErrNotExist) {
			stored[j].File = chartOf(f.Location.File)
			departed = append(departed, stored[j])
		}
	}
	for i, j := range match(departed, arrived) {
		if j < 0 {
			fresh = append(fresh, left[i])
		}
	}
	return fresh
}
