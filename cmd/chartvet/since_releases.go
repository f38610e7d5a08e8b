package main

import (
	"path"
	"slices"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/config"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/releases"
	"github.com/chartvet/chartvet/parser"
)

// pastFinder takes pulled charts from today's folders, since a commit seldom has them.
func pastFinder(jobs []job, charts []string) *releases.Finder {
	for _, j := range jobs {
		charts = slices.Concat(charts, j.config.Charts())
	}
	none := &config.Config{}
	return &releases.Finder{Absolute: true, Charts: slices.Compact(charts), ConfigFor: func(string) (*config.Config, error) { return none, nil }}
}

// addDeclared reads a Flux or Argo CD release anew from the commit, in which it may have had other files and another chart.
func (p *past) addDeclared(j job) error {
	commit, err := p.Commit(j.release.File)
	if err != nil {
		return err
	}
	p.inputs = append(p.inputs, pastInput{commit: commit})
	file, err := commit.Copy(j.release.File)
	if err != nil || file == "" || j.err != nil {
		return err
	}
	if err := commit.CopyEach(func(name string) bool { return slices.Contains([]string{".yaml", ".yml", ".json"}, path.Ext(name)) }); err != nil {
		return err
	}
	found, err := p.finder.Find(file)
	i := slices.IndexFunc(found, func(r *releases.Release) bool { return r.Title == j.release.Title })
	if err != nil || i < 0 || found[i].Err != nil || found[i].Skipped != "" {
		return err
	}
	old := found[i]
	then := job{target: parser.Target{Path: old.Chart}, config: &config.Config{}, options: j.options}
	if releases.Within(old.Chart, commit.Folder()) {
		if _, err := commit.Copy(commit.Today(old.Chart)); err != nil {
			return nil //nolint:nilerr // the chart is gone, so the release counts as new
		}
	}
	then.options.Values.Beneath, then.options.ReleaseName, then.options.Namespace = old.Options.Values.Beneath, old.Options.ReleaseName, old.Options.Namespace
	then.analyzer, _ = old.Analyzer(then.options) // values that Helm refused gave no findings
	p.inputs[len(p.inputs)-1].then = then
	return nil
}
