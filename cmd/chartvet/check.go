package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/releases"
	"github.com/chartvet/chartvet/report"
)

type checkFlags struct {
	analyzer.Options
	format   string
	outputs  []string
	failOn   string
	config   string
	noConfig bool
	charts   []string
	baseline baselineFlags
	since    string
	filter   filterFlags
	fix      fixFlags
	stats    bool
}

func newCheckCommand() *cobra.Command { return new(checkFlags).command() }

func (f *checkFlags) command() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Report faults in charts and Go templates",
		Long: `Report faults in charts and Go templates.

A PATH is a chart's folder, a packaged chart, a folder with charts below it, a file
inside a chart, a plain Go template ("-" is standard input), or a folder of those.
The default is ".".

A PATH may also be a configuration: a values file inside a chart, or a file or folder
with Flux HelmReleases or Argo CD Applications. Each is checked as with --exact -f.

Values that flags give are held fixed, and all others stay free.

The exit status is 0 if nothing that is reported is at or above --fail-on, 1 if
something is, and 2 for bad usage or an input that could not be analysed.`,
		Args: cobra.ArbitraryArgs,
		RunE: f.check,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.format, "format", "text", "`format` of the report on standard output: "+formatChoice)
	flags.StringArrayVar(&f.outputs, "output", nil, "write one more report, given as `FORMAT=FILE` (repeatable)")
	flags.StringVar(&f.failOn, "fail-on", "error", "lowest `severity` that gives exit status 1: error, warning, note or never")
	f.filter.addTo(cmd)
	flags.StringVar(&f.since, "since", "", "report only the findings that this git `commit` did not have")
	flags.BoolVar(&f.stats, "stats", false, "show what was left undecided, and why (text format)")
	flags.StringVar(&f.KubeVersion, "kube-version", "", "Kubernetes `versions`: a minor (1.30), an exact version, or a range (\">=1.25 <1.32\")")
	flags.StringVar(&f.HelmVersion, "helm-version", "", "Helm `versions`: one, a range, or terraform-2.4 (default: the newest Helm 3 and Helm 4)")
	addInputFlags(cmd, &f.Options)
	flags.StringArrayVar(&f.CRDs, "crds", nil, "check custom resources against the definitions in this file or folder at `path` too (repeatable)")
	flags.BoolVar(&f.Exact, "exact", false, "hold all other values at their defaults")
	flags.StringArrayVar(&f.charts, "charts", nil, "`folder` with the charts that releases take from a repository (repeatable)")
	flags.StringVar(&f.config, "config", "", "use this `file` for every chart (default: the nearest .chartvet.yaml at or above each)")
	flags.BoolVar(&f.noConfig, "no-config", false, "read no configuration file")
	flags.StringVar(&f.baseline.read, "baseline", "", "report only the findings that this `file` does not list")
	flags.StringVar(&f.baseline.write, "write-baseline", "", "accept today's findings, and list them in this `file`")
	f.fix.addTo(cmd)
	return cmd
}

// lend gives another command some of check's flags.
func (f *checkFlags) lend(to *cobra.Command, names ...string) {
	ofCheck := f.command().Flags()
	for _, name := range names {
		to.Flags().AddFlag(ofCheck.Lookup(name))
	}
}

func (f *checkFlags) validate(cmd *cobra.Command, paths []string) error {
	switch {
	case f.failOn != "never" && !slices.Contains(severities, f.failOn):
		return fmt.Errorf("--fail-on: %q is not error, warning, note or never", f.failOn)
	case cmd.Flags().Changed("since") && (f.fix.write || f.fix.diff):
		return errors.New("--since cannot limit --fix or --diff; name the files to fix, or give --rule")
	}
	return cmp.Or(f.filter.validate(), f.fix.validate(cmd, paths))
}

func (f *checkFlags) check(cmd *cobra.Command, paths []string) error {
	if err := f.validate(cmd, paths); err != nil {
		return err
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	configFor, err := f.configSource()
	if err != nil {
		return err
	}
	found, err := find(paths, &releases.Finder{ConfigFor: configFor, Charts: f.charts})
	if err != nil {
		return err
	}
	p, err := f.prepare(cmd, found, configFor, paths)
	if err != nil {
		return err
	}
	var before *past
	if cmd.Flags().Changed("since") && f.baseline.write == "" {
		if before, err = openPast(f.since, p.jobs, f.charts); err != nil {
			return err
		}
	}
	fixErr := f.fix.run(cmd, f.filter.narrow(p.jobs))
	results := analyzeEach(p.jobs, cmd.InOrStdin(), cmd.ErrOrStderr())
	return f.conclude(cmd, p, results, before, fixErr)
}

// conclude writes the reports, and returns what decides the exit status.
func (f *checkFlags) conclude(cmd *cobra.Command, p plan, results []result, before *past, fixErr error) (err error) {
	r, failures := merge(results)
	r.Skipped = p.found.skipped
	remarkOnSkipped(cmd, r.Skipped)
	view, from := report.View{Report: r, Failed: len(p.found.errs) + len(failures)}, originsOf(results)
	errs := slices.Concat(p.found.errs, []error{fixErr}, distinct(failures))
	if complete := errors.Join(errs...) == nil; f.baseline.write == "" {
		view.Findings = unaccepted(cmd, p.baselines, r.Findings, from, complete && r.Skipped == nil)
	} else {
		view.Findings, err = p.baselines[0].accept(cmd, r.Findings, complete)
	}
	if before != nil {
		// It gets all findings too, or an old one that a baseline hides would pass for a copy's original.
		view.Findings = common(view.Findings, before.fresh(cmd, results, r.Findings))
		before.Close() // not deferred, as a closed pipe ends the process
	}
	view.Findings, view.Hidden = f.filter.split(view.Findings)
	if err := errors.Join(append(errs, err, writeReports(cmd, p.outputs, view, f.stats))...); err != nil {
		return err
	}
	if slices.ContainsFunc(view.Findings, from.fails) {
		return errFindings
	}
	return nil
}

// common returns the findings that two parts of one report both have.
func common(a, b []analyzer.Finding) []analyzer.Finding {
	inB := map[string]bool{}
	for _, f := range b {
		inB[f.Fingerprint] = true
	}
	return slices.DeleteFunc(a, func(f analyzer.Finding) bool { return !inB[f.Fingerprint] })
}
