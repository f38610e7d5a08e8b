package main

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/spf13/cobra"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/baseline"
)

// baselineFlags name the file of accepted findings. At most one is set.
type baselineFlags struct{ read, write string }

// open returns nil if no baseline is asked for.
func (f baselineFlags) open() (*baseline.Baseline, error) {
	switch {
	case f.read != "" && f.write != "":
		return nil, errors.New("give --baseline or --write-baseline, not both")
	case f.read == "" && f.write == "":
		return nil, nil
	}
	b, err := baseline.Load(f.read + f.write)
	switch {
	case !errors.Is(err, fs.ErrNotExist):
		return b, err
	case f.write == "":
		return nil, fmt.Errorf("%w; --write-baseline makes a baseline", err)
	}
	return baseline.New(f.write), nil
}

// apply returns the findings that are left to report. complete says that every input below the paths was analysed.
func (f baselineFlags) apply(cmd *cobra.Command, b *baseline.Baseline, findings []analyzer.Finding, paths []string, complete bool) ([]analyzer.Finding, error) {
	if f.write == "" {
		fresh, mended := b.Filter(findings, paths)
		if hidden := len(findings) - len(fresh); hidden > 0 {
			remark(cmd, "%s hides %s", f.read, countFindings(hidden))
		}
		if mended > 0 && complete {
			remark(cmd, "%s lists %s that this run did not see; --write-baseline brings it up to date", f.read, countFindings(mended))
		}
		return fresh, nil
	}
	if !complete {
		return findings, fmt.Errorf("%s is not written, since some input could not be analysed; mend or exclude it", f.write)
	}
	b.Update(findings, paths)
	if err := b.Save(); err != nil {
		return findings, err
	}
	remark(cmd, "wrote %s to %s", countFindings(len(findings)), f.write)
	return []analyzer.Finding{}, nil
}

func countFindings(n int) string {
	if n == 1 {
		return "1 finding"
	}
	return fmt.Sprintf("%d findings", n)
}
