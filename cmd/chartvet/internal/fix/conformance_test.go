package fix

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/config"
	"github.com/chartvet/chartvet/parser"
)

// TestConformanceOfFixes fixes a copy of the charts below CHARTS twice, and has the program HELM render the defaults of those that change.
func TestConformanceOfFixes(t *testing.T) {
	root := os.Getenv("CHARTS")
	if root == "" || os.Getenv("HELM") == "" {
		t.Skip("set CHARTS to the absolute path of a folder of charts, and HELM to Helm's program")
	}
	t.Chdir(t.TempDir())
	if err := os.CopyFS(".", os.DirFS(root)); err != nil {
		t.Fatal(err)
	}
	jobs := jobsHere(t)
	changes, counts := Plan(t.Context(), jobs, Options{}).Changes, map[string]int{"charts": len(jobs)}
	for _, c := range changes {
		if err := c.Write(); err != nil {
			t.Fatal(err)
		}
		for _, title := range c.Fixes {
			counts["fixes"]++
			counts["fixes for "+title[strings.LastIndex(title, "["):]]++
		}
	}
	for _, c := range Plan(t.Context(), jobs, Options{}).Changes {
		t.Errorf("a second run changes %s: %v", c.Path, c.Fixes)
	}
	for _, j := range jobs {
		var titles []string
		for _, c := range changes {
			if _, inside := below(j.Target.Path, c.Path); inside {
				titles = append(titles, c.Fixes...)
			}
		}
		if titles != nil {
			counts["charts that change"]++
			counts["renders: "+compareRenders(t, filepath.Join(root, j.Target.Path), j.Target.Path, strings.Join(titles, "; "))]++
		}
	}
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		t.Logf("%4d %s", counts[name], name)
	}
}

func jobsHere(t *testing.T) (jobs []Job) {
	targets, errs := parser.Find([]string{"."})
	a, err := analyzer.New(analyzer.Options{})
	if errs != nil || err != nil {
		t.Fatal(errs, err)
	}
	for _, target := range targets {
		jobs = append(jobs, Job{target, &config.Config{}, a})
	}
	return jobs
}

// compareRenders says how a chart's output has changed, and fails unless its fixes call for that.
func compareRenders(t *testing.T, original, fixed, titles string) string {
	// The second render of the original shows which lines hang on chance or the clock.
	before, after, again := render(t, original), render(t, fixed), render(t, original)
	switch {
	case before == nil && after == nil:
		return "Helm refuses the defaults before and after"
	case before == nil:
		return "Helm refuses the defaults only before"
	case after == nil:
		t.Errorf("%s no longer renders after: %s", fixed, titles)
		return "broken"
	}
	outcome, other := "same", ""
	if len(after) != len(before) || len(again) != len(before) {
		other = fmt.Sprintf("%d lines become %d", len(before), len(after))
	}
	for i := 0; other == "" && i < len(before); i++ {
		value, isAPI := strings.CutPrefix(strings.TrimSpace(after[i]), "apiVersion: ")
		switch {
		case after[i] == before[i] || again[i] != before[i]:
		case isAPI && strings.Contains(titles, "Use "+strings.Trim(value, `"'`)+" "):
			outcome = "only swapped apiVersions differ"
		default:
			other = fmt.Sprintf("%q becomes %q", before[i], after[i])
		}
	}
	if other == "" {
		return outcome
	}
	if t.Logf("%s: %s after: %s", fixed, other, titles); !strings.Contains(titles, "[ignored-switch]") && !strings.Contains(titles, "[unstable-output]") {
		t.Errorf("%s: no fix calls for that", fixed)
	}
	return "a switch or the order of keys makes them differ"
}

// render returns nil if Helm fails. It works on a copy, in which empty charts stand in for missing dependencies.
func render(t *testing.T, chart string) []string {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(chart)); err != nil {
		t.Fatal(err)
	}
	out, err := exec.Command(os.Getenv("HELM"), "template", dir).CombinedOutput()
	if _, missing, ok := strings.Cut(string(out), "missing in charts/ directory: "); ok {
		for name := range strings.SplitSeq(strings.TrimSpace(missing), ", ") {
			write(t, filepath.Join(dir, "charts", name, "Chart.yaml"), "{apiVersion: v2, version: 1.0.0, name: "+name+"}")
		}
		out, err = exec.Command(os.Getenv("HELM"), "template", dir).CombinedOutput()
	}
	if err != nil {
		return nil
	}
	return strings.Split(string(out), "\n")
}
