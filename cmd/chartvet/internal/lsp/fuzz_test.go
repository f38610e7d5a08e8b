package lsp

import (
	"strings"
	"testing"

	"github.com/chartvet/chartvet/internal/chart"
)

// FuzzKeys fails on a panic, on a key that lies elsewhere than the cursor, and on a completion that would replace other lines.
func FuzzKeys(f *testing.F) {
	f.Add("image:\r\n  'tag': a\r\n  r\r\nhosts:\n- {name: é, \"b\": 1}\n", 12)
	f.Add("\ufeffx: &x {tag: a}\nimage:\n  <<: [*x]\n  ? [a]\n  : *x\n---\nim", 30)
	f.Add("apiVersion: v1\nkind: Application\nspec:\n  sources:\n  - helm:\n      values: |\n        image:\n          t\n", 102)
	release := &chart.Release{Root: &chart.Chart{}, Values: map[string]any{"image": map[string]any{"tag": "1"}, "hosts": []any{}}}
	f.Fuzz(func(t *testing.T, text string, offset int) {
		d := newDocument("values.yaml", "", nil, text)
		offset = d.offset(d.position(min(max(offset, 0), len(d.file.Text))))
		if key, ok := keyAt(d.file, offset); ok && (offset < key.at.Start || offset >= key.at.End || key.at.End > len(d.file.Text)) {
			t.Errorf("the key %q lies at %d to %d", strings.Join(key.path, "."), key.at.Start, key.at.End)
		}
		for _, item := range completeKey(release, d, offset) {
			if r := item.TextEdit.Range; r.Start.Line != r.End.Line || r.Start.Character > r.End.Character {
				t.Errorf("%s replaces %v", item.Label, r)
			}
		}
	})
}
