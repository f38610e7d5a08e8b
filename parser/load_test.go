package parser

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
)

// TestFilesAreHelms compares the files that are handed to Helm's loader with those that it finds itself.
// CHARTS may name a folder with more charts to compare.
func TestFilesAreHelms(t *testing.T) {
	paths := []string{"app", "packed.tgz"}
	if more := os.Getenv("CHARTS"); more != "" {
		paths = append(paths, more)
	}
	packed := tree{"b/Chart.yaml": manifest("b"), "b/templates/.a": "\ufeffx", "b/charts/c/Chart.yaml": manifest("c")}.packed()
	tree{
		"app/.helmignore": "\ufeff# comment\r\n*.bak\n/top\nskipped/\n", "app/a.bak": "", "app/top": "", "app/files/top": "", "app/skipped/a": "", "app/files/skipped": "",
		"app/templates/.hidden": "", "app/templates/deep/.shown": "", "app/templates/a b.yaml": "\ufeffa: é\r\n", "app/templates/linked": "-> ../files",
		"app/charts/a/Chart.yaml": manifest("a"), "app/charts/a/x.bak": "", "app/charts/_off/x": "", "app/charts/b.tgz": packed, "app/charts/b.tgz.prov": "",
		"packed.tgz": packed,
	}.enter(t)
	targets, errs := Find(paths)
	if errs != nil {
		t.Fatal(errs)
	}
	for _, target := range targets {
		want, err := loader.Load(target.Path)
		must(t, err)
		got, err := Load(target, nil)
		must(t, err)
		if diff := cmp.Diff(want.Raw, got.root.Raw, cmp.Comparer(bytes.Equal)); diff != "" {
			t.Errorf("%s: %s", target.Path, diff)
		}
	}
}

// Helm goes through subcharts in the order of a Go map.
func TestSubchartsHaveOneOrder(t *testing.T) {
	files := tree{}
	for _, folder := range []string{"a", "b", "c", "d"} {
		files["app/charts/"+folder+"/Chart.yaml"], files["app/charts/"+folder+"/templates/t"] = manifest("twin"), folder
	}
	files.enter(t)
	for range 10 {
		input, err := loadPath("app")
		must(t, err)
		var got []string
		for _, sub := range input.root.Dependencies() {
			template := input.templates[sub.Templates[0]]
			got = append(got, template.Path+" "+template.Text)
		}
		if want := []string{"app/charts/a/templates/t a", "app/charts/b/templates/t b", "app/charts/c/templates/t c", "app/charts/d/templates/t d"}; !slices.Equal(got, want) {
			t.Fatalf("got %q", got)
		}
	}
}

func TestFirstFaultySubchartIsNamed(t *testing.T) {
	spread(5, "app/charts/%d/Chart.yaml", repeated("version: 1.0.0", 1))().enter(t)
	for range 10 {
		_, err := loadPath("app")
		wantError(t, err, "app/charts/0: ", "name is required")
	}
}
