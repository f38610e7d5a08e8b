package eval

import (
	"slices"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

// Inputs are what a program is run on.
type Inputs struct {
	Space   *value.Space
	Cluster *funcs.Cluster
	// Values is frozen: a term, or the release's own values.
	Values value.Value
	// Upgrade is a boolean or a term.
	Upgrade value.Value
	// Data gives the frozen dot of each entry, for a program that takes data.
	Data func(*Definition) value.Value
	// Supported holds on the versions that proofs must cover.
	Supported bdd.Guard
	// Reversed is a call of keys or values that gives the opposite order. It may be zero.
	Reversed source.Site
	// Skip names the entries that a run on fixed inputs leaves out.
	Skip map[string]bool
	// Watch is a line whose running is observed. It may be zero.
	Watch source.Span
	// Texts keeps the texts given to tpl, parsed. Runs that share it agree on their nodes.
	Texts map[string]*source.Template
}

// A run is the state that all activations share.
type run struct {
	funcs.Env
	in      Inputs
	program *Program
	facts   *Facts
	current *state

	roots    map[*chart.Chart]*root
	template *value.Object // of the file that is running
	entry    *Definition

	memo      map[memoKey]*summary
	stack     []activation
	local     []map[string]*Definition // defines of the texts that tpl is running
	branches  map[*parse.BranchNode]*Branch
	operands  map[parse.Node]*Operand
	tooCostly map[*Definition]bool
	texts     map[*source.Template]*Definition
	callers   map[*Definition][]value.Value // arguments other than a root, for generalise
	inventing int                           // how many loops are running on invented elements
	// generalising is set once the entries have run.
	generalising bool
	// isolated is set if no call is followed.
	isolated bool
}

func newRun(p *Program, in Inputs, facts *Facts) *run {
	r := newRootlessRun(p, in, facts)
	if !p.TakesData() {
		r.buildRoots()
	}
	return r
}

func newRootlessRun(p *Program, in Inputs, facts *Facts) *run {
	r := &run{
		Env: funcs.Env{Space: in.Space, Cluster: in.Cluster, Reversed: in.Reversed}, in: in, program: p, facts: facts,
		memo: map[memoKey]*summary{}, branches: map[*parse.BranchNode]*Branch{}, operands: map[parse.Node]*Operand{},
		tooCostly: map[*Definition]bool{}, texts: map[*source.Template]*Definition{}, callers: map[*Definition][]value.Value{},
	}
	r.Host = r
	return r
}

// Run evaluates a program.
func Run(p *Program, in Inputs) *Facts {
	facts := &Facts{Enabled: map[*chart.Chart]bdd.Guard{}, CallSites: map[*Definition][]source.Site{}}
	r := newRun(p, in, facts)
	if r.IsFixed() {
		for i, entry := range p.Entries {
			if !in.Skip[entry.Name] && !r.runEntry(entry, fixedBudget-r.Spent()) {
				facts.Degraded = p.Entries[i:]
				break
			}
		}
		return facts
	}
	r.Where = func() (at source.Site) {
		if r.current != nil {
			at = r.current.site(r.current.node)
		}
		return at
	}
	b := budgeter{run: r}
	for _, entry := range p.Entries {
		b.runSymbolically(entry)
	}
	r.generalise()
	b.dropDoubtfulProofs()
	r.Where, facts.VersionTests = nil, r.VersionTests
	return facts
}

// runEntry reports whether the entry was run within the budget.
func (r *run) runEntry(entry *Definition, budget int) bool {
	if entry.Body == nil {
		return true
	}
	r.entry, r.stack, r.local = entry, nil, nil
	faults, observations, start, caveats := len(r.facts.Faults), len(r.facts.Observations), r.Now(), r.Caveats
	finished := r.Within(budget, func() {
		var dot value.Value
		guard := bdd.True
		if r.program.TakesData() {
			dot = r.Thaw(r.in.Data(entry))
		} else {
			guard, dot = r.enter(entry)
		}
		if guard == bdd.False {
			return
		}
		result := r.invoke(entry, dot, guard)
		r.collect(result, r.Reasonable(guard), nil)
		r.facts.Outputs = append(r.facts.Outputs, Output{
			Entry: entry, Guard: guard, Text: result.text, Faults: slices.Clone(r.facts.Faults[faults:]),
			Foretold: r.Caveats == caveats && r.in.Supported != bdd.False, Writes: r.ChangedSince(start),
		})
	})
	if !finished {
		r.facts.Faults, r.facts.Observations = r.facts.Faults[:faults], r.facts.Observations[:observations]
	}
	return finished
}

// collect turns the events of a definition into facts, for a call that happens where g holds.
func (r *run) collect(of *summary, g bdd.Guard, calls []Call) {
	place := func(at source.Site) Place {
		return Place{at, r.entry, calls, len(r.facts.Faults) + len(r.facts.Observations)}
	}
	for _, e := range of.events {
		r.Spend(1 + len(calls)/8)
		here := r.And(g, e.guard)
		if here == bdd.False {
			continue
		}
		switch {
		case e.fault != nil:
			f := *e.fault
			f.Guard, f.Place = here, place(f.At)
			r.facts.Faults = append(r.facts.Faults, &f)
		case e.observation != nil:
			o := *e.observation
			o.Guard, o.Place = here, place(o.At)
			r.facts.Observations = append(r.facts.Observations, &o)
		default:
			r.collect(e.callee, here, append(calls[:len(calls):len(calls)], e.call))
		}
	}
}
