package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/history"
	"github.com/chartvet/chartvet/parser"
)

type diffFlags struct{ checkFlags }

func newDiffCommand() *cobra.Command {
	var f diffFlags
	cmd := &cobra.Command{
		Use:   "diff {OLD NEW | [CHART] --since COMMIT}",
		Short: "Say what an upgrade changes, and for whom it fails or loses data",
		Long: `Say what an upgrade changes, and for whom it fails or loses data.

OLD and NEW are two versions of a chart, each a folder or an archive. With --since,
OLD is CHART as a git commit had it. CHART may then be a folder with charts below
it, and the default is ".".

Values that flags give are held fixed on both sides, and all others stay free.

The exit status is 0 if no finding is at or above --fail-on, whatever else changes,
1 if one is, and 2 for bad usage or a chart that could not be analysed.`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	f.lend(cmd,
		"since", "format", "output", "fail-on", "min-severity", "rule", "kube-version", "helm-version", "values", "set", "set-string", "set-json",
		"api-versions", "release-name", "namespace", "exact", "config", "no-config", "baseline", "write-baseline",
	)
	flags.Lookup("since").Usage = "take the old chart from this git `commit`"
	flags.Lookup("config").Usage = "use this `file` (default: the nearest .chartvet.yaml at or above the new chart)"
	return cmd
}

func (f *diffFlags) run(cmd *cobra.Command, paths []string) error {
	if err := f.validate(cmd, nil); err != nil {
		return err
	}
	sinceCommit := cmd.Flags().Changed("since")
	if sinceCommit && len(paths) == 0 {
		paths = []string{"."}
	}
	old, found, err := findVersions(paths, sinceCommit)
	if err != nil {
		return err
	}
	configFor, err := f.configSource()
	if err != nil {
		return err
	}
	p, err := f.prepare(cmd, found, configFor, paths)
	if err != nil {
		return err
	}
	if f.baseline == (baselineFlags{}) {
		for _, b := range p.baselines {
			b.paths = nil // the configuration's file also lists the findings of check, which are not mended just because diff lacks them
		}
	}
	var results []result
	if sinceCommit {
		if results, err = compareSince(cmd, f.since, p.jobs); err != nil {
			return err
		}
	} else if len(p.jobs) > 0 { // none, if the configuration excludes it
		p.jobs[0].old = &oldChart{target: old, name: old.Path}
		results = analyzeEach(p.jobs, nil, cmd.ErrOrStderr())
	}
	return f.conclude(cmd, p, results, nil, nil)
}

// findVersions reads the arguments. There is no old chart among them if it comes from a commit.
func findVersions(paths []string, sinceCommit bool) (old parser.Target, found selection, err error) {
	switch {
	case sinceCommit && len(paths) > 1:
		return old, found, errors.New("--since takes the old chart from a commit, so name only the new one, or one folder with charts below it")
	case sinceCommit:
		found.targets, err = findCharts(paths[0])
		return old, found, err
	case len(paths) != 2:
		return old, found, errors.New("name two charts, OLD and NEW, or one and --since COMMIT; see 'chartvet diff --help'")
	}
	var both []parser.Target
	for _, path := range paths {
		charts, err := findCharts(path)
		if err != nil {
			return old, found, err
		}
		if len(charts) > 1 {
			return old, found, fmt.Errorf("%s holds %d charts; name one, such as %s", path, len(charts), charts[0].Path)
		}
		both = append(both, charts[0])
	}
	return both[0], selection{targets: both[1:]}, nil
}

func findCharts(path string) ([]parser.Target, error) {
	targets, errs := parser.Find([]string{path})
	switch {
	case errs != nil:
		return nil, errs[0]
	case len(targets) == 1 && targets[0].Only != nil:
		return nil, fmt.Errorf("%s is only a part of a chart; name the chart's folder, %s", path, targets[0].Path)
	case len(targets) == 0 || slices.ContainsFunc(targets, func(t parser.Target) bool { return !t.IsChart() }):
		return nil, fmt.Errorf("%s is not a chart: a folder with a Chart.yaml, or a .tgz", path)
	}
	return targets, nil
}

// compareSince does all that needs git before any analysis, so that a wrong ref fails at once.
func compareSince(cmd *cobra.Command, ref string, jobs []job) ([]result, error) {
	opened, err := history.Open(ref)
	if err != nil {
		return nil, fmt.Errorf("--since: %w", err)
	}
	defer opened.Close()
	for i, j := range jobs {
		old := &oldChart{name: ref}
		if old.commit, err = opened.Commit(j.target.Path); err == nil {
			old.target.Path, err = old.commit.Copy(j.target.Path)
		}
		if err != nil {
			return nil, fmt.Errorf("--since: %s: %w", j.target.Path, err)
		}
		jobs[i].old = old
	}
	return analyzeEach(jobs, nil, cmd.ErrOrStderr()), nil
}

// An oldChart is where an upgrade starts.
type oldChart struct {
	target parser.Target   // without a path if the commit lacks the chart
	name   string          // for the report: its path, or the commit as it was typed
	commit *history.Commit // set if the target is a copy
}

func (o *oldChart) compare(a *analyzer.Analyzer, after *parser.Input) (analyzer.Report, error) {
	switch {
	case o.target.Path == "":
		return o.omit(after, "new"), nil
	case o.commit != nil && after.IsLibrary(): // it may be one of many, and the charts that use it show what it changes
		return o.omit(after, "a library"), nil
	}
	var r analyzer.Report
	before, err := parser.Load(o.target, nil)
	if err == nil {
		r, err = a.Diff(before, after)
	}
	if o.commit != nil {
		return o.relocate(r, err, after.Path)
	}
	return r, err
}

func (o *oldChart) omit(after *parser.Input, why string) analyzer.Report {
	c := analyzer.Chart{Path: after.Path, Degraded: []string{}, Comparison: &analyzer.Comparison{Old: o.name, Omitted: why}}
	return analyzer.Report{Charts: []analyzer.Chart{c}, Changes: []analyzer.Change{}}
}
