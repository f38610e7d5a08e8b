package value_test

import (
	"fmt"
	"maps"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

type table = map[string]any

// inputs has each position of two switches, twice. The first holds the defaults.
var inputs = [...]table{
	{"a": false, "b": false, "name": "x", "port": 1.0, "args": []any{}, "labels": table{}},
	{"a": true, "b": false, "name": "", "port": 0.0, "args": []any{"x"}, "labels": table{"k": "x"}},
	{"a": false, "b": true, "name": "xy", "port": 2.0, "args": []any{"", "y"}, "labels": table{"j": ""}},
	{"a": true, "b": true, "name": "y", "port": 1.0, "args": []any{}, "labels": table{"j": "y", "k": "y"}},
	{"a": false, "b": false, "name": "", "port": 2.0, "args": []any{"y"}, "labels": table{"k": ""}},
	{"a": true, "b": false, "name": "x", "port": -1.0, "args": []any{}, "labels": table{}},
	{"a": false, "b": true, "name": "y", "port": 0.0, "args": []any{"x", "x"}, "labels": table{}},
	{"a": true, "b": true, "name": "", "port": 3.0, "args": []any{""}, "labels": table{"j": "x"}},
}

var keys = []string{"j", "k"}

// A sample is a value, with what plain Go makes of it for each of the inputs.
type sample struct {
	value.Value
	plain func(input int) any
}

// A world draws samples of one space.
type world struct {
	*value.Space
	t           *rapid.T
	root        *value.Slot
	assignments []*value.Assignment
}

func newSpace(mode value.Mode) *value.Space {
	return value.NewSpace(mode, budget.NewMeter(), []kube.Version{{Major: 1, Minor: 30}}, []kube.Helm{kube.NewestHelm})
}

// forAll checks a property in the space of witnesses and in that of proofs.
func forAll(t *testing.T, property func(world)) {
	t.Helper()
	for name, mode := range map[string]value.Mode{"reasonable": value.Reasonable, "any input": value.AnyInput} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			for range 10 {
				property(newWorld(t, mode))
			}
		}))
	}
}

func newWorld(t *rapid.T, mode value.Mode) world {
	w := world{Space: newSpace(mode), t: t, root: value.NewSlot(value.ValuesKey, ".Values", inputs[0], nil)}
	for _, input := range inputs {
		in := w.Defaults
		for name, v := range input {
			if labels, ok := v.(table); ok {
				for key, label := range labels {
					in = in.With(value.Setting{Slot: w.root.Child(name).Child(key), Value: label})
				}
			} else {
				in = in.With(value.Setting{Slot: w.root.Child(name), Value: v})
			}
		}
		w.assignments = append(w.assignments, in)
	}
	return w
}

// agree fails unless a value evaluates to its plain counterpart for each input.
func (w world) agree(what string, v value.Value, plain func(input int) any) {
	w.t.Helper()
	for i, in := range w.assignments {
		if got, err := in.Eval(v); err != nil || !reflect.DeepEqual(got, plain(i)) {
			w.t.Fatalf("%s is %#v (%v), want %#v, with %v", what, got, err, plain(i), inputs[i])
		}
	}
}

func oneOf[T any](w world, options ...T) T { return rapid.SampledFrom(options).Draw(w.t, "option") }

func constant(v any) sample { return sample{v, func(int) any { return v }} }

func (w world) input(name string) sample {
	return sample{w.root.Child(name).Term(), func(i int) any { return inputs[i][name] }}
}

func (w world) guard() (bdd.Guard, func(input int) bool) {
	name, negated := oneOf(w, "a", "b", "always"), oneOf(w, false, true)
	g := bdd.True
	if name != "always" {
		g = w.Truthy(w.input(name).Value)
	}
	if negated {
		g = g.Not()
	}
	return g, func(i int) bool { return (inputs[i][name] != false) != negated }
}

// draw returns a sample of one of the kinds, nested at most depth deep.
func (w world) draw(depth int, kinds ...value.Kind) sample {
	if kinds == nil {
		kinds = []value.Kind{value.String, value.Nil, value.Bool, value.Float, value.Slice, value.Map}
	}
	form := oneOf(w, "leaf", "choice", "built")
	if depth > 0 && form == "choice" {
		g, holds := w.guard()
		then, otherwise := w.draw(depth-1, kinds...), w.draw(depth-1, kinds...)
		return sample{w.Pick(g, then.Value, otherwise.Value), func(i int) any {
			return map[bool]sample{true: then, false: otherwise}[holds(i)].plain(i)
		}}
	}
	kind := oneOf(w, kinds...)
	build := map[value.Kind]func(int) sample{value.String: w.text, value.Slice: w.list, value.Map: w.record}[kind]
	if depth > 0 && form == "built" && build != nil {
		return build(depth - 1)
	}
	return w.leaf(kind)
}

func (w world) leaf(kind value.Kind) sample {
	switch kind {
	case value.Bool:
		g, holds := w.guard()
		return sample{value.Boolean(g), func(i int) any { return holds(i) }}
	case value.String:
		return oneOf(w, constant(""), constant("x"), constant("y"), w.input("name"))
	case value.Float:
		return oneOf(w, constant(0.0), constant(1.0), w.input("port"))
	case value.Slice:
		return oneOf(w, constant([]any{}), constant([]any{"x"}), constant([]any{"y", "x"}), w.input("args"))
	case value.Map:
		return oneOf(w, constant(table{}), constant(table{"k": "x"}), constant(table{"j": "y", "k": ""}), w.input("labels"))
	}
	return constant(nil)
}

func (w world) text(depth int) sample {
	text, plain := &value.Text{}, func(int) any { return "" }
	for range oneOf(w, 1, 2, 3) {
		g, holds := w.guard()
		part, before := w.draw(depth, value.String, value.String, value.Bool, value.Float), plain
		text.Pieces = append(text.Pieces, value.Piece{Guard: g, Value: part.Value})
		plain = func(i int) any {
			if !holds(i) {
				return before(i)
			}
			return fmt.Sprintf("%s%v", before(i), part.plain(i))
		}
	}
	return sample{w.Freeze(text), plain}
}

func (w world) list(depth int) sample {
	start, last := w.draw(depth, value.Slice), w.draw(depth)
	g, holds := w.guard()
	items := append(w.Items(start.Value), value.Item{Guard: g, Value: last.Value})
	return sample{w.Freeze(value.NewList(items)), func(i int) any {
		list := append([]any{}, start.plain(i).([]any)...)
		if holds(i) {
			return append(list, last.plain(i))
		}
		return list
	}}
}

// record sets a key where a guard holds, and removes it elsewhere.
func (w world) record(depth int) sample {
	base, key, field := w.draw(depth, value.Map), oneOf(w, keys...), w.draw(depth)
	g, holds := w.guard()
	entries := map[string]value.Entry{key: {Present: g, Value: w.Pick(g, field.Value, nil)}}
	return sample{w.NewRecord(base.Value, entries, g != bdd.True), func(i int) any {
		m := maps.Clone(base.plain(i).(table))
		if delete(m, key); holds(i) {
			m[key] = field.plain(i)
		}
		return m
	}}
}
