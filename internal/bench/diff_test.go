//go:build unix

package bench

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"slices"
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
	type pair struct {
		path, before, after string
		diff, check         cost
	}
	var pairs []pair
	for _, target := range targets {
		if in, err := parser.Load(target, nil); err == nil && !in.IsLibrary() {
			pairs = append(pairs, pair{path: target.Path, before: release(b, target.Path, "900.0.0"), after: release(b, target.Path, "901.0.0")})
		}
	}
	if len(pairs) == 0 {
		b.Fatal("there is no application chart")
	}
	for b.Loop() {
		for i, p := range pairs {
			c, err := measure(chartvet, "diff", "--fail-on", "never", p.before, p.after)
			if err != nil {
				b.Fatalf("%s: %v", p.path, err)
			}
			pairs[i].diff, pairs[i].check = p.diff.least(c), p.check.least(run(b, chartvet, "check", p.after))
		}
	}
	ratio := func(p pair) float64 { return float64(p.diff.cpu) / float64(p.check.cpu) }
	slices.SortFunc(pairs, func(p, q pair) int { return cmp.Compare(ratio(q), ratio(p)) })
	var total pair
	for i, p := range pairs {
		total.diff.wall, total.diff.cpu = total.diff.wall+p.diff.wall, total.diff.cpu+p.diff.cpu
		total.check.wall, total.check.cpu = total.check.wall+p.check.wall, total.check.cpu+p.check.cpu
		if i < 5 {
			b.Logf("%.2fx %s: %v of CPU, check %v", ratio(p), p.path, p.diff.cpu, p.check.cpu)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(pairs)), "charts")
	b.ReportMetric(float64(total.diff.wall)/float64(total.check.wall), "x-total")
	b.ReportMetric(ratio(total), "x-total-cpu")
	b.ReportMetric(ratio(pairs[len(pairs)/2]), "x-median-cpu")
	b.ReportMetric(ratio(pairs[0]), "x-worst-cpu")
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
