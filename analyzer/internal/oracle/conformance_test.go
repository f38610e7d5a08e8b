package oracle

import (
	"os"
	"testing"
	"text/template"
	"time"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/parser"
)

// leastShare is the percentage of charts on which the interpreter must agree with Helm.
const leastShare = 99

// corpus returns the charts below $CHARTS, or skips the test. The tests that use it run side by side.
func corpus(t *testing.T) (dirs []string) {
	t.Helper()
	root := os.Getenv("CHARTS")
	if root == "" {
		t.Skip("set CHARTS to the absolute path of a folder of charts")
	}
	t.Parallel()
	targets, errs := parser.Find([]string{root})
	for _, err := range errs {
		t.Fatal(err)
	}
	for _, target := range targets {
		dirs = append(dirs, target.Path)
	}
	return dirs
}

func TestConformanceOfOutput(t *testing.T) {
	charts, equal, skipped := tally{}, tally{}, tally{}
	for _, dir := range corpus(t) {
		group, diff, skip := conform(dir)
		if skip != "" {
			skipped["skipped: "+skip]++
			continue
		}
		if charts[group]++; diff == "" {
			equal[group]++
		} else {
			t.Logf("MISS %s\n%s", dir, diff)
		}
	}
	skipped.log(t)
	if charts[rendered] == 0 {
		t.Error("Helm renders none of the charts")
	}
	for _, group := range []string{rendered, stopped} {
		if charts[group] == 0 {
			continue
		}
		share := 100 * float64(equal[group]) / float64(charts[group])
		if t.Logf("%d of %d %s come out equal (%.1f%%)", equal[group], charts[group], group, share); share < leastShare {
			t.Errorf("that is under %d%%", leastShare)
		}
	}
}

const (
	rendered = "charts that Helm renders"
	stopped  = "charts on which Helm stops"
)

// conform compares the two on a chart's defaults, or says why it does not.
func conform(dir string) (group, diff, skip string) {
	in := on(kube.NewestMinor)
	c, err := loadHelm(dir)
	if err != nil {
		return "", "", "Helm does not load the chart"
	}
	incomplete := lacksDependency(c)
	// The second rendering shows which files vary. It takes place on another day, so that the clock counts too.
	later := template.FuncMap{"now": func() time.Time { return time.Now().AddDate(1, 1, 1).Add(time.Hour + time.Minute + time.Second) }}
	again, err := render(c, in, later)
	switch {
	case err != nil:
		return "", "", "Helm turns the values down"
	case c.Metadata.Type == "library":
		return "", "", "library"
	case again.stop != nil && incomplete:
		return "", "", "Helm stops, and a dependency is missing"
	case again.stop != nil && again.stop.class == syntax:
		return "", "", "a template does not parse"
	case again.stop != nil:
		group = stopped
	default:
		group = rendered
	}
	helm, ours, err := runBoth(dir, in)
	if err != nil {
		return group, err.Error(), ""
	}
	return group, difference(helm, ours, func(file string) bool { return helm.output[file] != again.output[file] }), ""
}
