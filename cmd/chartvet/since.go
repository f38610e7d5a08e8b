package main

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/baseline"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/config"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/history"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/releases"
	"github.com/chartvet/chartvet/internal/checkout"
	"github.com/chartvet/chartvet/parser"
)

// A past is the inputs as the commit of --since had them.
type past struct {
	*history.Ref
	name   string
	inputs []pastInput // one for each job
	// finder reads the copies of Flux and Argo CD objects.
	finder *releases.Finder
}

type pastInput struct {
	commit *history.Commit
	then   job // without an analyzer if the input is new
}

// openPast does all that needs git before any analysis, so that a wrong ref fails at once.
func openPast(ref string, jobs []job, charts []string) (*past, error) {
	opened, err := history.Open(ref)
	if err != nil {
		return nil, fmt.Errorf("--since: %w", err)
	}
	p := &past{Ref: opened, name: ref, finder: pastFinder(jobs, charts)}
	for _, j := range jobs {
		if err := p.add(j); err != nil {
			p.Close()
			return nil, fmt.Errorf("--since: %s: %w", j.id(), err)
		}
	}
	return p, nil
}

func (p *past) add(j job) error {
	if j.target.Path == parser.Stdin {
		return errors.New("standard input is in no commit")
	}
	if j.release != nil && j.release.Line > 0 {
		return p.addDeclared(j)
	}
	commit, err := p.Commit(j.target.Path)
	if err != nil {
		return err
	}
	then := job{target: j.target, config: &config.Config{}} // patterns match today's names, so today's configuration applies later
	then.target.Only = nil
	if then.target.Path, err = commit.Copy(j.target.Path); err == nil && then.target.Path != "" {
		then.analyzer, err = analyzerAt(commit, j)
	}
	p.inputs = append(p.inputs, pastInput{commit, then})
	return err
}

// analyzerAt gives a job's values files the content that they had, so that a fault which an edit of one brings is new.
func analyzerAt(commit *history.Commit, j job) (*analyzer.Analyzer, error) {
	options := j.options
	options.Values.Files = slices.Clone(options.Values.Files)
	for i, file := range options.Values.Files {
		if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			return j.analyzer, nil //nolint:nilerr // a pipe cannot be read again
		}
		copied, err := commit.Copy(file)
		if err != nil {
			return nil, err
		}
		if copied != "" {
			options.Values.Files[i] = copied
		} else if j.release != nil && slices.Contains(j.release.Files, file) {
			return nil, nil // the configuration is new
		}
	}
	if slices.Equal(options.Values.Files, j.options.Values.Files) {
		return j.analyzer, nil
	}
	a, _ := analyzer.New(options) // values that did not parse gave no findings, as with a new input
	return a, nil
}

// fresh returns the findings of the merged report that the commit did not have.
func (p *past) fresh(cmd *cobra.Command, now []result, findings []analyzer.Finding) []analyzer.Finding {
	var jobs []job
	var indexes []int
	for i, in := range p.inputs {
		if in.then.analyzer != nil && len(now[i].report.Findings) > 0 {
			jobs, indexes = append(jobs, in.then), append(indexes, i)
		}
	}
	var reports []analyzer.Report
	copies := map[string]string{}
	for k, then := range analyzeEach(jobs, nil, cmd.ErrOrStderr()) {
		in, j := p.inputs[indexes[k]], now[indexes[k]].job
		if then.err != nil { // no failure, or the change that mends a broken chart could not pass
			cause := strings.ReplaceAll(then.err.Error(), then.target.Path, j.target.Path)
			remark(cmd, "all findings of %s count as new, since it cannot be analysed as of %s: %s", j.target.Path, p.name, cause)
		}
		// A values file that the commit lacks was read from the work tree, so what stands in it is new.
		then.report.Findings = slices.DeleteFunc(then.report.Findings, func(f analyzer.Finding) bool { return slices.Contains(j.options.Values.Files, f.Location.File) })
		for i, f := range then.report.Findings {
			today := in.today(f.Location.File, j)
			then.report.Findings[i].Location.File, copies[today] = today, f.Location.File
		}
		reports = append(reports, analyzer.Report{Findings: j.config.Apply(then.report.Findings)})
	}
	fresh := baseline.Since(analyzer.Merge(reports...).Findings, findings, copies, func(file string) string {
		for _, r := range now {
			if strings.HasPrefix(file, r.target.Path+"/") {
				return r.target.Path
			}
		}
		return ""
	})
	if old := len(findings) - len(fresh); old > 0 {
		remark(cmd, "--since hides %s that %s already had", countFindings(old), p.name)
	}
	return fresh
}

// today names a copied file as the report of the work tree would.
func (in pastInput) today(copied string, j job) string {
	if inside, ok := strings.CutPrefix(copied+"/", in.then.target.Path+"/"); ok {
		return path.Join(j.target.Path, inside)
	}
	return checkout.Relative(checkout.Resolve("."), in.commit.Today(copied))
}
