package lsp

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/config"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/releases"
	"github.com/chartvet/chartvet/internal/given"
	"github.com/chartvet/chartvet/internal/terminal"
	"github.com/chartvet/chartvet/parser"
)

// addConfiguration gives a buffer that may be a configuration a unit of its own. Within a chart, the chart stays its owner.
func (w *workspace) addConfiguration(name string) {
	if !releases.MayBeConfiguration(name) {
		return
	}
	if w.units[name] == nil {
		w.units[name] = newUnit(name, true)
		w.units[name].configuration = true
	}
	if w.owners[name] == nil {
		w.owners[name] = w.units[name]
	}
}

// checkConfiguration checks the releases that a file is a part of. They are found anew, since an edit may name other files.
func (s *snapshot) checkConfiguration(ctx context.Context, l *loader, r *run) (map[string][]diagnostic, error) {
	if l.disk != r.disk {
		*l = loader{disk: r.disk, charts: map[string]*parser.Input{}}
	}
	finder := &releases.Finder{ConfigFor: new(config.Finder).For, Absolute: true, Buffers: textsOf(r.buffers)}
	found, err := finder.Find(s.root)
	if err != nil {
		return nil, err
	}
	found = r.settings.narrow(found)
	var reports []analyzer.Report
	var skipped []diagnostic
	for _, release := range found {
		l.sources = append(l.sources, release.Files...)
		if release.Skipped != "" {
			skipped = append(skipped, s.skipNote(release))
			continue
		}
		report, failure := l.check(ctx, release, finder.Buffers)
		reports, err = append(reports, report), errors.Join(err, failure)
	}
	s.loaded = l.chartsOf(found, s.root)
	l.sources = slices.Compact(slices.Sorted(slices.Values(l.sources)))
	s.findings = analyzer.Merge(reports...).Findings
	for i, f := range s.findings {
		s.findings[i] = s.shownInConfiguration(f, found)
	}
	all := s.diagnostics()
	if all[s.root] = append(all[s.root], skipped...); err != nil {
		for name, failures := range s.failure(err, true) {
			all[name] = union(all[name], failures)
		}
	}
	return all, nil
}

// chartsOf returns the charts whose keys a file sets, or nil if none could be read.
func (l *loader) chartsOf(found []*releases.Release, file string) (all loadedCharts) {
	someRead := false
	for _, release := range found {
		input, line := l.charts[release.Chart], 0
		if release.File == file {
			line = release.Line
		}
		all, someRead = append(all, newLoadedChart(input, line)), someRead || input != nil
	}
	if !someRead {
		return nil
	}
	return all
}

func (l *loader) check(ctx context.Context, release *releases.Release, buffers map[string]string) (report analyzer.Report, err error) {
	options, err := withBuffers(release.Options, buffers)
	if err != nil {
		return report, err
	}
	a, err := release.Analyzer(options)
	if err != nil {
		return report, err
	}
	if l.sources = append(l.sources, release.Chart); l.charts[release.Chart] == nil {
		if l.charts[release.Chart], err = parser.Load(parser.Target{Path: release.Chart}, nil); err != nil {
			return report, err
		}
	}
	// Values files are left out: they are no part of what Helm renders, and would make it load the chart again.
	edits := maps.Clone(buffers)
	maps.DeleteFunc(edits, func(name, _ string) bool { return !within(name, release.Chart) || releases.MayBeConfiguration(name) })
	input, err := l.charts[release.Chart].With(edits)
	if err != nil {
		return report, err
	}
	analysis, err := a.Inspect(ctx, input, analyzer.Preview{})
	if err != nil {
		return report, err
	}
	report = release.Narrow(analysis.Report)
	report.Findings = release.Config.Apply(report.Findings)
	return report, nil
}

// shownInConfiguration moves a finding that stands in the chart to the release's line, where whoever edits the values sees it.
func (s *snapshot) shownInConfiguration(f analyzer.Finding, found []*releases.Release) analyzer.Finding {
	line := 1
	for _, release := range slices.Backward(found) {
		if slices.Contains(release.Files, f.Location.File) {
			return f
		}
		if release.File == s.root && slices.Contains(f.Configurations, release.Title) {
			line = max(1, release.Line)
		}
	}
	f.Related = append([]analyzer.Related{{Message: "in the chart", Location: f.Location}}, f.Related...)
	f.Location = wholeLine(s.root, line)
	return f
}

func (s *snapshot) skipNote(release *releases.Release) diagnostic {
	message, line := "skipped "+release.Title+": "+release.Skipped, 1
	if release.Pull != "" {
		message += "; get it with: " + release.Pull
	}
	if release.File == s.root {
		line = release.Line
	}
	return diagnostic{Range: s.document(s.root).rangeOf(wholeLine(s.root, line)), Severity: severityInformation, Source: sourceName, Message: terminal.Safe(message)}
}

func textsOf(buffers map[string]*document) map[string]string {
	texts := map[string]string{}
	for name, d := range buffers {
		texts[name] = d.text
	}
	return texts
}

// withBuffers reads the values files of options, with unsaved texts in their place.
func withBuffers(options analyzer.Options, buffers map[string]string) (analyzer.Options, error) {
	layers := slices.Clone(options.Values.Beneath)
	for _, name := range options.Values.Files {
		read := given.ReadFile
		if text, isOpen := buffers[name]; isOpen {
			read = func(name string) (*given.Layer, error) { return given.File(name, []byte(text)) }
		}
		layer, err := read(name)
		if err != nil {
			return options, err
		}
		layers = append(layers, layer)
	}
	options.Values.Beneath, options.Values.Files = layers, nil
	return options, nil
}
