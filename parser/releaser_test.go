package parser

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/chartvet/chartvet/internal/chart"
)

func TestReleaserAgreesWithOneWholeMerge(t *testing.T) {
	tree{
		"app/Chart.yaml": manifest("app") + `dependencies:
  - {name: db, version: "*", alias: store, condition: "a.on,store.on", import-values: [{child: a, parent: b}]}
  - {name: cache, version: "*", tags: ["on"]}
`,
		"app/values.yaml":                      "a: {\"on\": true, a: 1, b: null}\nb: {b: 2}\nstore: {a: {b: 3}}\nglobal: {a: 1}\nnone: null\n",
		"app/charts/db/Chart.yaml":             manifest("db") + "dependencies: [{name: log, version: '*', condition: 'a.on,global.on'}]\n",
		"app/charts/db/values.yaml":            "a: {a: 4}\nglobal: {b: 2}\n",
		"app/charts/db/charts/log/Chart.yaml":  manifest("log"),
		"app/charts/db/charts/log/values.yaml": "a: 5\n",
		"app/charts/cache/Chart.yaml":          manifest("cache"),
		"app/charts/cache/values.yaml":         "b: {a: 6}\n",
	}.enter(t)
	input, err := loadPath("app")
	must(t, err)
	var values func(t *rapid.T, depth int) map[string]any
	values = func(t *rapid.T, depth int) map[string]any {
		table := map[string]any{}
		for _, key := range rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "on", "store", "cache", "global", "tags", "none"}), 0, 4).Draw(t, "keys") {
			if table[key] = rapid.SampledFrom([]any{true, false, nil, 7.0}).Draw(t, "value"); key != "on" && key != "none" && depth < 2 {
				table[key] = values(t, depth+1)
			}
		}
		return table
	}
	names := func(r *chart.Release) (all []string) {
		r.Root.Walk(func(c *chart.Chart, _ []string) { all = append(all, c.Name) })
		return all
	}
	releaser := input.Releaser()
	rapid.Check(t, func(t *rapid.T) {
		given := values(t, 0)
		got, gotErr := releaser.Release(given)
		_, want, wantErr := input.release(given, true)
		if gotErr != nil || wantErr != nil {
			if gotErr == nil || wantErr == nil {
				t.Fatalf("got error %v, want %v", gotErr, wantErr)
			}
			return
		}
		if diff := cmp.Diff(want.Values, got.Values) + cmp.Diff(names(want), names(got)); diff != "" {
			t.Fatal(diff)
		}
	})
}
