package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/config"
	"github.com/chartvet/chartvet/parser"
)

// A plan is what a command will analyse, and where its findings go.
type plan struct {
	found     selection
	jobs      []job
	outputs   []output
	baselines []*openBaseline
}

// prepare makes the plan for what was found at some paths.
func (f *checkFlags) prepare(cmd *cobra.Command, found selection, configFor func(path string) (*config.Config, error), paths []string) (p plan, err error) {
	p.found = found
	if p.jobs, err = f.planJobs(cmd, found, configFor); err != nil {
		return p, err
	}
	if p.outputs, err = f.planOutputs(p.jobs); err != nil {
		return p, err
	}
	p.baselines, err = f.baseline.open(p.jobs, paths)
	return p, err
}

// planJobs reads all configuration before any analysis, so that a mistake in it gives no report that looks clean.
func (f *checkFlags) planJobs(cmd *cobra.Command, found selection, configFor func(path string) (*config.Config, error)) (jobs []job, err error) {
	analyzers := map[string]*analyzer.Analyzer{} // charts with the same options share one reading of the values files
	for _, target := range found.targets {
		c, err := configFor(target.Path)
		if err != nil {
			return nil, err
		}
		if c.Excludes(target.Path) {
			continue
		}
		j := f.newJob(cmd, target, c, c.Options(target.Path))
		key := fmt.Sprintf("%#v", j.options)
		if analyzers[key] == nil {
			if analyzers[key], err = analyzer.New(j.options); err != nil {
				return nil, err
			}
		}
		j.analyzer = analyzers[key]
		jobs = append(jobs, j)
	}
	if jobs = append(jobs, f.planReleases(cmd, found.releases)...); jobs == nil {
		if _, err = analyzer.New(f.Options); err == nil && len(found.targets)+len(found.releases) > 0 {
			remark(cmd, "the configuration excludes every input")
		}
	}
	return jobs, err
}

// newJob returns one that is yet to get its analyzer.
func (f *checkFlags) newJob(cmd *cobra.Command, target parser.Target, c *config.Config, configured analyzer.Options) job {
	j := job{target: target, config: c, options: f.over(configured, cmd.Flags().Changed), failOn: f.failOn, baseline: cmp.Or(f.baseline.read, f.baseline.write)}
	if !cmd.Flags().Changed("fail-on") {
		j.failOn = cmp.Or(c.FailOn(), j.failOn)
	}
	if !cmd.Flags().Changed("baseline") {
		j.baseline = cmp.Or(j.baseline, c.Baseline())
	}
	return j
}

func (f *checkFlags) configSource() (func(path string) (*config.Config, error), error) {
	c, err := &config.Config{}, error(nil)
	switch {
	case f.config != "" && f.noConfig:
		err = errors.New("give --config or --no-config, not both")
	case f.config != "":
		c, err = config.Load(f.config)
	case !f.noConfig:
		return new(config.Finder).For, nil
	}
	return func(string) (*config.Config, error) { return c, nil }, err
}

// over lays the flags over configured options.
func (f *checkFlags) over(configured analyzer.Options, given func(flag string) bool) analyzer.Options {
	o := f.Options
	if !given("kube-version") {
		o.KubeVersion = configured.KubeVersion
	}
	if !given("helm-version") {
		o.HelmVersion = configured.HelmVersion
	}
	if !given("exact") {
		o.Exact = configured.Exact
	}
	o.ReleaseName, o.Namespace = cmp.Or(o.ReleaseName, configured.ReleaseName), cmp.Or(o.Namespace, configured.Namespace)
	o.Values.Beneath = configured.Values.Beneath
	o.Values.Files = slices.Concat(configured.Values.Files, o.Values.Files)
	o.APIVersions = slices.Concat(configured.APIVersions, o.APIVersions)
	o.CRDs, o.CustomAPIs = slices.Concat(o.CRDs, configured.CRDs), configured.CustomAPIs
	o.Functions = configured.Functions
	return o
}

// planOutputs needs the jobs, since no report may overwrite a baseline that a configuration names.
func (f *checkFlags) planOutputs(jobs []job) ([]output, error) {
	taken := append([]string{f.config, f.baseline.read, f.baseline.write}, f.Values.Files...)
	for _, j := range jobs {
		taken = append(taken, j.config.Baseline())
	}
	outputs, err := parseOutputs(f.format, f.outputs, slices.Compact(taken))
	if err == nil && f.fix.diff {
		outputs = outputs[1:] // the first is standard output
	}
	return outputs, err
}
