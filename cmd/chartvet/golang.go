package main

import (
	"github.com/spf13/cobra"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/gotrace"
	"github.com/chartvet/chartvet/parser"
)

type goFlags struct {
	checkFlags
	tags string
}

func newGoCommand() *cobra.Command {
	var f goFlags
	cmd := &cobra.Command{
		Use:   "go [PACKAGES]",
		Short: "Check the templates of a Go program against its functions and the types of its data",
		Long: `Check the templates of a Go program against its functions and the types of its data.

PACKAGES are patterns as for 'go build'. The default is "./...". The go command must
be installed, and the modules that the packages need must have been downloaded.

The same check runs as: go vet -vettool="$(command -v chartvet)" ./...

The exit status is 0 if nothing that is reported is at or above --fail-on, 1 if
something is, and 2 for bad usage or a package that does not compile.`,
		RunE: f.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.tags, "tags", "", "build `tags`, with commas")
	f.lend(cmd, "format", "output", "fail-on", "min-severity", "rule", "stats", "config", "no-config", "baseline", "write-baseline")
	flags.Lookup("config").Usage = "use this `file` (default: the nearest .chartvet.yaml at or above the working directory)"
	flags.Lookup("stats").Usage = "show what was not traced or left undecided, and why (text format)"
	return cmd
}

func (f *goFlags) run(cmd *cobra.Command, patterns []string) error {
	if err := f.validate(cmd, nil); err != nil {
		return err
	}
	if len(patterns) == 0 {
		patterns = []string{"./..."}
	}
	// The packages are one input, since a template may be parsed in one and executed in another.
	const here = "."
	configFor, err := f.configSource()
	if err != nil {
		return err
	}
	p, err := f.prepare(cmd, selection{targets: []parser.Target{{Path: here}}}, configFor, []string{here})
	if err != nil {
		return err
	}
	var results []result
	for _, j := range p.jobs { // none, if the configuration excludes everything
		var packages []gotrace.Package
		if packages, p.found.errs = gotrace.Load(cmd.Context(), patterns, f.tags); packages == nil {
			break
		}
		r := result{job: j}
		program, err := gotrace.Trace(packages)
		if r.err = err; err == nil {
			r.report, r.err = j.analyzer.AnalyzeGo(here, program)
		}
		r.report.Findings = j.config.Apply(r.report.Findings)
		results = append(results, r)
	}
	return f.conclude(cmd, p, results, nil, nil)
}
