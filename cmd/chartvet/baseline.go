package main

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/spf13/cobra"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/baseline"
	"github.com/chartvet/chartvet/internal/checkout"
)

// baselineFlags name the file of accepted findings. At most one is set.
type baselineFlags struct{ read, write string }

// An openBaseline is a file of accepted findings, with the inputs that use it.
type openBaseline struct {
	*baseline.Baseline
	file   string
	inputs map[string]bool // by the id of their jobs
	paths  []string        // what of them is checked
}

// open returns the baseline that a flag names, or else those of the jobs.
func (f baselineFlags) open(jobs []job, paths []string) (all []*openBaseline, err error) {
	if f.read != "" && f.write != "" {
		return nil, errors.New("give --baseline or --write-baseline, not both")
	}
	if file := f.read + f.write; file != "" {
		all = []*openBaseline{{file: file, inputs: map[string]bool{}}}
	}
	for _, j := range jobs {
		if j.baseline == "" {
			continue
		}
		i := slices.IndexFunc(all, func(b *openBaseline) bool { return checkout.Resolve(b.file) == checkout.Resolve(j.baseline) })
		if i < 0 {
			i, all = len(all), append(all, &openBaseline{file: j.baseline, inputs: map[string]bool{}})
		}
		all[i].inputs[j.id()], all[i].paths = true, append(all[i].paths, j.paths()...)
	}
	for _, b := range all {
		if len(b.inputs) == len(jobs) { // then it also answers for the charts that are gone
			b.paths = paths
		}
		if b.Baseline, err = f.load(b.file); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (f baselineFlags) load(file string) (*baseline.Baseline, error) {
	b, err := baseline.Load(file)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return b, err
	case f.write == "":
		return nil, fmt.Errorf("%w; --write-baseline makes a baseline", err)
	}
	return baseline.New(file), nil
}

// unaccepted returns the findings that some input gave without its baseline listing them.
// complete says that every input was analysed.
func unaccepted(cmd *cobra.Command, baselines []*openBaseline, findings []analyzer.Finding, from origins, complete bool) (fresh []analyzer.Finding) {
	accepted := map[string]int{} // by fingerprint: for how many of its origins
	for _, b := range baselines {
		var own []analyzer.Finding
		shares := map[string]int{}
		for _, f := range findings {
			for _, o := range from.of(f) {
				if b.inputs[o.id()] {
					shares[f.Fingerprint]++
				}
			}
			if shares[f.Fingerprint] > 0 {
				own = append(own, f)
			}
		}
		for _, f := range b.filter(cmd, own, complete) {
			delete(shares, f.Fingerprint)
		}
		for fingerprint, n := range shares {
			accepted[fingerprint] += n
		}
	}
	for _, f := range findings {
		if accepted[f.Fingerprint] < max(1, len(from.of(f))) {
			fresh = append(fresh, f)
		}
	}
	return fresh
}

func (b *openBaseline) filter(cmd *cobra.Command, findings []analyzer.Finding, complete bool) []analyzer.Finding {
	fresh, mended := b.Filter(findings, b.paths)
	if hidden := len(findings) - len(fresh); hidden > 0 {
		remark(cmd, "%s hides %s", b.file, countFindings(hidden))
	}
	if mended > 0 && complete {
		remark(cmd, "%s lists %s that this run did not see; --write-baseline brings it up to date", b.file, countFindings(mended))
	}
	return fresh
}

// accept writes the findings to the file, and returns those that are left to report.
func (b *openBaseline) accept(cmd *cobra.Command, findings []analyzer.Finding, complete bool) ([]analyzer.Finding, error) {
	if !complete {
		return findings, fmt.Errorf("%s is not written, since some input could not be analysed; mend or exclude it", b.file)
	}
	b.Update(findings, b.paths)
	if err := b.Save(); err != nil {
		return findings, err
	}
	remark(cmd, "wrote %s to %s", countFindings(len(findings)), b.file)
	return nil, nil
}

func countFindings(n int) string {
	if n == 1 {
		return "1 finding"
	}
	return fmt.Sprintf("%d findings", n)
}
