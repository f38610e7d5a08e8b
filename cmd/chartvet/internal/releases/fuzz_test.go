package releases

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/config"
)

// FuzzManifest fails on a panic, and on a release that can neither be checked nor says why.
func FuzzManifest(f *testing.F) {
	f.Add(`apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop, namespace: prod}
spec:
  chart: {spec: {chart: app, version: 1.x, sourceRef: {kind: HelmRepository, name: charts}}}
  valuesFrom: [{kind: ConfigMap, name: more, valuesKey: v, targetPath: a.b}, {kind: Secret, name: s}]
  values: {host: "${HOST}"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: more, namespace: prod}
data: {v: "1"}
`)
	f.Add(`apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop}
spec:
  destination: {namespace: prod}
  sources:
  - {repoURL: "https://charts.example.com", chart: app, targetRevision: 1.0.0, helm: {valueFiles: [$v/a.yaml], values: "a: 1", valuesObject: {b: 2}, parameters: [{name: "c[0]", value: x}]}}
  - {ref: v, repoURL: "https://example.com/r.git"}
`)
	dir := f.TempDir()
	if err := os.CopyFS(dir, fstest.MapFS{".git/HEAD": {}, "charts/app/Chart.yaml": {Data: []byte("apiVersion: v2\nname: app\nversion: 1.0.0\n")}}); err != nil {
		f.Fatal(err)
	}
	file := filepath.Join(dir, "release.yaml")
	f.Fuzz(func(t *testing.T, text string) {
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		finder := Finder{ConfigFor: func(string) (*config.Config, error) { return &config.Config{}, nil }, Charts: []string{filepath.Join(dir, "charts")}}
		all, _ := finder.Find(file)
		for _, r := range all {
			if r.Chart == "" && r.Skipped == "" && r.Err == nil {
				t.Errorf("%s has no chart and no reason", r.Title)
			}
		}
	})
}
