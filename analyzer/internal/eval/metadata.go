package eval

import (
	"reflect"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/heap"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
)

// .Chart is a map in Helm 4 and a struct in Helm 3. The heap holds the map, and the struct takes its place where that shows.

// chartOf returns the chart whose .Chart a value is, or nil.
func (r *run) chartOf(v value.Value) *chart.Chart {
	if m, ok := v.(*heap.Map); ok && m.Label < 0 {
		return r.roots[-m.Label-1].chart
	}
	return nil
}

// asHelmHasIt returns a value for code that looks at it as a whole.
func (r *run) asHelmHasIt(v value.Value) value.Value {
	if c := r.chartOf(v); c != nil {
		return r.Pick(r.WhereHelm(kube.Helm.IsHelm3), r.structOf(c), v)
	}
	return v
}

func (r *run) structOf(c *chart.Chart) value.Value {
	if r.Mode == value.AnyInput {
		return r.Fresh(&value.Op{Name: "Chart", Kinds: value.Other, Type: reflect.TypeOf(c.Struct), Traits: value.Unknown, Whole: true})
	}
	return c.Struct
}

// chartField returns a field of .Chart, given what the map holds, and reports where g holds and the struct has none.
func (s *state) chartField(g bdd.Guard, c *chart.Chart, name string, inMap value.Value) value.Value {
	preset, known := c.Metadata[name]
	if known && value.KindOf(preset) != value.Slice || name == "Metadata" {
		return inMap
	}
	helm3 := s.WhereHelm(kube.Helm.IsHelm3)
	if known { // its lists have other types
		return s.Pick(helm3, s.ReadField(g, s.structOf(c), name, true), inMap)
	}
	s.Fault(funcs.Fault{Guard: s.And(g, helm3), Class: funcs.NilDereference, Message: "can't evaluate field " + name + " in type interface {}"})
	return inMap
}
