package eval

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
)

// Budgets are counts of steps, so that results repeat. One step takes about a hundred nanoseconds.
const (
	entryBudget = 400_000
	// maxOverruns is how often a program may use up the budget of an entry. After that only defaults are analysed.
	maxOverruns = 8
	// programBudget is for all entries together. Those that come after it has run out are degraded.
	programBudget = 10_000_000
	// fixedBudget is for a whole run on fixed values, where the only work is Helm's own.
	fixedBudget = 5_000_000
)

// A budgeter runs entries, and gives up as little as it can when one is too costly.
type budgeter struct {
	*run
	fallback *run
	overruns int
	// tornHeap is set if an unfinished entry has made only some of its writes to what later ones read.
	tornHeap bool
}

// runSymbolically tries an entry in full, then without its costliest helpers, and last with default values only.
func (b *budgeter) runSymbolically(entry *Definition) {
	for b.overruns < maxOverruns && b.Spent() < programBudget {
		before := b.Now()
		if b.runEntry(entry, entryBudget) {
			return
		}
		b.overruns++
		b.tornHeap = b.tornHeap || b.ChangedSince(before)
		b.salvage()
		culprit := b.culprit()
		b.degrade(entry, culprit)
		if culprit == entry {
			return
		}
		b.tooCostly[culprit] = true
	}
	b.degrade(entry, entry)
}

// salvage keeps the faults that the entry had met when it ran out of budget. Like all others, they count only once a replay shows them.
func (b *budgeter) salvage() {
	var unfinished []event
	for i, a := range slices.Backward(b.stack) {
		e := event{guard: b.Reasonable(a.guard), callee: &summary{events: slices.Concat(a.events, unfinished)}}
		if i == 0 {
			b.Within(entryBudget/4, func() { b.collect(e.callee, e.guard, nil) })
		} else {
			e.call = b.stack[i-1].calling
		}
		unfinished = []event{e}
	}
}

// culprit returns the innermost definition that took most of the budget of the entry that has just run out of it.
func (b *budgeter) culprit() *Definition {
	for _, a := range slices.Backward(b.stack) {
		if a.budget > entryBudget/2 && a.def.File.Path != "" {
			return a.def
		}
	}
	return b.entry
}

// degrade runs an entry with only the versions symbolic, to cover the part that was too costly. That proves nothing.
func (b *budgeter) degrade(entry, part *Definition) {
	b.facts.Degraded = append(b.facts.Degraded, part)
	if b.program.TakesData() || b.overruns > 2*maxOverruns || b.Spent() > programBudget+programBudget/4 {
		return
	}
	if b.fallback == nil {
		in := b.in
		in.Values, in.Supported = b.program.Release.Values, bdd.False
		b.fallback = newRun(b.program, in, b.facts)
	}
	// The first time covers every part of the entry.
	if b.fallback.entry != entry && !b.fallback.runEntry(entry, entryBudget) {
		b.overruns++
	}
}

// dropDoubtfulProofs takes back what was concluded from runs that did not finish.
func (b *budgeter) dropDoubtfulProofs() {
	if b.facts.Degraded != nil { // a helper may have been cut short, or have callers that were never run
		b.unprove(func(branch *Branch) bool {
			return b.tornHeap || slices.Contains(b.facts.Degraded, branch.In) || !slices.Contains(b.program.Entries, branch.In)
		})
	}
}
