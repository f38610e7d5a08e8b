package oracle

import (
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/Masterminds/semver/v3"
	valuesutil "helm.sh/helm/v4/pkg/chart/common/util"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	"sigs.k8s.io/yaml"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/upgrade"
	"github.com/chartvet/chartvet/internal/chart"
)

func diff(oldDir, newDir string) (analyzer.Report, error) {
	a, err := analyzer.New(analyzer.Options{})
	if err != nil {
		return analyzer.Report{}, err
	}
	before, err := load(oldDir)
	if err != nil {
		return analyzer.Report{}, err
	}
	after, err := load(newDir)
	if err != nil {
		return analyzer.Report{}, err
	}
	return a.Diff(before, after)
}

// leastSame is the percentage of objects that must be proved equal to themselves.
const leastSame = 95

func TestConformanceOfDiffWithItself(t *testing.T) {
	seen, objects := tally{}, 0
	for _, dir := range corpus(t) {
		r, err := diff(dir, dir)
		if err != nil {
			if seen["charts that are not compared"]++; strings.Contains(err.Error(), "internal error") {
				t.Error(err)
			}
			t.Logf("SKIP %v", err)
			continue
		}
		seen["charts"]++
		if len(r.Findings)+len(r.Defaults) > 0 {
			t.Errorf("MISS %s: %d findings, %d changed defaults", dir, len(r.Findings), len(r.Defaults))
		}
		for _, c := range r.Changes {
			objects++
			if seen["objects: "+string(c.Status)]++; c.Status != analyzer.Same && c.Status != analyzer.Unknown {
				t.Errorf("MISS %s: %s %s is %s", dir, c.Kind, c.Name, c.Status)
			}
		}
	}
	seen.require(t, tally{"objects: same": max(1, objects*leastSame/100)})
}

// TestConformanceOfUpgrades compares each of some commits with its parent.
func TestConformanceOfUpgrades(t *testing.T) {
	steps, wanted := history(t)
	seen := tally{}
	for _, s := range steps {
		if seen["pairs"] == wanted {
			break
		}
		dir := t.TempDir()
		before, after, skip := s.unpack(dir)
		if skip == "" {
			skip = checkUpgrade(t, s.String(), before, after, seen)
		}
		if skip != "" {
			seen["skipped: "+skip]++
		}
		check(t, os.RemoveAll(dir))
	}
	seen.require(t, tally{"pairs": wanted})
}

func checkUpgrade(t *testing.T, title, oldDir, newDir string, seen tally) (skip string) {
	before, after := openVersion(oldDir), openVersion(newDir)
	if before == nil || after == nil {
		return "a library, or Helm would download a schema"
	}
	r, err := diff(oldDir, newDir)
	if err != nil {
		if strings.Contains(err.Error(), "internal error") {
			t.Errorf("%s: %v", title, err)
		}
		return "not compared"
	}
	seen["pairs"]++
	t.Logf("%d: %s", seen["pairs"], title)
	for _, f := range r.Findings {
		if miss := confirm(f, before, after); miss == "" {
			seen["confirmed: "+f.Rule]++
		} else {
			seen["missed: "+f.Rule]++
			t.Errorf("MISS %s: %s: %s\n%s\n%s", title, f.Rule, f.Message, f.Witness.Command, miss)
		}
	}
	for _, c := range r.Changes {
		seen["objects: "+string(c.Status)]++
	}
	for _, changes := range flips(before.chart.Values, after.chart.Values) {
		in := on(kube.NewestMinor)
		in.Changes = changes
		old, current := before.release(in), after.release(in)
		if old == nil || current == nil {
			continue
		}
		seen["renderings compared"]++
		for _, id := range differing(old, current) {
			miss := overlooked(r.Changes, id, old[id], current[id], []string{oldDir, newDir})
			// What chance gives differs between two renderings of one version too.
			if miss != "" && reflect.DeepEqual(old[id], before.release(in)[id]) && reflect.DeepEqual(current[id], after.release(in)[id]) {
				t.Errorf("MISS %s: with %v, %v %s", title, changes, id, miss)
				return ""
			}
		}
	}
	return ""
}

