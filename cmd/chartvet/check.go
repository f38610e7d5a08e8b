package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/parser"
)

type checkFlags struct {
	analyzer.Options
	format   string
	outputs  []string
	failOn   string
	config   string
	noConfig bool
	baseline baselineFlags
	fix      fixFlags
	stats    bool
}

func newCheckCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Report faults in charts and Go templates",
		Long: `Report faults in charts and Go templates.

A PATH is a chart's folder, a packaged chart, a folder with charts below it, a file
inside a chart, or a plain Go template ("-" is standard input). The default is ".".

Values that flags give are held fixed, and all others stay free.

The exit status is 0 if nothing is at or above --fail-on, 1 if something is, and 2
for bad usage or an input that could not be analysed.`,
		Args: cobra.ArbitraryArgs,
		RunE: f.check,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.format, "format", "text", "`format` of the report on standard output: "+formatChoice)
	flags.StringArrayVar(&f.outputs, "output", nil, "write one more report, given as `FORMAT=FILE` (repeatable)")
	flags.StringVar(&f.failOn, "fail-on", "error", "lowest `severity` that gives exit status 1: error, warning, note or never")
	flags.BoolVar(&f.stats, "stats", false, "show what was left undecided, and why (text format)")
	flags.StringVar(&f.KubeVersion, "kube-version", "", "Kubernetes `versions`: a minor (1.30), an exact version, or a range (\">=1.25 <1.32\")")
	flags.StringVar(&f.HelmVersion, "helm-version", "", "Helm `versions`: one, a range, or terraform-2.4 (default: the newest Helm 3 and Helm 4)")
	addInputFlags(cmd, &f.Options)
	flags.BoolVar(&f.Exact, "exact", false, "hold all other values at their defaults")
	flags.StringVar(&f.config, "config", "", "use this `file` for every chart (default: the nearest .chartvet.yaml at or above each)")
	flags.BoolVar(&f.noConfig, "no-config", false, "read no configuration file")
	flags.StringVar(&f.baseline.read, "baseline", "", "report only the findings that this `file` does not list")
	flags.StringVar(&f.baseline.write, "write-baseline", "", "accept today's findings, and list them in this `file`")
	f.fix.addTo(cmd)
	return cmd
}

func (f *checkFlags) check(cmd *cobra.Command, paths []string) error {
	outputs, err := parseOutputs(f.format, f.outputs, append([]string{f.config, f.baseline.read, f.baseline.write}, f.Values.Files...))
	if err != nil {
		return err
	}
	if !slices.Contains([]string{"error", "warning", "note", "never"}, f.failOn) {
		return fmt.Errorf("--fail-on: %q is not error, warning, note or never", f.failOn)
	}
	if err := f.fix.validate(cmd, paths); err != nil {
		return err
	}
	if f.fix.diff {
		outputs = outputs[1:] // the first is standard output
	}
	if len(paths) == 0 {
		paths = []string{"."}
	}
	known, err := f.baseline.open()
	if err != nil {
		return err
	}
	targets, errs := parser.Find(paths)
	jobs, err := f.plan(cmd, targets)
	if err != nil {
		return err
	}
	errs = append(errs, f.fix.run(cmd, jobs))
	r, err := analyzeAll(jobs, cmd.InOrStdin(), cmd.ErrOrStderr())
	if errs = append(errs, err); known != nil {
		r.Findings, err = f.baseline.apply(cmd, known, r.Findings, paths, errors.Join(errs...) == nil)
		errs = append(errs, err)
	}
	if err := errors.Join(append(errs, writeReports(cmd, outputs, r, f.stats))...); err != nil {
		return err
	}
	if f.failOn != "never" && slices.ContainsFunc(r.Findings, func(x analyzer.Finding) bool { return x.Severity.AtLeast(analyzer.Severity(f.failOn)) }) {
		return errFindings
	}
	return nil
}
