// Package support works out which Kubernetes and Helm versions a chart works on.
package support

import (
	"fmt"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/source"
)

// A Status says whether a version takes an apiVersion.
type Status string

// The statuses.
const (
	Served     Status = "served"
	Deprecated Status = "deprecated"
	Gone       Status = "gone"
	NotYet     Status = "not yet"
	Invalid    Status = "invalid" // it never held the kind
	Custom     Status = "custom"  // whether it is served is up to the cluster
)

func (s Status) breaks() bool { return s == Gone || s == NotYet || s == Invalid }

// A Cell is an apiVersion that a resource can get on one minor.
type Cell struct {
	APIVersion string // empty if the user supplies it
	Status     Status
	ByDefault  bool
}

// A Row is a resource with its cells for each minor.
type Row struct {
	*objects.Resource
	Minors [kube.NewestMinor + 1][]Cell
}

// A Bound is why a version does not work.
type Bound struct {
	At     source.Span
	Reason string
}

// Minors are those from First to Last.
type Minors struct{ First, Last int }

// AllMinors are the known ones.
var AllMinors = Minors{0, kube.NewestMinor}

// MinorsOf returns the minors from the oldest to the newest that a flag selects.
func MinorsOf(selected kube.Range) Minors {
	kubes := slices.DeleteFunc(kube.Versions(nil, selected), func(k kube.Version) bool { return !selected.Searched(k) })
	return Minors{kubes[0].Minor, kubes[len(kubes)-1].Minor}
}

// Has reports whether a version is a real one, of one of the minors.
func (m Minors) Has(k kube.Version) bool {
	return !k.Hypothetical && m.First <= k.Minor && k.Minor <= m.Last
}

// A Range is the newest run of minors that work. Min is greater than Max if none does.
type Range struct {
	Min, Max int
	// Below and Above say what is wrong with the neighbours. They are nil at the ends of what is examined.
	Below, Above *Bound
}

// A Table is what a chart emits on each minor, and where that works.
type Table struct {
	Rows                []Row
	Defaults, AnyValues Range
	// Failure is why the defaults do not render, even on the newest minor of their range. It is nil if they do.
	Failure *Bound
	Index   objects.Index
}

// obstacles holds, for each minor, one reason why it does not work, or nil.
type obstacles [kube.NewestMinor + 1]*Bound

type tabulator struct {
	*value.Space
	finder              *witness.Finder
	index               objects.Index
	examined            Minors
	minors              [kube.NewestMinor + 1]*value.Assignment // the defaults on each
	defaults, anyValues obstacles
}

// Tabulate covers some minors, whatever the chart's kubeVersion says. The finder must search them all.
func Tabulate(finder *witness.Finder, examined Minors) Table {
	table := Table{Index: objects.Read(finder.Space, finder.Facts.Outputs...)}
	t := tabulator{Space: finder.Space, finder: finder, index: table.Index, examined: examined}
	for i, k := range t.Kubes { // the last patch stands for its minor
		if !k.Hypothetical && k.Suffix == "" {
			t.minors[k.Minor] = t.NewAssignment(i, t.Defaults.Helm)
		}
	}
	for _, r := range t.index.Resources() {
		table.Rows = append(table.Rows, t.row(r))
	}
	for _, fault := range finder.Facts.Faults {
		t.addFault(fault)
	}
	t.addFields()
	table.Defaults, table.AnyValues = t.defaults.newestRun(examined), t.anyValues.newestRun(examined)
	if table.Defaults.Max >= 0 {
		table.Failure = t.failureOn(table.Defaults.Max)
	} else {
		table.Failure = t.failureOn(examined.Last)
	}
	return table
}

// on returns what remains of a guard on one minor and the newest Helm.
func (t *tabulator) on(g bdd.Guard, minor int) bdd.Guard {
	return t.Helm.Fix(t.Kube.Fix(g, t.minors[minor].Kube), t.Defaults.Helm)
}

