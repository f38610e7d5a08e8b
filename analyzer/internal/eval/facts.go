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

// Facts are what a run found out.
type Facts struct {
	Outputs      []Output
	Faults       []*Fault // in the order in which Helm would meet them
	Observations []*Observation
	Branches     []*Branch
	Operands     []*Operand
	VersionTests []funcs.VersionTest
	// LookedUp has the name that each lookup asks for, by the argument of its term.
	LookedUp map[value.Value]value.Value
	// CallSites lists the nodes that call each definition.
	CallSites map[*Definition][]source.Site
	// Evaluated says for each operand of an and or an or whether any input gets to it.
	Evaluated map[parse.Node]bool
	// Shapes lists those of the arguments that each definition of the chart itself has had.
	Shapes     map[*Definition][]Shape
	RootWrites RootWrites
	// Enabled says where each chart of the release is switched on.
	Enabled map[*chart.Chart]bdd.Guard
	// Resolved holds the fields that a Go program's types allow. It is false for a key that none of its maps was given.
	Resolved map[Use]bool
	// Misspelt lists the keys that are read from a Go program's map, which has only a twin of each.
	Misspelt []MisspeltKey
	// Untyped holds those that are read from a part of its data whose type is not known.
	Untyped map[source.Site]bool
	// HandedOn lists the frozen arguments of code that is not known.
	HandedOn []value.Value
	// Degraded lists the files and helpers that ran out of budget, and so were run only with the default values, or not at all.
	Degraded []*Definition
}

// An Output is the text of one file.
type Output struct {
	Entry *Definition
	Guard bdd.Guard
	Text  *value.Text
	// Faults are those of the file.
	Faults []*Fault
	// FaultsComplete is set if no others can happen in it.
	FaultsComplete bool
	// Writes holds where it may change what later files read.
	Writes bdd.Guard
}

// A Place is a node together with the way to it.
type Place struct {
	At    source.Site
	Entry *Definition
	Calls []Call // outermost first
	Order int    // grows in the order in which Helm would come to faults and observations
}

// Outermost returns the node of the entry itself that leads to the place.
func (p Place) Outermost() source.Site {
	if len(p.Calls) > 0 {
		return p.Calls[0].At
	}
	return p.At
}

// Visible returns the innermost node on the way to the place that is in a file, and not in text given to tpl.
func (p Place) Visible() source.Site {
	at := p.At
	for i := len(p.Calls) - 1; at.File.Path == "" && i >= 0; i-- {
		at = p.Calls[i].At
	}
	return at
}

// In returns the definition that holds the node.
func (p Place) In() *Definition {
	if len(p.Calls) > 0 {
		return p.Calls[len(p.Calls)-1].Callee
	}
	return p.Entry
}

// SamePlace reports whether two places, perhaps of different runs, are one node reached by the same calls.
func SamePlace(a, b Place) bool {
	return a.At == b.At && a.Entry.Name == b.Entry.Name && slices.EqualFunc(a.Calls, b.Calls, func(x, y Call) bool { return x.At == y.At })
}

// A Call is an include, a template action or a tpl.
type Call struct {
	At     source.Site
	Callee *Definition
	// OfRoot is set if the argument is the dot that Helm gives each file.
	OfRoot bool
	// Rebound is set if the call stands inside a with or a range.
	Rebound bool
}

// A Fault is a place where rendering can stop.
type Fault struct {
	funcs.Fault
	Place
	// Dot describes the dot, if the faulty expression starts from it and something has rebound it.
	Dot *Rebinding
	// Name is the missing template, or the field that cannot be read.
	Name string
	// FromDependency is set if a missing dependency would prevent the fault.
	FromDependency bool
	// Refutation is of its guard, and serves all searches for witnesses.
	Refutation value.Refutation
}

// A Rebinding is a with or a range that gave the dot a new meaning.
type Rebinding struct {
	At   source.Site
	Item bool // the dot is an item of what the action names
}

// An Observation is one of package funcs, at a place.
type Observation struct {
	funcs.Observation
	Place
}

// A Branch is an if, a with or a range that was reached.
type Branch struct {
	Node *parse.BranchNode
	In   *Definition
	Arms [2]Arm // the body, and the else
	// Holds lists where the condition is true for reasonable inputs, for the first few visits that differ.
	Holds []bdd.Guard
	// Undecided is set if the condition rested on something that is not modelled.
	Undecided bool
	// Blindspot names that thing.
	Blindspot string
}

// Site returns the action that opens the branch.
func (b *Branch) Site() source.Site { return source.Site{File: b.In.File, Node: b.Node} }

// An Arm is one side of a Branch.
type Arm struct {
	// Run is set if the interpreter has been inside the arm, and Taken if that was for a supported version.
	Run, Taken bool
}

// A Scope is an arm that is being run.
type Scope struct {
	Branch *Branch
	Else   bool

	guard   bdd.Guard
	outer   *Scope
	escapes int // how many had happened when it was entered
}

// An Operand is a condition of an if, or an operand of its and, or and not, that was true for all reasonable inputs.
type Operand struct {
	Site   source.Site
	Branch *Branch
	// Printed is the text that looks like "no" but counts as true, if that is the cause.
	Printed string
	From    source.Site // where it is printed
	// Varies is set if another visit found the operand to be a real test.
	Varies bool
}
