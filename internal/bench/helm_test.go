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
	all := make([]comparison, len(targets))
	for b.Loop() {
		for i, target := range targets {
			if downloadsSchema(target.Path) {
				continue
			}
			if rendering, err := measure(helm, "template", target.Path); err == nil {
				all[i] = comparison{target.Path, all[i].measured.least(run(b, chartvet, "check", target.Path)), all[i].base.least(rendering)}
			}
		}
	}
	if all = slices.DeleteFunc(all, func(c comparison) bool { return c.path == "" }); len(all) == 0 {
		b.Fatal("Helm renders none of the charts")
	}
	report(b, all)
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