// flips returns no change, and one for each switch that either chart has.
func flips(defaults ...map[string]any) []map[string]any {
	all := []map[string]any{nil}
	var visit func(path []string, v any)
	visit = func(path []string, v any) {
		switch v := v.(type) {
		case bool:
			if flip := chart.Nest(path, !v); !slices.ContainsFunc(all, func(other map[string]any) bool { return reflect.DeepEqual(other, flip) }) {
				all = append(all, flip)
			}
		case map[string]any:
			for _, key := range slices.Sorted(maps.Keys(v)) {
				visit(append(slices.Clip(path), key), v[key])
			}
		}
	}
	for _, values := range defaults {
		visit(nil, values)
	}
	return all
}

// A helmVersion is one version of a chart, as Helm has loaded it.
type helmVersion struct {
	dir   string
	chart *helmchart.Chart
}

func openVersion(dir string) *helmVersion {
	c, err := loadHelm(dir)
	if err != nil || c.Metadata.Type == "library" || downloadsSchema(c) {
		return nil
	}
	return &helmVersion{dir, c}
}

type objectID struct{ kind, namespace, name string }

// An emitted object knows its file in the chart.
type emitted struct {
	file   string
	fields map[string]any
}

// release returns what Helm emits, or nil if it stops.
func (v *helmVersion) release(in run.Input) map[objectID]emitted {
	c := v.chart
	if len(c.Dependencies()) > 0 {
		c = openVersion(v.dir).chart
	}
	out, err := render(c, in, nil)
	if err != nil || out.stop != nil {
		return nil
	}
	all := map[objectID]emitted{}
	for _, name := range slices.Sorted(maps.Keys(out.output)) {
		if strings.HasSuffix(name, "NOTES.txt") {
			continue
		}
		for _, document := range separator.Split(out.output[name], -1) {
			var fields map[string]any
			if yaml.Unmarshal([]byte(document), &fields) != nil {
				return nil
			}
			items, isList := fields["items"].([]any)
			if !isList {
				items = []any{fields}
			}
			for _, item := range items {
				if fields, _ := item.(map[string]any); fields != nil {
					id := objectID{textAt(item, "kind"), strings.TrimSuffix(textAt(item, "metadata", "namespace"), "default"), textAt(item, "metadata", "name")}
					all[id] = emitted{chart.InChart(name), fields}
				}
			}
		}
	}
	return all
}

func textAt(tree any, path ...string) string {
	if v, _ := chart.At(tree, path...); v != nil {
		return fmt.Sprint(v)
	}
	return ""
}

// refuses reports whether Chart.yaml or a schema turns an input down, which the engine leaves to its callers.
func (v *helmVersion) refuses(in run.Input) bool {
	if constraint, err := semver.NewConstraint(v.chart.Metadata.KubeVersion); err == nil && !constraint.Check(in.Kube.Semver()) {
		return true
	}
	c := openVersion(v.dir).chart
	values, err := valuesutil.CoalesceValues(c, in.Changes)
	return err != nil || valuesutil.ValidateAgainstSchema(c, values) != nil
}

