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
	Analyzer Inspector
}

// An outcome is one input before and after its fixes.
type outcome struct {
	before, after map[string]file
	titles        map[string][]string // of the fixes, by file
	// What the options have held back.
	unsafe   []findingID
	readOnly []string
}

// An attempt identifies a proposal while other fixes move it.
type attempt struct{ fingerprint, title string }

func (p proposal) attempt() attempt { return attempt{p.finding.Fingerprint, p.Title} }

// mend makes fixes, a batch at a time, until none is left that passes.
func (j Job) mend(ctx context.Context, changes map[string]Change, options Options) (*outcome, error) {
	d, err := j.open(ctx, changes)
	if err != nil {
		return nil, err
	}
	out := &outcome{before: d.files, titles: map[string][]string{}}
	// A fix that has failed waits for the next round, in which others may have cleared its way.
	for start := (*draft)(nil); start != d; {
		start = d
		d = j.round(ctx, d, options, out.titles)
	}
	out.after = d.files
	for _, p := range j.proposals(d) {
		if locked := options.lockedFiles(p); options.admits(p) {
			out.readOnly = append(out.readOnly, locked...)
		} else if locked == nil {
			out.unsafe = append(out.unsafe, idOf(p.finding))
		}
	}
	return out, nil
}

// round tries each fix once, and notes the titles of those that pass.
func (j Job) round(ctx context.Context, d *draft, options Options, titles map[string][]string) *draft {
	tried := map[attempt]bool{}
	for ctx.Err() == nil {
		open := slices.DeleteFunc(j.proposals(d), func(p proposal) bool {
			return tried[p.attempt()] || !options.admits(p) || options.lockedFiles(p) != nil
		})
		if len(open) == 0 {
			break
		}
		best := slices.CompactFunc(open, func(a, b proposal) bool { return idOf(a.finding) == idOf(b.finding) })
		next, passed, failed := d.sift(ctx, d.batchOf(best))
		for _, p := range passed {
			path := p.Edits[0].Location.File
			titles[path] = append(titles[path], p.Title+" ["+p.finding.Rule+"]")
		}
		for _, p := range failed {
			tried[p.attempt()] = true
		}
		d = next
	}
	return d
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

// proposals returns the fixes that keep to the job's rules and files, in the order of the report.
func (j Job) proposals(d *draft) (all []proposal) {
	for _, f := range d.report.Findings {
		if f.Fixes == nil || j.Config.Apply([]analyzer.Finding{f}) == nil {
			continue
		}
		for _, fix := range f.Fixes {
			_, applies := patchesOf(fix.Edits, d.files)
			if applies && len(fix.Edits) > 0 && !slices.ContainsFunc(fix.Edits, func(e analyzer.Edit) bool { return !j.mayEdit(e.Location.File) }) {
				all = append(all, proposal{f, fix})
			}
		}
	}
	return all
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
