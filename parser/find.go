// Package parser finds charts and plain Go templates and loads them for the analyzer.
// Charts are read by Helm's own loader, so that both agree on what a chart holds.
package parser

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/checkout"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// A Target is one thing to analyse.
type Target struct {
	// Path is a chart's folder or archive, or a plain template, relative to the working directory.
	Path string
	// Only lists the files and folders of a chart whose findings are wanted. Empty means all.
	Only []string

	plain   bool
	foundIn string // the folder that was searched, if any
}

// IsChart reports whether the target is all of a chart.
func (t Target) IsChart() bool { return !t.plain && t.Only == nil }

// Find resolves paths to targets, each once. It returns one error for each path that leads to none.
func Find(paths []string) (targets []Target, errs []error) {
	index := map[string]int{}
	for _, path := range paths {
		found, err := find(path)
		if err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", path, bounded.Cause(err)))
		}
		for _, t := range found {
			switch i, seen := index[t.Path]; {
			case !seen:
				index[t.Path] = len(targets)
				targets = append(targets, t)
			case t.Only == nil || targets[i].Only == nil:
				targets[i].Only = nil
			default:
				targets[i].Only = append(targets[i].Only, t.Only...)
			}
		}
	}
	return targets, errs
}

func find(path string) ([]Target, error) {
	if path == Stdin {
		return []Target{{Path: Stdin, plain: true}}, nil
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	switch {
	case info.IsDir():
		if targets, err := chartsBelow(path); err != nil || targets != nil {
			return targets, err
		}
	case !info.Mode().IsRegular():
		return nil, errors.New("not a regular file or a folder")
	case strings.HasSuffix(path, ".tgz"), strings.HasSuffix(path, ".tar.gz"):
		return []Target{{Path: relative(path)}}, nil
	}
	if dir, inChart, ok := enclosingChart(path); ok {
		// Findings name a file by way of its chart: ../templates/a.yaml, not a.yaml.
		dir = relative(dir)
		return []Target{{Path: dir, Only: []string{filepath.ToSlash(filepath.Join(dir, inChart))}}}, nil
	}
	if info.IsDir() {
		return templatesBelow(path)
	}
	return []Target{{Path: relative(path), plain: true}}, nil
}

// chartsBelow leaves out subcharts, which are analysed through their parents.
func chartsBelow(root string) (targets []Target, err error) {
	// The separator makes the walk follow a root that is a symbolic link.
	root += string(filepath.Separator)
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || !entry.IsDir():
			return err
		case entry.Name() == ".git":
			return fs.SkipDir
		case chart.IsFolder(path):
			targets = append(targets, Target{Path: relative(path), foundIn: filepath.Clean(root)})
			return fs.SkipDir
		}
		return nil
	})
	return targets, err
}

func enclosingChart(path string) (dir, inChart string, ok bool) {
	dir, err := filepath.Abs(path)
	for err == nil && dir != filepath.Dir(dir) {
		inChart = filepath.Join(filepath.Base(dir), inChart)
		if dir = filepath.Dir(dir); chart.IsFolder(dir) {
			return dir, inChart, true
		}
	}
	return "", "", false
}

// relative returns the path as reports show it.
func relative(path string) string {
	if filepath.IsAbs(path) {
		if here, err := os.Getwd(); err == nil {
			if short, err := filepath.Rel(here, path); err == nil {
				// The system reads ".." from the real working directory, which differs if a link leads to it.
				if resolved := checkout.Resolve(path); checkout.Resolve(short) != resolved {
					short = checkout.Relative(checkout.Resolve("."), resolved)
				}
				path = short
			}
		}
	}
	return filepath.ToSlash(filepath.Clean(path))
}
