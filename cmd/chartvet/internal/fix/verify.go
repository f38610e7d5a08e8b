// Package fix checks the fixes that rules propose by analysing their results, and applies those that pass.
package fix

import (
	"context"
	"maps"
	"slices"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/source"
	"github.com/chartvet/chartvet/parser"
)

// An Inspector analyses inputs, as analyzer.Analyzer does.
type Inspector interface {
	Inspect(context.Context, *parser.Input, analyzer.Preview) (*analyzer.Analysis, error)
}

// Verified returns those of a finding's fixes that remove it and bring no new finding, and last the one that suppresses it.
// before is the analyzer's own report for the input, with nothing filtered out. Each fix costs one analysis.
func Verified(ctx context.Context, a Inspector, input *parser.Input, before analyzer.Report, f analyzer.Finding) (fixes []analyzer.Fix) {
	files, err := filesOf(input)
	if err != nil {
		return nil
	}
	d := &draft{a, input, files, before}
	for _, fix := range slices.Concat(f.Fixes, suppression(f, files)) {
		if d.try(ctx, proposal{f, fix}) != nil {
			fixes = append(fixes, fix)
		}
	}
	return fixes
}

// A draft is one state of an input, with its report.
type draft struct {
	analyzer Inspector
	input    *parser.Input
	files    map[string]file
	report   analyzer.Report
}

// A proposal is one fix for a finding.
type proposal struct {
	finding analyzer.Finding
	analyzer.Fix
}

// A findingID tells a finding from the others of one text, in any report.
type findingID struct {
	rule, message string
	at            analyzer.Location
}

func idOf(f analyzer.Finding) findingID { return findingID{f.Rule, f.Message, f.Location} }

// try returns the draft after some fixes, or nil unless that has lost all their findings and gained none. It costs one analysis.
func (d *draft) try(ctx context.Context, batch ...proposal) *draft {
	var edits []analyzer.Edit
	gone := map[findingID]bool{}
	for _, p := range batch {
		edits, gone[idOf(p.finding)] = append(edits, p.Edits...), true
	}
	patches, ok := patchesOf(edits, d.files)
	if !ok || ctx.Err() != nil {
		return nil
	}
	texts := map[string]string{}
	for path, p := range patches {
		texts[path] = p.apply(d.files[path].Text)
	}
	next, err := d.with(ctx, texts)
	if err != nil || next.degraded() > d.degraded() || !d.accountsFor(next, gone, patches) {
		return nil
	}
	return next
}

// with analyses the input as it would be if some of its files had other texts.
func (d *draft) with(ctx context.Context, texts map[string]string) (*draft, error) {
	input, err := d.input.With(texts)
	if err != nil {
		return nil, err
	}
	analysis, err := d.analyzer.Inspect(ctx, input, analyzer.Preview{})
	if err != nil {
		return nil, err
	}
	files := maps.Clone(d.files)
	for path, text := range texts {
		edited := files[path]
		edited.File = &source.File{Path: path, Text: text}
		files[path] = edited
	}
	return &draft{d.analyzer, input, files, analysis.Report}, nil
}

// degraded counts the files in which a finding may be missing without being mended.
func (d *draft) degraded() (n int) {
	for _, c := range d.report.Charts {
		n += len(c.Degraded)
	}
	return n
}

// accountsFor reports whether each finding of next is one of d's other than gone, and no graver.
// Fingerprints and messages will not do for this, as they quote the text that has changed.
func (d *draft) accountsFor(next *draft, gone map[findingID]bool, patches map[string]patch) bool {
	left := map[string][]analyzer.Finding{}
	for _, f := range d.report.Findings {
		if !gone[idOf(f)] {
			left[f.Location.File] = append(left[f.Location.File], f)
		}
	}
	for _, now := range next.report.Findings {
		path := now.Location.File
		i := slices.IndexFunc(left[path], func(old analyzer.Finding) bool {
			if old.Rule != now.Rule || apiOf(old) != apiOf(now) || !old.Severity.AtLeast(now.Severity) {
				return false
			}
			if patches[path] == nil {
				return old.Location == now.Location
			}
			first, last := patches[path].follow(startOf(d.files[path].File, old.Location))
			start := startOf(next.files[path].File, now.Location)
			return first <= start && start <= last
		})
		if i < 0 {
			return false
		}
		left[path] = slices.Delete(left[path], i, i+1)
	}
	return true
}

func apiOf(f analyzer.Finding) analyzer.API {
	if f.API == nil {
		return analyzer.API{}
	}
	return *f.API
}
