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

// Verified returns those of a finding's fixes that remove it and bring no new finding, and last the one that suppresses it.
// before is the analyzer's own report for the input, with nothing filtered out. Each fix costs one analysis.
func Verified(ctx context.Context, a *analyzer.Analyzer, input *parser.Input, before analyzer.Report, f analyzer.Finding) (fixes []analyzer.Fix) {
	files, err := filesOf(input)
	if err != nil {
		return nil
	}
	d := &draft{a, input, files, before}
	for _, fix := range slices.Concat(f.Fixes, suppression(f, files)) {
		if d.try(ctx, f, fix) != nil {
			fixes = append(fixes, fix)
		}
	}
	return fixes
}

// A draft is one state of an input, with its report.
type draft struct {
	analyzer *analyzer.Analyzer
	input    *parser.Input
	files    map[string]file
	report   analyzer.Report
}

// try returns the draft after a fix, or nil unless that has lost the finding and gained none.
func (d *draft) try(ctx context.Context, f analyzer.Finding, fix analyzer.Fix) *draft {
	patches, ok := patchesOf(fix, d.files)
	if !ok || ctx.Err() != nil {
		return nil
	}
	texts := map[string]string{}
	for path, p := range patches {
		texts[path] = p.apply(d.files[path].Text)
	}
	next, err := d.with(ctx, texts)
	if err != nil || next.degraded() > d.degraded() || !d.accountsFor(next, f, patches) {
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
func (d *draft) accountsFor(next *draft, gone analyzer.Finding, patches map[string]patch) bool {
	left := slices.DeleteFunc(slices.Clone(d.report.Findings), func(f analyzer.Finding) bool {
		return f.Rule == gone.Rule && f.Location == gone.Location && f.Message == gone.Message
	})
	for _, now := range next.report.Findings {
		i := slices.IndexFunc(left, func(old analyzer.Finding) bool {
			path := old.Location.File
			if old.Rule != now.Rule || path != now.Location.File || apiOf(old) != apiOf(now) || !old.Severity.AtLeast(now.Severity) {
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
		left = slices.Delete(left, i, i+1)
	}
	return true
}

func apiOf(f analyzer.Finding) analyzer.API {
	if f.API == nil {
		return analyzer.API{}
	}
	return *f.API
}
