package funcs_test

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"pgregory.net/rapid"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/heap"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/source"
)

type table = map[string]any

// inputs has one value for each sort of argument. The first holds the defaults.
var inputs = []table{
	{"bool": false, "other": false, "text": "x", "key": "k", "float": 1.0, "list": []any{}, "map": table{}},
	{"bool": true, "other": false, "text": "", "key": "j", "float": 0.0, "list": []any{"x"}, "map": table{"k": "x"}},
	{"bool": false, "other": true, "text": " X y", "key": "j", "float": 2.5, "list": []any{"", "y", "y"}, "map": table{"j": ""}},
	{"bool": true, "other": true, "text": " ", "key": "k", "float": -1.0, "list": []any{""}, "map": table{"j": "y", "k": "y"}},
	{"bool": false, "other": false, "text": "", "key": "l", "float": 0.0, "list": []any{"y", "x"}, "map": table{"k": ""}},
}

var constants = map[string][]any{
	"bool": {false, true}, "text": {"", "x", "y", " x\n"}, "key": {"j", "k"}, "float": {0.0, 1.0}, "int": {0, 1, 2}, "nil": {nil},
	"list":   {[]any{}, []any{"x"}, []any{"y", "", "x", "y"}, []any{nil, 1.0}},
	"map":    {table{}, table{"k": "x"}, table{"j": "y", "k": ""}, table{"k": table{"j": "x"}}, table{"k": table{"k": "y"}}},
	"format": {"%s%v", "%v-%q", "%d %s!", "%5s%v", "%%%s"},
	"kind":   {"string", "map", "slice", "float64", "bool", "invalid"},
	"type":   {"string", "float64", "[]interface {}", "map[string]interface {}", "<nil>"},
}

// A fixture makes calls, and is their host.
type fixture struct {
	funcs.Env
	funcs.Host  // the effects that no test here has
	root        *value.Slot
	assignments []*value.Assignment
	stops       bdd.Guard
}

func newFixture(mode value.Mode) *fixture {
	s := value.NewSpace(mode, budget.NewMeter(), []kube.Version{{Major: 1, Minor: 30}}, []kube.Helm{kube.NewestHelm})
	x := &fixture{root: value.NewSlot(value.ValuesKey, ".Values", inputs[0], nil), stops: bdd.False}
	x.Env = funcs.Env{Space: s, Heap: heap.New(s), Host: x, Named: map[string]bool{}, LookedUp: map[value.Value]value.Value{}, Cluster: funcs.AnyCluster(s, nil, nil)}
	x.Reversed.File = &source.File{} // no call is made there
	for _, input := range inputs {
		in := s.Defaults
		for name, v := range input {
			in = with(in, x.root.Child(name), v)
		}
		x.assignments = append(x.assignments, in)
	}
	return x
}

// with sets only scalars, as a witness does.
func with(in *value.Assignment, slot *value.Slot, v any) *value.Assignment {
	switch v := v.(type) {
	case table:
		for key, field := range v {
			in = with(in, slot.Child(key), field)
		}
	case []any:
		for i, item := range v {
			in = with(in, slot.Element(i), item)
		}
	default:
		in = in.With(value.Setting{Slot: slot, Value: v})
	}
	return in
}

func (x *fixture) Fault(f funcs.Fault) { x.stops = x.Or(x.stops, f.Guard) }

func (x *fixture) Observe(funcs.Observation) {}

func (x *fixture) input(name string) value.Value { return x.root.Child(name).Term() }

func (x *fixture) call(name string, args ...value.Value) value.Value {
	return (&funcs.Call{Env: &x.Env, Func: funcs.Lookup(name), Path: bdd.True, Args: args}).Do()
}

// argument draws a frozen value of a sort, and a text that says what it is.
func (x *fixture) argument(t *rapid.T, sort string, depth int) (value.Value, string) {
	if sort == "any" {
		sort = "text|nil|bool|float|list|map"
	}
	one := rapid.SampledFrom(strings.Split(sort, "|")).Draw(t, "sort")
	switch form := rapid.SampledFrom([]string{"constant", "input", "bool", "other", "built"}).Draw(t, "form"); {
	case form == "input" && inputs[0][one] != nil:
		return x.input(one), ".Values." + one
	case depth == 0:
	case form == "bool", form == "other":
		then, thenText := x.argument(t, sort, depth-1)
		otherwise, otherwiseText := x.argument(t, sort, depth-1)
		return x.Pick(x.Truthy(x.input(form)), then, otherwise), fmt.Sprintf("(ternary %s %s .Values.%s)", thenText, otherwiseText, form)
	case form == "built" && one == "text":
		part, text := x.argument(t, "text", depth-1)
		return x.Concat(part, x.input("text")), "(print " + text + " .Values.text)"
	case form == "built" && one == "list":
		item, text := x.argument(t, "text|nil|map", depth-1)
		return x.Freeze(value.ListOf([]value.Value{item, "x"})), "(list " + text + ` "x")`
	}
	v := rapid.SampledFrom(constants[one]).Draw(t, "constant")
	return v, fmt.Sprintf("%#v", v)
}

var sprigFuncs = sprig.TxtFuncMap()

// callReal lets text/template make the call, since it does not export its own functions.
func callReal(name string, args []any) (result any, err error) {
	known := template.FuncMap{"arg": func(i int) any { return args[i] }, "keep": func(v any) string { result = v; return "" }}
	if f, ok := sprigFuncs[name]; ok {
		known[name] = f
	}
	text := name
	for i := range args {
		text += fmt.Sprintf(" (arg %d)", i)
	}
	err = template.Must(template.New("").Funcs(known).Parse("{{keep ("+text+")}}")).Execute(io.Discard, nil)
	return result, err
}

// copyOf returns a deep copy, in which all lists have one type and none is nil: models do not keep those apart.
func copyOf(v any) any {
	switch v := v.(type) {
	case table:
		m := table{}
		for key, field := range v {
			m[key] = copyOf(field)
		}
		return m
	case []any:
		return copyOfList(v)
	case []string:
		return copyOfList(v)
	case [][]any:
		return copyOfList(v)
	}
	return v
}

func copyOfList[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = copyOf(item)
	}
	return list
}

// sorted hides the order in which Go has listed a map.
func sorted(list any) any {
	return slices.SortedFunc(slices.Values(list.([]any)), func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
}
