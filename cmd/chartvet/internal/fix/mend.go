package fix

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/config"
	"github.com/chartvet/chartvet/internal/checkout"
	"github.com/chartvet/chartvet/parser"
)

// A Job is one input with the settings that apply to it.
type Job struct {
	Target   parser.Target
	Config   *config.Config
	Analyzer *analyzer.Analyzer
}

// An outcome is one input before and after its fixes.
type outcome struct {
	before, after map[string]file
	titles        map[string][]string // of the fixes, by file
}

// mend fixes one finding at a time, since each fix moves the others, until none is left that passes.
func (j Job) mend(ctx context.Context, changes map[string]Change) (*outcome, error) {
	d, err := j.open(ctx, changes)
	if err != nil {
		return nil, err
	}
	out := &outcome{before: d.files, titles: map[string][]string{}}
	// A fix that has failed waits for the next round, in which others may have cleared its way.
	for start := (*draft)(nil); start != d; {
		start = d
		failed := map[string]bool{}
		for next := d; next != nil; next = j.step(ctx, d, failed, out.titles) {
			d = next
		}
	}
	out.after = d.files
	return out, nil
}

// open analyses the input as earlier changes have left it.
func (j Job) open(ctx context.Context, changes map[string]Change) (*draft, error) {
	whole := j.Target
	whole.Only = nil // a new finding counts in any file
	input, err := parser.Load(whole, nil)
	if err != nil {
		return nil, err
	}
	files, err := filesOf(input)
	if err != nil {
		return nil, err
	}
	texts := map[string]string{}
	for path := range files {
		if c, changed := changes[path]; changed {
			texts[path] = c.new
		}
	}
	return (&draft{analyzer: j.Analyzer, input: input, files: files}).with(ctx, texts)
}

// step applies the first fix that passes, and notes its title. It returns nil if there is none.
func (j Job) step(ctx context.Context, d *draft, failed map[string]bool, titles map[string][]string) *draft {
	for _, f := range d.report.Findings {
		if f.Fixes == nil || failed[f.Fingerprint] || j.Config.Apply([]analyzer.Finding{f}) == nil {
			continue
		}
		for _, fix := range f.Fixes {
			if slices.ContainsFunc(fix.Edits, func(e analyzer.Edit) bool { return !j.mayEdit(e.Location.File) }) {
				continue
			}
			if next := d.try(ctx, f, fix); next != nil {
				path := fix.Edits[0].Location.File
				titles[path] = append(titles[path], fix.Title+" ["+f.Rule+"]")
				return next
			}
		}
		failed[f.Fingerprint] = true
	}
	return nil
}

// mayEdit keeps to what the user named. A file elsewhere, or behind a link, may serve charts that were not analysed.
func (j Job) mayEdit(path string) bool {
	inside, ok := below(j.Target.Path, path)
	named := j.Target.Only == nil || slices.ContainsFunc(j.Target.Only, func(only string) bool {
		_, ok := below(only, path)
		return ok
	})
	return ok && named && !j.Config.Excludes(path) && checkout.Resolve(path) == filepath.Join(checkout.Resolve(j.Target.Path), inside)
}

func below(dir, path string) (inside string, ok bool) {
	inside, err := filepath.Rel(dir, path)
	return inside, err == nil && filepath.IsLocal(inside)
}
