package parser

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	valuesutil "helm.sh/helm/v4/pkg/chart/common/util"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/chartvet/chartvet/internal/chart"
)

// A Releaser merges many sets of values into one chart. Helm copies all defaults several times for each, so it does
// that once for each setting of the dependencies' switches. It is not safe for concurrent use.
type Releaser struct {
	in    *Input
	bases map[string]base
}

// A base is the chart with only those switches set.
type base struct {
	processed *helmchart.Chart
	release   *chart.Release
}

// Releaser returns a new one for the chart.
func (in *Input) Releaser() *Releaser { return &Releaser{in, map[string]base{}} }

// Release merges values into the chart as Helm does, and drops the subcharts that they switch off.
// Releases share parts, so none may be changed.
func (r *Releaser) Release(values map[string]any) (*chart.Release, error) {
	switches := r.switchesIn(values)
	key := fmt.Sprintf("%#v", switches)
	b, known := r.bases[key]
	if !known {
		var err error
		if b.processed, b.release, err = r.in.release(switches, true); err != nil {
			return nil, err
		}
		r.bases[key] = b
	}
	// Helm merges each top-level key on its own, but for globals and the keys of subcharts.
	part, merged := *b.processed, maps.Clone(b.release.Values)
	part.Values = maps.Clone(part.Values)
	for name := range b.processed.Values {
		if _, given := values[name]; !given && name != "global" && !hasSubchart(&part, name) {
			delete(part.Values, name)
		}
	}
	changed, err := valuesutil.CoalesceValues(&part, values)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.in.Path, err)
	}
	for name := range values {
		delete(merged, name)
	}
	maps.Copy(merged, changed)
	return &chart.Release{Root: b.release.Root, Values: merged}, nil
}

// switchesIn returns the part of some values that may decide which subcharts are on.
func (r *Releaser) switchesIn(values map[string]any) map[string]any {
	paths := []string{"tags"}
	for _, d := range r.in.root.Metadata.Dependencies {
		paths = append(paths, strings.Split(strings.TrimSpace(d.Condition), ",")...)
		if slices.ContainsFunc(r.in.root.Dependencies(), func(sub *helmchart.Chart) bool { return sub.Name() == d.Name && hasSwitches(sub) }) {
			paths = append(paths, "global", cmp.Or(d.Alias, d.Name))
		}
	}
	for _, sub := range r.in.root.Dependencies() { // one that is not declared
		if hasSwitches(sub) {
			paths = append(paths, "global", sub.Name())
		}
	}
	switches := map[string]any{}
	for _, path := range paths {
		if copyPath(switches, values, strings.Split(path, ".")); strings.Contains(path, ".global.") {
			copyPath(switches, values, []string{"global"})
		}
	}
	return switches
}

func hasSwitches(c *helmchart.Chart) bool {
	return slices.ContainsFunc(c.Metadata.Dependencies, func(d *helmchart.Dependency) bool { return d.Condition != "" }) ||
		slices.ContainsFunc(c.Dependencies(), hasSwitches)
}

// copyPath copies what lies at a path, or the value that is no map and ends the path early.
func copyPath(to, from map[string]any, path []string) {
	v, given := from[path[0]]
	inner, isMap := v.(map[string]any)
	if given && (!isMap || len(path) == 1) {
		to[path[0]] = v
	} else if given {
		earlier, _ := to[path[0]].(map[string]any)
		copied := map[string]any{}
		maps.Copy(copied, earlier)
		if copyPath(copied, inner, path[1:]); len(copied) > 0 {
			to[path[0]] = copied
		}
	}
}
