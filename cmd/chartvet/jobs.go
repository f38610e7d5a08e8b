package main

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"runtime/debug"

	"golang.org/x/sync/errgroup"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/config"
	"github.com/chartvet/chartvet/parser"
)

// A job is one input with the settings that apply to it.
type job struct {
	target   parser.Target
	config   *config.Config
	analyzer *analyzer.Analyzer
}

// analyzeAll reports on every input that it can, and joins the errors of the rest. Neither depends on which ends first.
func analyzeAll(jobs []job, stdin io.Reader, stderr io.Writer) (analyzer.Report, error) {
	reports, errs := make([]analyzer.Report, len(jobs)), make([]error, len(jobs))
	progress := newProgress(stderr, len(jobs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, j := range jobs {
		group.Go(func() error {
			reports[i], errs[i] = j.run(stdin)
			progress.advance()
			return nil
		})
	}
	_ = group.Wait() // errs has them all
	return analyzer.Merge(reports...), errors.Join(errs...)
}

func (j job) run(stdin io.Reader) (r analyzer.Report, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			r, err = analyzer.Report{}, fmt.Errorf("%s: internal error in chartvet: %v\n%s", j.target.Path, fault, debug.Stack())
		}
	}()
	input, err := parser.Load(j.target, stdin)
	if err != nil {
		return r, err
	}
	r, err = j.analyzer.Analyze(input)
	r.Findings = j.config.Apply(r.Findings)
	return r, err
}
