package eval

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/heap"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
)

// A root is the dot that the files of one chart share.
type root struct {
	chart   *chart.Chart
	dot     *heap.Map
	enabled bdd.Guard
}

func (r *run) buildRoots() {
	upgrade := r.Truthy(r.in.Upgrade)
	release := r.Heap.NewMap(present(map[string]value.Value{
		"Name":      r.metadata(".Release.Name", r.in.ReleaseName),
		"Namespace": r.metadata(".Release.Namespace", r.in.Namespace),
		"Revision":  r.metadata(".Release.Revision", 1),
		"Service":   r.metadata(".Release.Service", "Helm"),
		"IsUpgrade": value.Boolean(upgrade),
		"IsInstall": value.Boolean(upgrade.Not()),
	}))
	shared := map[string]value.Value{"Release": release, "Capabilities": r.Cluster.Capabilities}
	top := r.program.Release.Root
	r.buildRoot(member{Chart: top, values: r.Heap.Thaw(r.in.Values).(*heap.Map), enabled: bdd.True, written: r.in.Given}, shared)
}

func (r *run) buildRoot(m member, shared map[string]value.Value) *heap.Map {
	c, values := m.Chart, m.values
	root, subcharts := &root{chart: c, enabled: m.enabled}, map[string]value.Entry{}
	r.roots = append(r.roots, root)
	label := len(r.roots)
	for sub, on := range r.subchartsOf(m) {
		subcharts[sub.Name] = value.Entry{Present: on, Value: r.Pick(on, r.buildRoot(sub, shared).AsMap(), nil)}
	}
	for _, missing := range c.Missing {
		if r.Mode != value.Fixed {
			unknown := r.Blind(value.Map, "a missing dependency")
			subcharts[missing.Key] = value.Entry{Present: r.Has(unknown, missing.Key), Value: r.Heap.Thaw(r.Field(unknown, missing.Key))}
		}
		if r.Mode != value.Fixed && value.IsPlain(r.in.Values) { // slots know this of themselves
			defaults := r.Blind(value.Map, "a value of a missing dependency")
			values.Link(missing.Key, r.Heap.Thaw(r.Merged(defaults, r.Freeze(r.Field(values, missing.Key)), true)))
		}
	}
	chartFields := r.Heap.Thaw(r.sharedMetadata(chart.InChart(c.BasePath), ".Chart", c.Metadata)).(*heap.Map)
	fields := present(map[string]value.Value{
		"Values": values.AsHelmValues(), "Chart": chartFields, "Files": r.files(c), "Subcharts": r.Heap.NewMap(subcharts),
	})
	for name, v := range shared {
		fields[name] = value.Entry{Present: bdd.True, Value: v}
	}
	root.dot = r.Heap.NewMap(fields).AsHelmValues()
	root.dot.Label, chartFields.Label = label, -label
	if _, known := r.facts.Enabled[c]; !known {
		r.facts.Enabled[c] = m.enabled
	}
	return root.dot
}

func present(fields map[string]value.Value) map[string]value.Entry {
	entries := make(map[string]value.Entry, len(fields))
	for name, v := range fields {
		entries[name] = value.Entry{Present: bdd.True, Value: v}
	}
	return entries
}

// metadata returns an input that proofs leave open and that a witness leaves alone.
func (r *run) metadata(name string, preset any) value.Value {
	return r.sharedMetadata(name, name, preset)
}

func (r *run) sharedMetadata(key, name string, preset any) value.Value {
	if r.Mode == value.Fixed {
		return preset
	}
	slot := r.in.Metadata[key]
	if slot == nil {
		slot = value.NewSlot(value.Metadata, name, preset, nil)
	}
	if r.in.Metadata != nil {
		r.in.Metadata[key] = slot
	}
	return slot.Term()
}

func (r *run) files(c *chart.Chart) value.Value {
	if r.Mode != value.AnyInput {
		return value.Files(c.Files)
	}
	return r.AnyFiles()
}

// enter readies the root for a file, and returns it with the guard under which Helm runs the file.
func (r *run) enter(file *Definition) (bdd.Guard, value.Value) {
	root := r.rootFor(file.Chart)
	root.dot.Set("Template", r.Heap.ThawMap(map[string]any{"Name": file.Name, "BasePath": file.Chart.BasePath}).AsHelmValues())
	return root.enabled, root.dot
}

// rootOf returns the root that a value is, or nil. Its label is its place among the roots, counted from 1, and that of its .Chart the negative.
func (r *run) rootOf(v value.Value) *root {
	if m, ok := v.(*heap.Map); ok && m.Label > 0 {
		return r.roots[m.Label-1]
	}
	return nil
}

// rootFor returns the root of a chart, or nil.
func (r *run) rootFor(c *chart.Chart) *root {
	if i := slices.IndexFunc(r.roots, func(root *root) bool { return root.chart == c }); i >= 0 {
		return r.roots[i]
	}
	return nil
}
