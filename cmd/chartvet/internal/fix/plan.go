package fix

import (
	"context"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/atomicfile"
)

// Options say which fixes a plan may have.
type Options struct {
	Unsafe       bool
	SkipReadOnly bool
}

func (o Options) admits(p proposal) bool { return o.Unsafe || !p.Unsafe }

func (o Options) lockedFiles(p proposal) (paths []string) {
	for _, e := range p.Edits {
		if o.SkipReadOnly && atomicfile.IsReadOnly(e.Location.File) {
			paths = append(paths, e.Location.File)
		}
	}
	return paths
}

// A Result is what fixes do, and what the options have held back.
type Result struct {
	Changes []Change // by path
	// Unsafe counts the findings that are left with an unsafe fix, which has not been verified.
	Unsafe int
	// ReadOnly lists the files that were skipped although they have fixes.
	ReadOnly []string
}

// Plan works out, in memory, what the fixes of all jobs do to each file. It never suppresses a finding.
// An input that cannot be analysed is left as it is, for the report to name.
func Plan(ctx context.Context, jobs []Job, options Options) Result {
	changes := map[string]Change{}
	outcomes := make([]*outcome, len(jobs))
	// Charts may share files through file:// dependencies. A job is redone if another has changed what it read.
	for pending := slices.Repeat([]bool{true}, len(jobs)); slices.Contains(pending, true); {
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, j := range jobs {
			if pending[i] {
				group.Go(func() (err error) {
					outcomes[i], err = j.mend(ctx, changes, options)
					return err
				})
			}
		}
		_ = group.Wait() // such a job has no outcome
		for _, o := range outcomes {
			if o != nil && !o.isStale(changes) {
				o.commit(changes)
			}
		}
		for i, o := range outcomes {
			pending[i] = o != nil && o.isStale(changes) && ctx.Err() == nil
		}
	}
	return resultOf(changes, outcomes)
}

func resultOf(changes map[string]Change, outcomes []*outcome) (r Result) {
	for _, path := range slices.Sorted(maps.Keys(changes)) {
		r.Changes = append(r.Changes, changes[path])
	}
	unsafe := map[findingID]bool{}
	for _, o := range outcomes {
		if o == nil {
			continue
		}
		for _, id := range o.unsafe {
			id.message = "" // a chart and its parent name one value by different paths
			unsafe[id] = true
		}
		r.ReadOnly = append(r.ReadOnly, o.readOnly...)
	}
	slices.Sort(r.ReadOnly)
	r.Unsafe, r.ReadOnly = len(unsafe), slices.Compact(r.ReadOnly)
	return r
}

func (o *outcome) isStale(changes map[string]Change) bool {
	for path, f := range o.before {
		if c, changed := changes[path]; changed && c.new != f.Text {
			return true
		}
	}
	return false
}

// commit moves what the outcome changes into the plan.
func (o *outcome) commit(changes map[string]Change) {
	for path, f := range o.after {
		if old := o.before[path].Text; old != f.Text {
			c, again := changes[path]
			if !again {
				c = Change{Path: path, old: old}
			}
			c.new, c.Fixes = f.Text, append(c.Fixes, o.titles[path]...)
			changes[path] = c
		}
	}
	o.before, o.titles = o.after, nil
}
