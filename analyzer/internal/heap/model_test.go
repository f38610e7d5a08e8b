package heap_test

import (
	"maps"

	"github.com/Masterminds/sprig/v3"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/heap"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

type table = map[string]any

var (
	functions = sprig.GenericFuncMap()
	deepCopy  = functions["deepCopy"].(func(any) any)
	merges    = map[bool]func(table, ...table) any{
		false: functions["merge"].(func(table, ...table) any), true: functions["mergeOverwrite"].(func(table, ...table) any),
	}
)

// A fixture is a heap over two switches, with an assignment for each of their positions.
type fixture struct {
	*heap.Heap
	space       *value.Space
	a, b        bdd.Guard
	assignments []*value.Assignment
	// keepsKeys leaves Unset out of the steps that are drawn.
	keepsKeys bool
}

func newFixture() fixture {
	s := value.NewSpace(value.Reasonable, budget.NewMeter(), []kube.Version{{Major: 1, Minor: 30}}, []kube.Helm{kube.NewestHelm})
	root := value.NewSlot(value.ValuesKey, ".Values", table{"a": false, "b": false}, nil)
	a, b := root.Child("a"), root.Child("b")
	x := fixture{Heap: heap.New(s), space: s, a: s.Truthy(a.Term()), b: s.Truthy(b.Term())}
	for n := range 4 {
		x.assignments = append(x.assignments, s.Defaults.Having([]value.Setting{{Slot: a, Value: n&1 != 0}, {Slot: b, Value: n&2 != 0}}))
	}
	return x
}

// A step is one operation on some variables that hold maps, in both forms.
type step struct {
	text  string
	live  func(vars []*heap.Map)
	plain func(in *value.Assignment, vars []table)
}

// A place is a variable, or a map nested in it.
type place struct {
	variable int
	path     []string
}

func (x fixture) liveAt(vars []*heap.Map, p place) (v value.Value) {
	v = vars[p.variable]
	for _, key := range p.path {
		v = x.space.Field(v, key)
	}
	return v
}

// eachLive and withPlain call f if there is a map at the place.
func (x fixture) eachLive(vars []*heap.Map, p place, f func(*heap.Map)) {
	for _, alt := range value.Alts(x.liveAt(vars, p)) {
		if m, ok := alt.Value.(*heap.Map); ok {
			x.Under(x.space.And(alt.Guard, x.space.Is(m, value.Map)), func() { f(m) })
		}
	}
}

func withPlain(vars []table, p place, f func(table)) {
	m := vars[p.variable]
	for _, key := range p.path {
		m, _ = m[key].(table)
	}
	if m != nil {
		f(m)
	}
}

// A transfer makes what is stored from a map: the map itself, or a copy.
type transfer struct {
	name  string
	live  func(*heap.Heap, *heap.Map) *heap.Map
	plain func(table) table
}

var transfers = []transfer{
	{"itself", func(_ *heap.Heap, m *heap.Map) *heap.Map { return m }, func(m table) table { return m }},
	{"Copy", func(h *heap.Heap, m *heap.Map) *heap.Map { return h.Copy(m) }, maps.Clone[table]},
	{"DeepCopy", (*heap.Heap).DeepCopy, func(m table) table { return deepCopy(m).(table) }},
}
