package lsp

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/config"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/checkout"
	"github.com/chartvet/chartvet/parser"
)

// A loader keeps what was read from disk between runs, so that an edit to a template parses only that template.
type loader struct {
	disk     int // the state that the rest belongs to; 0 for none
	config   *config.Config
	analyzer *analyzer.Analyzer
	input    *parser.Input // nil if there is nothing to analyse
	buffers  map[string]*document
	sources  []string
	options  analyzer.Options
	charts   map[string]*parser.Input // those of a configuration, by path
}

// update brings the input to the state of a run.
func (l *loader) update(u *unit, r *run) error {
	if l.disk != r.disk {
		if err := l.reset(u, r.settings); err != nil {
			return err
		}
		l.disk = r.disk
	}
	if l.input == nil {
		return nil
	}
	texts, newSources := map[string]string{}, l.buffers == nil
	for name, d := range r.buffers {
		texts[name] = d.text
		if base := path.Base(name); base == chart.ManifestName || base == "requirements.yaml" {
			newSources = newSources || d != l.buffers[name]
		}
	}
	if slices.ContainsFunc(l.options.Values.Files, func(name string) bool { return r.buffers[name] != l.buffers[name] }) {
		options, err := withBuffers(l.options, texts)
		if err != nil {
			return err
		}
		a, err := analyzer.New(options)
		if err != nil {
			return err
		}
		l.analyzer = a
	}
	input, err := l.input.With(texts)
	if err != nil {
		return err
	}
	if newSources && !u.plain {
		release, err := input.WholeRelease(nil)
		if err != nil {
			return err
		}
		release.Root.Walk(func(c *chart.Chart, _ []string) {
			if dir := folderOf(c.Manifest.Path); !within(dir, u.root) {
				l.sources = append(l.sources, dir)
			}
		})
	}
	l.input, l.buffers = input, r.buffers
	return nil
}

// reset reads the configuration as 'check' does, and lays the editor's settings over it.
func (l *loader) reset(u *unit, chosen settings) (err error) {
	*l = loader{}
	if l.config, err = new(config.Finder).For(u.root); err != nil || l.config.Excludes(u.root) {
		return err
	}
	options, err := chosen.optionsOf(u.root, l.config)
	if err != nil {
		return err
	}
	for i, name := range options.Values.Files {
		options.Values.Files[i] = absolute(name) // like the chart, so that a witness's command works anywhere
	}
	l.options, l.sources = options, append(l.sources, options.Values.Files...)
	if l.analyzer, err = analyzer.New(options); err != nil {
		return err
	}
	if !u.plain {
		l.input = &parser.Input{Target: parser.Target{Path: u.root}} // With loads it, even if only the buffers are valid
	} else if targets, _ := parser.Find([]string{u.root}); len(targets) == 1 {
		targets[0].Path = u.root
		l.input, _ = parser.Load(targets[0], nil) // a file that is no template is no fault
	}
	return nil
}

// absolute undoes the way in which the configuration names files.
func absolute(name string) string {
	if !filepath.IsAbs(name) {
		name = filepath.Join(checkout.Resolve("."), name)
	}
	return filepath.ToSlash(name)
}
