//go:build unix

package bench

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/chartvet/chartvet/parser"
)

const helmRelease = `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: %s}
spec:
  chart: {spec: {chart: %q, version: %q, sourceRef: {kind: HelmRepository, name: example}}}
  values: %s
`

// BenchmarkReleases gives chartvet 200 HelmReleases of 20 charts in one run, and 'helm template' one at a time.
// The charts are spread evenly over those that Helm renders, and each release has values of its own. The aim is a ratio below 0.5.
func BenchmarkReleases(b *testing.B) {
	const chartCount, releaseCount = 20, 200
	helm, err := exec.LookPath(cmp.Or(os.Getenv("HELM"), "helm"))
	if err != nil {
		b.Skip(err)
	}
	chosen, dir := renderable(b, helm, chartCount), b.TempDir()
	ours, theirs := []string{"check", "--fail-on", "never", dir}, [][]string{}
	for _, chart := range chosen {
		ours = append(ours, "--charts", chart)
	}
	for i := range releaseCount {
		name, chart := fmt.Sprint("shop-", i), chosen[i%len(chosen)]
		var manifest struct{ Name, Version string }
		data, err := os.ReadFile(filepath.Join(chart, "Chart.yaml"))
		values := fmt.Sprintf(`{"nameOverride": "app-%d"}`, i)
		if err := cmp.Or(err, yaml.Unmarshal(data, &manifest), os.WriteFile(filepath.Join(dir, name+".json"), []byte(values), 0o600),
			os.WriteFile(filepath.Join(dir, name+".yaml"), fmt.Appendf(nil, helmRelease, name, manifest.Name, manifest.Version, values), 0o600)); err != nil {
			b.Fatal(err)
		}
		theirs = append(theirs, []string{"template", name, chart, "--values", filepath.Join(dir, name+".json")})
	}
	chartvet := build(b)
	var bestOurs, bestTheirs cost
	for b.Loop() {
		one, err := measure(chartvet, ours...)
		if err != nil {
			b.Fatal(err)
		}
		var all cost
		for _, args := range theirs {
			c, err := measure(helm, args...)
			if err != nil {
				b.Fatal(err)
			}
			all.wall, all.cpu = all.wall+c.wall, all.cpu+c.cpu
		}
		bestOurs, bestTheirs = bestOurs.least(one), bestTheirs.least(all)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(len(chosen)), "charts")
	b.ReportMetric(bestOurs.wall.Seconds(), "s-chartvet")
	b.ReportMetric(bestTheirs.wall.Seconds(), "s-helm")
	b.ReportMetric(float64(bestOurs.wall)/float64(bestTheirs.wall), "x-total")
	b.ReportMetric(float64(bestOurs.cpu)/float64(bestTheirs.cpu), "x-total-cpu")
}

// renderable returns, from each of so many parts of the charts, the first that Helm renders with a name of the user's.
func renderable(b *testing.B, helm string, parts int) (chosen []string) {
	b.Helper()
	targets, errs := parser.Find([]string{charts()})
	for part := range parts {
		for _, t := range targets[part*len(targets)/parts : (part+1)*len(targets)/parts] {
			if downloadsSchema(t.Path) {
				continue
			}
			if _, err := measure(helm, "template", t.Path, "--set", "nameOverride=app"); err == nil {
				chosen = append(chosen, t.Path)
				break
			}
		}
	}
	if chosen == nil {
		b.Fatal("Helm renders none of the charts", errs)
	}
	return chosen
}
