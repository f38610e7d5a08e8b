package eval

import (
	"slices"
	"sync"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/heap"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

// Inputs are what a program is run on.
type Inputs struct {
	Space   *value.Space
	Cluster *funcs.Cluster
	// Values is frozen: a term, or the release's own values.
	Values value.Value
	// Given are the values that the user has given, if Values is a term.
	Given map[string]any
	// ReleaseName and Namespace are left open by a proof.
	ReleaseName, Namespace string
	// Upgrade is a boolean or a term.
	Upgrade value.Value
	// Data gives the frozen dot of each entry, for a program that takes data.
	Data func(*Definition) value.Value
	// Supported holds on the versions that proofs must cover.
	Supported bdd.Guard
	// RootWrites is for a prover.
	RootWrites RootWrites
	// Reversed is a call of keys or values that gives the opposite order. It may be zero.
	Reversed source.Site
	// Skip names the entries that a run on fixed inputs leaves out.
	Skip map[string]bool
	// Watch is a line whose running is observed. It may be zero.
	Watch source.Span
	// WatchesValue, if set, chooses the inputs whose reading is observed.
	WatchesValue func(*value.Slot) bool
	// Metadata, if it is set, keeps the inputs that are no values by name, so that runs in one space agree on them.
	Metadata map[string]*value.Slot
	// Texts keeps the texts given to tpl, parsed. Runs that share it agree on their nodes.
	Texts map[string]*source.Template
}

// A run is the state that all activations share.
type run struct {
	funcs.Env
	in      Inputs
	program *Program
	facts   *Facts
	proof   *proof // nil unless the run is on any input

	roots         []*root
	entry         *Definition
	entryStart    int  // the work that had been spent when it began
	cutShort      bool // a part of it was over budget
	dropsRefusals bool
	current       *state
	stack         []activation
	local         []map[string]*Definition // defines of the texts that tpl is running
	inventing     int                      // how many loops are running on invented elements

	memo        map[*Definition]*heap.Memo[*summary]
	branches    map[*parse.BranchNode]*Branch
	operands    map[parse.Node]*Operand
	callSites   map[callSite]bool
	tooCostly   map[*Definition]bool
	costlyLoops map[*parse.BranchNode]bool // see budget.LastIteration
	texts       map[*source.Template]*Definition
}

func newRun(p *Program, in Inputs, facts *Facts) *run {
	r := &run{
		Env: funcs.Env{Space: in.Space, Heap: heap.New(in.Space), YAML: yamltree.NewReader(in.Space), Named: map[string]bool{}, LookedUp: map[value.Value]value.Value{}, Cluster: in.Cluster, Reversed: in.Reversed}, in: in, program: p, facts: facts,
		memo: map[*Definition]*heap.Memo[*summary]{}, branches: map[*parse.BranchNode]*Branch{}, operands: map[parse.Node]*Operand{},
		callSites: map[callSite]bool{}, tooCostly: map[*Definition]bool{}, costlyLoops: map[*parse.BranchNode]bool{}, texts: map[*source.Template]*Definition{},
	}
	if r.Host = r; !p.TakesData() {
		r.buildRoots()
	}
	return r
}

// Run evaluates a program on reasonable or on fixed inputs.
func Run(p *Program, in Inputs) *Facts {
	facts := &Facts{
		Enabled: map[*chart.Chart]bdd.Guard{}, CallSites: map[*Definition][]source.Site{},
		Resolved: map[Use]bool{}, Untyped: map[source.Site]bool{}, Evaluated: map[parse.Node]bool{}, Shapes: map[*Definition][]Shape{}, RootWrites: RootWrites{Keys: map[string]bool{}},
	}
	r := newRun(p, in, facts)
	if r.Mode == value.Fixed {
		if !r.Within(budget.Replay, func() {
			for _, entry := range p.Entries {
				if !in.Skip[entry.Name] {
					r.runEntry(entry)
				}
			}
		}) {
			facts.Degraded = []*Definition{r.entry}
		}
		return facts
	}
	r.Where = func() (at source.Site) {
		if r.current != nil {
			at = r.current.site(r.current.node)
		}
		return at
	}
	if in.WatchesValue != nil {
		r.OnRead = func(g bdd.Guard, slot *value.Slot) {
			if r.current != nil && in.WatchesValue(slot) {
				r.Observe(funcs.Observation{Guard: g, What: funcs.WatchedValueIsRead, Slot: slot})
			}
		}
	}
	names := sync.OnceValue(p.fieldNames)
	r.IsNamed = func(key string) bool { return r.Named[key] || names()[key] }
	r.runOrDegrade()
	r.Where, facts.VersionTests, facts.LookedUp = nil, r.VersionTests, r.LookedUp
	return facts
}

// runEntry adds the facts of one entry.
func (r *run) runEntry(entry *Definition) {
	if entry.Body == nil {
		return
	}
	r.entry, r.entryStart, r.stack, r.local = entry, r.Charged(), nil, nil
	var dot value.Value
	guard := bdd.True
	if r.program.TakesData() {
		dot = r.Heap.Thaw(r.in.Data(entry))
	} else if guard, dot = r.enter(entry); guard == bdd.False {
		return
	}
	if r.Mode == value.Reasonable {
		r.noteShape(entry, dot)
	}
	var result *summary
	faults, caveats := len(r.facts.Faults), r.Caveats
	changes := r.Heap.Try(func() { result = r.activate(entry, dot, guard) })
	r.Heap.Join(guard, changes, nil)
	if r.Mode == value.Reasonable && r.Charged()-r.entryStart > budget.Transparent {
		r.Heap.Obscure(changes)
	}
	r.collect(result, guard, nil)
	if result.text != nil {
		r.facts.Outputs = append(r.facts.Outputs, Output{
			Entry: entry, Guard: guard, Text: result.text, Faults: slices.Clone(r.facts.Faults[faults:]),
			FaultsComplete: r.Caveats == caveats && r.in.Supported != bdd.False, Writes: r.And(guard, r.Heap.Where(changes)),
		})
	}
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
		case e.fault != nil && e.fault.Class == funcs.Refusal && r.dropsRefusals:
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
