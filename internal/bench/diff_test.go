//go:build unix

package bench

import (
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/chartvet/chartvet/parser"
)

// BenchmarkDiff compares each chart with a later release of itself, and checks that release.
func BenchmarkDiff(b *testing.B) {
	targets, errs := parser.Find([]string{charts()})
	if errs != nil {
		b.Fatal(errs)
	}
	chartvet := build(b)
	var all []comparison
	var releases [][2]string
	for _, target := range targets {
		if in, err := parser.Load(target, nil); err == nil && !in.IsLibrary() {
			all = append(all, comparison{path: target.Path})
			releases = append(releases, [2]string{release(b, target.Path, "900.0.0"), release(b, target.Path, "901.0.0")})
		}
	}
	if all == nil {
		b.Fatal("there is no application chart")
	}
	for b.Loop() {
		for i, c := range all {
			before, after := releases[i][0], releases[i][1]
			all[i] = comparison{c.path, c.measured.least(run(b, chartvet, "diff", before, after)), c.base.least(run(b, chartvet, "check", after))}
		}
	}
	report(b, all)
}

var versionLine = regexp.MustCompile(`(?m)^version:.*$`)

// release copies a chart with another version, which reaches the labels of most objects.
func release(b *testing.B, dir, version string) string {
	b.Helper()
	copied := b.TempDir()
	if err := os.CopyFS(copied, os.DirFS(dir)); err != nil {
		b.Fatal(err)
	}
	manifest := filepath.Join(copied, "Chart.yaml")
	text, err := os.ReadFile(manifest)
	if err == nil {
		err = os.WriteFile(manifest, versionLine.ReplaceAll(text, []byte("version: "+version)), 0o666)
	}
	if err != nil {
		b.Fatal(err)
	}
	return copied
}