func differing(before, after map[objectID]emitted) (ids []objectID) {
	for _, id := range slices.Concat(slices.Collect(maps.Keys(before)), slices.Collect(maps.Keys(after))) {
		if !reflect.DeepEqual(before[id].fields, after[id].fields) && !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// overlooked says how a report vouches for an object that differs. It is empty if it does not.
func overlooked(changes []analyzer.Change, id objectID, before, after emitted, dirs []string) string {
	about := slices.DeleteFunc(slices.Clone(changes), func(c analyzer.Change) bool {
		inFile := c.Location.File == dirs[0]+"/"+before.file || c.Location.File == dirs[1]+"/"+after.file || c.Location.File == dirs[1]+"/"+before.file
		return (c.Kind != id.kind || !inFile && c.Name != id.name) && (c.Kind != "" || !inFile)
	})
	isOther := func(c analyzer.Change) bool { return c.Kind != "" && c.Name != id.name }
	if slices.ContainsFunc(about, func(c analyzer.Change) bool { return c.Name == id.name }) {
		about = slices.DeleteFunc(about, isOther)
	}
	switch {
	case !slices.ContainsFunc(about, func(c analyzer.Change) bool { return c.Status != analyzer.Same }):
		return "differs, but is called the same"
	case slices.ContainsFunc(about, func(c analyzer.Change) bool {
		return c.Status == analyzer.Added || c.Status == analyzer.Removed || len(c.Fields)+len(c.Uncompared) > 0
	}):
		return ""
	case !reflect.DeepEqual(withoutLabels(before.fields), withoutLabels(after.fields)):
		return "differs in more than labels and annotations, but is said not to"
	}
	return ""
}

func withoutLabels(tree any) any {
	switch tree := tree.(type) {
	case map[string]any:
		kept := map[string]any{}
		for key, v := range tree {
			if key != "labels" && key != "annotations" {
				kept[key] = withoutLabels(v)
			}
		}
		return kept
	case []any:
		var kept []any
		for _, v := range tree {
			kept = append(kept, withoutLabels(v))
		}
		return kept
	}
	return tree
}

// confirm returns what Helm shows for the witness of a finding, if that is not the finding.
func confirm(f analyzer.Finding, before, after *helmVersion) (miss string) {
	w := f.Witness
	in := run.Input{Kube: kube.VersionOf(semver.MustParse(w.KubeVersion)), Helm: kube.NewestHelm, Changes: w.Values, APIVersions: w.APIVersions, Upgrade: w.Upgrade}
	old, current := before.release(in), after.release(in)
	if old == nil || before.refuses(in) {
		return "the old version does not work"
	}
	if current == nil || after.refuses(in) {
		if f.Rule == "narrowed-support" {
			return ""
		}
		return "the new version does not work"
	}
	if f.Rule == "dropped-value" {
		return confirmDropped(f, in, before, after)
	}
	for _, id := range differing(old, current) {
		was, is := old[id].fields, current[id].fields
		switch {
		case f.API == nil || id.kind != f.API.Kind:
		case f.Rule == "removed-resource" && is == nil && strings.Contains(f.Message, id.name),
			f.Rule == "immutable-field" && was != nil && is != nil && upgrade.Refused(was, is) != nil && strings.Contains(f.Message, id.name),
			f.Rule == "narrowed-support" && is["apiVersion"] == f.API.APIVersion && !slices.Contains(kube.Discovery(in.Kube.Release()), f.API.APIVersion+"/"+id.kind):
			return ""
		}
	}
	return "Helm does not show it"
}

func confirmDropped(f analyzer.Finding, with run.Input, before, after *helmVersion) (miss string) {
	key, _, _ := strings.Cut(strings.TrimPrefix(f.Message, "the new version no longer reads "), ";")
	without := with
	without.Changes = chart.Without(with.Changes, pathIn(with.Changes, key))
	heeds := func(v *helmVersion) bool {
		first, again, other := v.text(with), v.text(with), v.text(without)
		return len(first) != len(other) || slices.ContainsFunc(slices.Collect(maps.Keys(first)), func(file string) bool {
			return linesDiffer(first[file], again[file], other[file])
		})
	}
	switch {
	case !heeds(before):
		return "the old version ignores it too"
	case heeds(after):
		return "the new version heeds it"
	}
	return ""
}

func (v *helmVersion) text(in run.Input) map[string]string {
	out, _ := render(openVersion(v.dir).chart, in, nil) // without output, it differs from any that has some
	return out.output
}

// linesDiffer compares a text with another, but for the lines that vary when it is rendered again.
func linesDiffer(text, again, other string) bool {
	a, b, c := strings.Split(text, "\n"), strings.Split(again, "\n"), strings.Split(other, "\n")
	if len(a) != len(b) || len(a) != len(c) {
		return len(a) == len(b)
	}
	for i := range a {
		if a[i] == b[i] && a[i] != c[i] {
			return true
		}
	}
	return false
}

// pathIn splits a dotted name by the keys of some values, which may have dots of their own.
func pathIn(values any, name string) []string {
	table, _ := values.(map[string]any)
	for key, v := range table {
		if rest, ok := strings.CutPrefix(name, key+"."); ok {
			return append([]string{key}, pathIn(v, rest)...)
		}
	}
	return []string{name}
}
