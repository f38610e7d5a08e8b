package releases

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/config"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/checkout"
)

// enclosingChart returns the absolute path of the nearest chart at or above a path, or "".
func enclosingChart(name string) (folder, inChart string) {
	if !filepath.IsAbs(name) {
		name = filepath.Join(checkout.Resolve("."), name)
	}
	for dir := filepath.Clean(name); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if chart.IsFolder(dir) {
			return dir, checkout.Relative(dir, name)
		}
	}
	return "", ""
}

var (
	// Helm or another tool gives these a meaning of their own.
	chartsOwn   = regexp.MustCompile(`^(templates/|crds/|charts/|\.|artifacthub|(Chart|values|requirements|questions)\.ya?ml$|values\.schema\.)`)
	valuesLike  = regexp.MustCompile(`(?i)values.*\.(ya?ml|json)$|^((ci|envs?|environments)/.*|[^/]*)\.ya?ml$`)
	yamlEndings = []string{".yaml", ".yml"}
)

func isValuesFile(inChart string) bool {
	return valuesLike.MatchString(inChart) && !chartsOwn.MatchString(inChart)
}

func isYAML(name string) bool { return slices.Contains(yamlEndings, path.Ext(name)) }

func (f *Finder) valuesFile(chart, file string) (*Release, error) {
	c, err := f.ConfigFor(chart)
	if err != nil {
		return nil, err
	}
	r := f.ofChart(c, config.Environment{Chart: chart, Values: []string{file}})
	r.Title, r.File = file, file
	return r, nil
}

// environments returns those whose chart, or one of whose values files, lies at or below a path.
func (f *Finder) environments(name string, charts []string) (found []*Release, err error) {
	var seen []*config.Config
	for _, place := range append([]string{name}, charts...) {
		c, err := f.ConfigFor(place)
		if err != nil {
			return nil, err
		}
		if slices.Contains(seen, c) {
			continue
		}
		seen = append(seen, c)
		for _, e := range c.Environments() {
			if slices.ContainsFunc(append([]string{e.Chart}, e.Values...), func(file string) bool { return Within(file, name) && !c.Excludes(file) }) {
				found = append(found, f.ofChart(c, e))
			}
		}
	}
	return found, nil
}

// ofChart lays an environment over what the configuration says about its chart.
func (f *Finder) ofChart(c *config.Config, e config.Environment) *Release {
	chart := f.name(e.Chart)
	o := c.Options(chart)
	o.KubeVersion, o.HelmVersion = cmp.Or(e.KubeVersion, o.KubeVersion), cmp.Or(e.HelmVersion, o.HelmVersion)
	o.Exact, o.ReleaseName, o.Namespace = true, e.ReleaseName, e.Namespace
	o.APIVersions = append(o.APIVersions, e.APIVersions...)
	var files []string
	for _, file := range slices.Concat(o.Values.Files, e.Values) {
		file = f.name(file)
		files = append(slices.DeleteFunc(files, func(earlier string) bool { return earlier == file }), file)
	}
	o.Values.Files = files
	return &Release{Title: "environment " + e.Name, Environment: e.Name, File: chart, Files: slices.Clone(files), Chart: chart, Config: c, Options: o}
}
