package eval

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/heap"
	"github.com/chartvet/chartvet/analyzer/internal/typed"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
)

// A Shape says where the argument of a definition holds roots. A proof keeps those, and takes the rest as unknown:
// an arm is not dead just because of what this chart happens to pass. The zero shape holds none.
type Shape struct {
	// Root is set if the argument is the root of that chart.
	Root *chart.Chart
	// Parts are the keys of a map, or the items of a list, that hold a root or one of its fields.
	Parts  []ShapePart
	IsList bool
	// Type is that of the argument in a Go program, if it is known.
	Type typed.Type
}

// A ShapePart is one key or item of a shape.
type ShapePart struct {
	Key   string
	Index int
	Root  *chart.Chart
	// IsField is set if it holds what the root has under the same key.
	IsField bool
}

// RootWrites says which keys of a root the chart may write.
type RootWrites struct {
	Keys map[string]bool
	Any  bool
}

// noteShape records the shape of an argument, and what has been written to the roots in it.
func (r *run) noteShape(def *Definition, arg value.Value) {
	if r.program.Go != nil {
		r.noteType(def, arg)
		return
	}
	if r.program.Release != nil && def.Chart != r.program.Release.Root {
		return
	}
	var shape Shape
	switch arg := arg.(type) {
	case *heap.Map:
		if shape.Root = r.noteRoot(arg); shape.Root == nil {
			shape.Parts = r.partsOf(arg)
		}
	case *value.List:
		for i, item := range arg.Items {
			if item.Guard != bdd.True || item.Spliced {
				break
			}
			if root := r.noteRoot(item.Value); root != nil {
				shape.Parts, shape.IsList = append(shape.Parts, ShapePart{Index: i, Root: root}), true
			}
		}
	}
	if !slices.ContainsFunc(r.facts.Shapes[def], func(other Shape) bool { return other.Root == shape.Root && slices.Equal(other.Parts, shape.Parts) }) {
		r.facts.Shapes[def] = append(r.facts.Shapes[def], shape)
	}
}

func (r *run) partsOf(arg *heap.Map) (parts []ShapePart) {
	entries, _ := arg.Written()
	for key, entry := range entries {
		if root := r.noteRoot(entry.Value); root != nil {
			parts = append(parts, ShapePart{Key: key, Root: root})
		} else if key == "Capabilities" && entry.Value == r.Cluster.Capabilities && r.roots != nil {
			parts = append(parts, ShapePart{Key: key, Root: r.roots[0].chart, IsField: true})
		}
	}
	slices.SortFunc(parts, func(a, b ShapePart) int { return strings.Compare(a.Key, b.Key) })
	return parts
}

// noteRoot returns the chart whose root a value is, or nil.
func (r *run) noteRoot(v value.Value) *chart.Chart {
	root := r.rootOf(v)
	if root == nil {
		return nil
	}
	entries, open := root.dot.Written()
	if r.facts.RootWrites.Any = r.facts.RootWrites.Any || open; len(entries) > len(funcs.RootFields) {
		for key := range entries {
			if !slices.Contains(funcs.RootFields, key) {
				r.facts.RootWrites.Keys[key] = true
			}
		}
	}
	return root.chart
}

// argumentOf returns an argument of which only the shape is known.
func (r *run) argumentOf(shape Shape) value.Value {
	unknown := func(kinds value.Kind) value.Value { return r.Heap.Thaw(r.Unknown(kinds)) }
	switch {
	case r.program.Go != nil:
		return shape.Type.Fresh(r.Space)
	case shape.Root != nil:
		return r.rootFor(shape.Root).dot
	case shape.Parts == nil:
		return unknown(value.AnyKind)
	case shape.IsList:
		var items []value.Item
		for _, part := range shape.Parts {
			for len(items) <= part.Index {
				items = append(items, value.Item{Guard: bdd.True, Value: unknown(value.AnyKind)})
			}
			items[part.Index].Value = r.rootFor(part.Root).dot
		}
		return value.NewList(append(items, value.Item{Guard: bdd.True, Value: unknown(value.Slice), Spliced: true}))
	}
	arg := r.Heap.Copy(unknown(value.Map))
	for _, part := range shape.Parts {
		if dot := r.rootFor(part.Root).dot; part.IsField {
			arg.Set(part.Key, dot.Field(part.Key))
		} else {
			arg.Set(part.Key, dot)
		}
	}
	return arg
}
