package fix

import (
	"context"
	"maps"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// Plan works out, in memory, what the fixes of all jobs do to each file. It never suppresses a finding.
// An input that cannot be analysed is left as it is, for the report to name.
func Plan(ctx context.Context, jobs []Job) []Change {
	changes := map[string]Change{}
	outcomes := make([]*outcome, len(jobs))
	// Charts may share files through file:// dependencies. A job is redone if another has changed what it read.
	for pending := slices.Repeat([]bool{true}, len(jobs)); slices.Contains(pending, true); {
		var group errgroup.Group
		group.SetLimit(runtime.GOMAXPROCS(0))
		for i, j := range jobs {
			if pending[i] {
				group.Go(func() (err error) {
					outcomes[i], err = j.mend(ctx, changes)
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
	var all []Change
	for _, path := range slices.Sorted(maps.Keys(changes)) {
		all = append(all, changes[path])
	}
	return all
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