// reachable reports, for each minor, whether a reasonable input meets the goal there. Minors that are alike share one search.
func (t *tabulator) reachable(goal witness.Goal) func(minor int) bool {
	known := map[bdd.Guard]bool{bdd.False: false}
	return func(minor int) bool {
		rest := t.on(goal.Guard, minor)
		if !known[rest] && rest != bdd.False {
			here := goal
			here.Guard = t.And(goal.Guard, t.And(t.Kube.Is(t.minors[minor].Kube), t.Helm.Is(t.Defaults.Helm)))
			known[rest] = t.finder.Solvable(here)
		}
		return known[rest]
	}
}

func (t *tabulator) row(r *objects.Resource) Row {
	row := Row{Resource: r}
	for _, form := range r.Forms {
		reachable := t.reachable(witness.Goal{Guard: form.Guard, Despite: func(f *eval.Fault) bool { return f.Class != funcs.Refusal }})
		for minor, assignment := range t.minors {
			cell := Cell{Status: Custom}
			if !form.Supplied {
				cell = Cell{APIVersion: form.APIVersion, Status: t.status(form.Type, minor)}
			}
			if cell.ByDefault, _ = assignment.Holds(form.Guard); !cell.ByDefault && !reachable(minor) {
				continue
			}
			if i := slices.IndexFunc(row.Minors[minor], func(c Cell) bool { return c.APIVersion == cell.APIVersion }); i < 0 {
				row.Minors[minor] = append(row.Minors[minor], cell)
			} else if cell.ByDefault {
				row.Minors[minor][i] = cell
			}
			if cell.Status.breaks() {
				t.add(minor, cell.ByDefault, &Bound{form.At, fmt.Sprintf("%s as %q is %s", form.Kind, form.APIVersion, map[Status]string{
					Gone: "no longer served", NotYet: "not yet served", Invalid: "never served",
				}[cell.Status])})
			}
		}
	}
	return row
}

func (t *tabulator) status(of kube.Type, minor int) Status {
	api, known := t.finder.Given.CustomAPIs.Lookup(of.APIVersion, of.Kind)
	switch {
	case !known && (of.APIVersion == "" || kube.OfKind(of.Kind) != nil && kube.BuiltInGroup(kube.GroupOf(of.APIVersion))):
		return Invalid
	case !known:
		return Custom
	case minor < api.First:
		return NotYet
	case minor > api.Last:
		return Gone
	case minor >= api.Deprecated:
		return Deprecated
	}
	return Served
}

func (t *tabulator) add(minor int, byDefault bool, b *Bound) {
	if byDefault && t.defaults[minor] == nil {
		t.defaults[minor] = b
	}
	if t.anyValues[minor] == nil {
		t.anyValues[minor] = b
	}
}

// addFault counts a fault where the version is to blame for it: the same values get by on another.
func (t *tabulator) addFault(fault *eval.Fault) {
	if fault.Blameless || fault.Legacy || !t.DependsOnKube(fault.Guard) {
		return
	}
	bound := &Bound{fault.Visible().Span(), "rendering fails: " + fault.Message}
	if fault.Class == funcs.Refusal {
		bound.Reason = "the chart refuses it"
	}
	always := bdd.True
	for minor := range t.minors {
		always = t.And(always, t.on(fault.Guard, minor))
	}
	g := t.And(fault.Guard, always.Not())
	reachable := t.reachable(witness.Goal{Guard: g, Keep: fault.Keep, Place: &fault.Place})
	for minor, assignment := range t.minors {
		// Other values that the chart turns down do not count against the version.
		if byDefault, _ := assignment.Holds(g); byDefault || fault.Class != funcs.Refusal && t.anyValues[minor] == nil && reachable(minor) {
			t.add(minor, byDefault, bound)
		}
	}
}

func (o obstacles) newestRun(within Minors) Range {
	r := Range{Max: within.Last}
	for r.Max >= within.First && o[r.Max] != nil {
		r.Above, r.Max = o[r.Max], r.Max-1
	}
	if r.Max < within.First {
		return Range{Min: 0, Max: -1, Above: o[within.Last]}
	}
	for r.Min = r.Max; r.Min > within.First && o[r.Min-1] == nil; {
		r.Min--
	}
	if r.Min > within.First {
		r.Below = o[r.Min-1]
	}
	return r
}
