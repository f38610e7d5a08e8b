package main

import (
	"fmt"
	"io"
	"runtime"
	"runtime/debug"

	"golang.org/x/sync/errgroup"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/config"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/releases"
	"github.com/chartvet/chartvet/parser"
)

// A job is one input with the settings that apply to it.
type job struct {
	target   parser.Target
	config   *config.Config
	analyzer *analyzer.Analyzer
	options  analyzer.Options // those of the analyzer
	failOn   string
	baseline string // a file, or ""

	// These are set if the input is a configuration of the target.
	release *releases.Release
	load    func() (*parser.Input, error) // shared by the releases of one chart
	err     error                         // a fault in its files, in place of an analyzer

	old *oldChart // set if the job is about an upgrade to the target
}

// id tells the job from all others.
func (j job) id() string {
	if j.release != nil {
		return j.release.ID()
	}
	return j.target.Path
}

// paths returns the files and folders of which the job gives all findings.
func (j job) paths() []string {
	switch {
	case j.release != nil:
		return j.release.Files
	case j.target.Only != nil:
		return j.target.Only
	}
	return []string{j.target.Path}
}

// A result is what came of a job.
type result struct {
	job
	report analyzer.Report
	err    error
}

// analyzeEach keeps the order of the jobs, so that nothing depends on which ends first.
func analyzeEach(jobs []job, stdin io.Reader, stderr io.Writer) []result {
	results := make([]result, len(jobs))
	progress := newProgress(stderr, len(jobs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, j := range jobs {
		group.Go(func() error {
			r, err := j.run(stdin)
			results[i] = result{j, r, err}
			progress.advance()
			return nil
		})
	}
	_ = group.Wait() // the results have the errors
	return results
}

// merge reports on every input that could be analysed, and returns one error for each of the rest.
func merge(results []result) (_ analyzer.Report, errs []error) {
	var reports []analyzer.Report
	for _, r := range results {
		if reports = append(reports, r.report); r.err != nil {
			errs = append(errs, r.err)
		}
	}
	return analyzer.Merge(reports...), errs
}

// distinct says once what several releases have met in one file.
func distinct(errs []error) (kept []error) {
	seen := map[string]bool{}
	for _, err := range errs {
		if !seen[err.Error()] {
			seen[err.Error()], kept = true, append(kept, err)
		}
	}
	return kept
}

func (j job) run(stdin io.Reader) (r analyzer.Report, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			r, err = analyzer.Report{}, fmt.Errorf("%s: internal error in chartvet: %v\n%s", j.target.Path, fault, debug.Stack())
		}
	}()
	if j.err != nil {
		return r, j.err
	}
	if j.load == nil {
		j.load = func() (*parser.Input, error) { return parser.Load(j.target, stdin) }
	}
	input, err := j.load()
	if err != nil {
		return r, err
	}
	if j.old != nil {
		r, err = j.old.compare(j.analyzer, input)
	} else if r, err = j.analyzer.Analyze(input); j.release != nil {
		r = j.release.Narrow(r)
	}
	r.Findings = j.config.Apply(r.Findings)
	return r, err
}
