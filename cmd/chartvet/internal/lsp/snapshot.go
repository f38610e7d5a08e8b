package lsp

import (
	"context"
	"maps"
	"os"
	"strings"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/parser"
)

// A snapshot is the outcome of a run. Its unit's work lock guards it, since it learns more as it is asked.
type snapshot struct {
	client    *client
	root      string
	uri       func(name string) string
	documents map[string]*document

	analyzer   *analyzer.Analyzer
	input      *parser.Input
	analysis   *analyzer.Analysis // nil for a configuration
	findings   []analyzer.Finding // as configured
	loaded     loadedCharts
	conditions map[string][]analyzer.Condition // by file
	fixes      map[string][]analyzer.Fix       // by fingerprint
}

func newSnapshot(w *workspace, root string, buffers map[string]*document) *snapshot {
	return &snapshot{
		client: w.client, root: root, uri: w.uri, documents: maps.Clone(buffers),
		conditions: map[string][]analyzer.Condition{}, fixes: map[string][]analyzer.Fix{},
	}
}

// analyze calls early with the diagnostics of the edited file, if it has those well before the rest.
func (s *snapshot) analyze(ctx context.Context, l *loader, edited string, early func([]diagnostic)) (err error) {
	s.analyzer, s.input = l.analyzer, l.input
	preview := analyzer.Preview{File: edited, Show: func(findings []analyzer.Finding) {
		s.findings = l.config.Apply(findings)
		early(s.diagnostics()[edited])
	}}
	if s.analysis, err = s.analyzer.Inspect(ctx, s.input, preview); err != nil {
		return err
	}
	s.findings = l.config.Apply(s.analysis.Report.Findings)
	return nil
}

// document returns nil for a file that an editor cannot open, such as one in an archive.
func (s *snapshot) document(name string) *document {
	d, known := s.documents[name]
	if !known {
		if data, err := os.ReadFile(name); err == nil {
			// An editor hides the mark when it opens the file.
			d = newDocument(name, s.uri(name), nil, strings.TrimPrefix(string(data), byteOrderMark))
		}
		s.documents[name] = d
	}
	return d
}

func (s *snapshot) conditionsIn(d *document) []analyzer.Condition {
	name := d.file.Path
	if _, known := s.conditions[name]; !known && s.analysis != nil {
		s.conditions[name] = s.analysis.Conditions(name)
	}
	return s.conditions[name]
}

// inChart returns a file's name for messages.
func (s *snapshot) inChart(name string) string { return strings.TrimPrefix(name, s.root+"/") }
