//go:build unix

package bench

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/chartvet/chartvet/parser"
)

// charts returns the folder that CHARTS names, or the example chart.
func charts() string { return cmp.Or(os.Getenv("CHARTS"), "../../testdata/example") }

// BenchmarkBesideHelm runs chartvet and 'helm template' in turn on each chart. HELM may name the program.
// It leaves out the charts that Helm does not render with their defaults, or not without the network.
func BenchmarkBesideHelm(b *testing.B) {
	helm, err := exec.LookPath(cmp.Or(os.Getenv("HELM"), "helm"))
	if err != nil {
		b.Skip(err)
	}
	targets, errs := parser.Find([]string{charts()})
	if errs != nil {
		b.Fatal(errs)
	}
	chartvet := build(b)
	type pair struct {
		path         string
		ours, theirs cost
	}
	pairs := make([]pair, len(targets))
	for b.Loop() {
		for i, target := range targets {
			if downloadsSchema(target.Path) {
				continue
			}
			if theirs, err := measure(helm, "template", target.Path); err == nil {
				pairs[i] = pair{target.Path, pairs[i].ours.least(run(b, chartvet, "check", target.Path)), pairs[i].theirs.least(theirs)}
			}
		}
	}
	if pairs = slices.DeleteFunc(pairs, func(p pair) bool { return p.path == "" }); len(pairs) == 0 {
		b.Fatal("Helm renders none of the charts")
	}
	ratio := func(p pair) float64 { return float64(p.ours.wall) / float64(p.theirs.wall) }
	slices.SortFunc(pairs, func(p, q pair) int { return cmp.Compare(ratio(q), ratio(p)) })
	var total pair
	for i, p := range pairs {
		total.ours.wall, total.ours.cpu = total.ours.wall+p.ours.wall, total.ours.cpu+p.ours.cpu
		total.theirs.wall, total.theirs.cpu = total.theirs.wall+p.theirs.wall, total.theirs.cpu+p.theirs.cpu
		if i < 5 {
			b.Logf("%.2fx %s: %v, Helm %v", ratio(p), p.path, p.ours.wall, p.theirs.wall)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(pairs)), "charts")
	b.ReportMetric(total.ours.wall.Seconds(), "s-chartvet")
	b.ReportMetric(total.theirs.wall.Seconds(), "s-helm")
	b.ReportMetric(ratio(total), "x-total")
	b.ReportMetric(float64(total.ours.cpu)/float64(total.theirs.cpu), "x-total-cpu")
	b.ReportMetric(ratio(pairs[len(pairs)/100]), "x-p99")
	b.ReportMetric(ratio(pairs[0]), "x-worst")
}

var remoteRef = regexp.MustCompile(`"\$ref"\s*:\s*"https?:`)

// downloadsSchema reports whether Helm would use the network for a chart's own schema.
func downloadsSchema(dir string) bool {
	schema, _ := os.ReadFile(filepath.Join(dir, "values.schema.json")) // most charts have none
	return remoteRef.Match(schema)
}

// BenchmarkOneRun gives all the charts to one process.
func BenchmarkOneRun(b *testing.B) {
	chartvet := build(b)
	var best cost
	for b.Loop() {
		best = best.least(run(b, chartvet, "check", charts()))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(best.wall.Seconds(), "s")
	b.ReportMetric(best.cpu.Seconds(), "s-cpu")
	b.ReportMetric(best.mebibytes, "MiB")
}
