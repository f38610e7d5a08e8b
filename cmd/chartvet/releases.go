package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/releases"
	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/parser"
)

// A selection is what the PATHs stand for.
type selection struct {
	targets  []parser.Target
	releases []*releases.Release
	skipped  []analyzer.Skip
	errs     []error // one for each PATH that leads to nothing
}

// find fails only for a mistake in a flag or in a .chartvet.yaml.
func find(paths []string, finder *releases.Finder) (s selection, err error) {
	for _, folder := range finder.Charts {
		if _, err := os.ReadDir(folder); err != nil {
			return s, fmt.Errorf("--charts: %s: %w", folder, bounded.Cause(err))
		}
	}
	var ofCharts []string
	seen := map[string]bool{}
	for _, path := range paths {
		targets, errs := parser.Find([]string{path})
		var charts []string
		for _, t := range targets {
			charts = append(charts, t.Path)
		}
		found, err := finder.Find(path, charts...)
		if err != nil {
			return s, err
		}
		// A file is a configuration or something else, but a folder may hold both.
		if info, err := os.Stat(path); found == nil || err == nil && info.IsDir() && errs == nil || strings.HasSuffix(path, ".tgz") {
			ofCharts = append(ofCharts, path)
		}
		for _, r := range found {
			if !seen[r.ID()] {
				seen[r.ID()] = true
				s.add(r)
			}
		}
	}
	s.targets, s.errs = parser.Find(ofCharts)
	// A chart that was pulled for releases is checked with their values only, unless a PATH lies in its folder.
	s.targets = slices.DeleteFunc(s.targets, func(t parser.Target) bool {
		c, _ := finder.ConfigFor(t.Path) // Find has read it
		return slices.ContainsFunc(slices.Concat(finder.Charts, c.Charts()), func(folder string) bool {
			return releases.Within(t.Path, folder) && !slices.ContainsFunc(paths, func(path string) bool { return releases.Within(path, folder) })
		})
	})
	return s, nil
}

func (s *selection) add(r *releases.Release) {
	if r.Skipped == "" {
		s.releases = append(s.releases, r)
	} else {
		s.skipped = append(s.skipped, analyzer.Skip{Configuration: r.Title, File: r.File, Line: r.Line, Reason: r.Skipped, Command: r.Pull})
	}
}

// planReleases leaves a fault in the files of one release to its job, so that the others are still checked.
func (f *checkFlags) planReleases(cmd *cobra.Command, all []*releases.Release) (jobs []job) {
	loads := map[string]func() (*parser.Input, error){}
	for _, r := range all {
		if r.Config.Excludes(r.File) && !slices.ContainsFunc(r.Files, func(file string) bool { return !r.Config.Excludes(file) }) {
			continue
		}
		j := f.newJob(cmd, parser.Target{Path: r.Chart}, r.Config, r.Options)
		if loads[r.Chart] == nil {
			loads[r.Chart] = sync.OnceValues(func() (*parser.Input, error) { return parser.Load(parser.Target{Path: r.Chart}, nil) })
		}
		j.release, j.load = r, loads[r.Chart]
		j.analyzer, j.err = r.Analyzer(j.options)
		jobs = append(jobs, j)
	}
	return jobs
}

func remarkOnSkipped(cmd *cobra.Command, skipped []analyzer.Skip) {
	for _, s := range skipped {
		advice := ""
		if s.Command != "" {
			advice = "; get it with: " + s.Command
		}
		remark(cmd, "%s:%d: skipped %s: %s%s", s.File, s.Line, s.Configuration, s.Reason, advice)
	}
}
