package schema

import (
	"slices"
	"strings"
	"testing"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

// A misspelt heading or path would be skipped in silence, and a misspelt word panics.
func TestEveryDirectiveReachesAValue(t *testing.T) {
	reached := map[string][]*record{}
	var visit func(*Type)
	visit = func(at *Type) {
		for at.element != nil {
			at = at.element
		}
		r := at.record
		if r == nil || !r.validated || slices.Contains(reached[r.goName()], r) {
			return
		}
		for _, heading := range []string{r.goName(), r.apiVersion + "." + r.goName()} {
			reached[heading] = append(reached[heading], r)
		}
		for _, f := range r.fields() {
			visit(f.Type)
		}
	}
	for minor := kube.OldestMinor; minor <= kube.NewestMinor; minor++ {
		for _, name := range kube.Discovery(minor) {
			for _, api := range kube.Named(name) {
				root, _ := NewCatalog().Of(kube.Type{APIVersion: api.APIVersion, Kind: api.Kind})
				visit(root)
			}
		}
	}
	for heading, directives := range calibrated() {
		if reached[heading] == nil {
			t.Errorf("no kind reaches %s through structs that have headings", heading)
		}
		for _, d := range directives {
			var steps path
			for key := range strings.SplitSeq(d.path, ".") {
				steps = append(steps, step{key: strings.TrimRight(key, "[]{}")})
				if strings.ContainsAny(key, "[{") {
					steps = append(steps, step{item: strings.HasSuffix(key, "[]")})
				}
			}
			if !slices.ContainsFunc(reached[heading], func(r *record) bool { return hasPath(r, steps) }) {
				t.Errorf("%s has no %s", heading, d.path)
			}
		}
	}
}
