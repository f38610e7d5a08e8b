package eval

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
)

// The release that 'helm template' pretends to install.
const (
	ReleaseName      = "release-name"
	releaseNamespace = "default"
)

// A root is the dot that the files of one chart share.
type root struct {
	dot      *value.Object
	metadata *value.Object
	enabled  bdd.Guard
}

func (r *run) buildRoots() {
	r.roots = map[*chart.Chart]*root{}
	upgrade := r.Truthy(r.in.Upgrade)
	release := r.NewMap(present(map[string]value.Value{
		"Name":      r.circumstance(".Release.Name", ReleaseName),
		"Namespace": r.circumstance(".Release.Namespace", releaseNamespace),
		"Revision":  r.circumstance(".Release.Revision", 1),
		"Service":   r.circumstance(".Release.Service", "Helm"),
		"IsUpgrade": value.Boolean(upgrade),
		"IsInstall": value.Boolean(upgrade.Not()),
	}))
	shared := map[string]value.Value{"Release": release, "Capabilities": r.Cluster.Capabilities}
	r.buildRoot(r.program.Release.Root, r.Thaw(r.in.Values).(*value.Object), bdd.True, shared)
}

func (r *run) buildRoot(c *chart.Chart, values *value.Object, enabled bdd.Guard, shared map[string]value.Value) *value.Object {
	subcharts := map[string]value.Entry{}
	for _, sub := range c.Subcharts {
		own, ok := r.Field(values, sub.Name).(*value.Object)
		if !ok {
			own = r.NewMap(map[string]value.Entry{})
		}
		on := bdd.True
		if !r.IsFixed() && !sub.Library { // Helm has dropped those that are off, and nobody switches off a library
			on = r.switchedOn(sub, values)
		}
		if !value.IsPlain(r.in.Values) { // else Helm has copied the globals
			r.shareGlobals(sub, values, own)
		}
		subcharts[sub.Name] = value.Entry{Present: on, Value: r.Pick(on, r.buildRoot(sub, own, r.And(enabled, on), shared).AsMap(), nil)}
	}
	for _, missing := range c.Missing {
		if !r.IsFixed() {
			unknown := r.Blind(value.Map, "a missing dependency")
			subcharts[missing.Key] = value.Entry{Present: r.Has(unknown, missing.Key), Value: r.Thaw(r.Field(unknown, missing.Key))}
		}
		if !r.IsFixed() && value.IsPlain(r.in.Values) { // slots know this of themselves
			defaults := r.Blind(value.Map, "a value of a missing dependency")
			r.Link(values, missing.Key, r.Thaw(r.Merged(defaults, r.Freeze(r.Field(values, missing.Key)), true)))
		}
	}
	metadata := r.Thaw(r.circumstance(".Chart", c.Metadata)).(*value.Object)
	fields := present(map[string]value.Value{
		"Values": values.AsHelmValues(), "Chart": metadata, "Files": r.files(c), "Subcharts": r.NewMap(subcharts),
	})
	for name, v := range shared {
		fields[name] = value.Entry{Present: bdd.True, Value: v}
	}
	r.roots[c] = &root{r.NewMap(fields).AsHelmValues(), metadata, enabled}
	if _, known := r.facts.Enabled[c]; !known {
		r.facts.Enabled[c] = enabled
	}
	return r.roots[c].dot
}

func present(fields map[string]value.Value) map[string]value.Entry {
	entries := make(map[string]value.Entry, len(fields))
	for name, v := range fields {
		entries[name] = value.Entry{Present: bdd.True, Value: v}
	}
	return entries
}

// circumstance returns an input that proofs leave open and that a witness leaves alone.
func (r *run) circumstance(name string, preset any) value.Value {
	if r.IsFixed() {
		return preset
	}
	return value.NewSlot(value.Circumstance, name, preset, nil).Term()
}

func (r *run) files(c *chart.Chart) value.Value {
	if r.IsFixed() {
		return value.Files(c.Files)
	}
	return r.AnyFiles(c.Files)
}

// switchedOn follows Helm: the first condition that is a boolean decides, and failing that the tags do.
func (r *run) switchedOn(sub *chart.Chart, parentValues *value.Object) bdd.Guard {
	flag := func(from value.Value, path string) (is, on bdd.Guard) {
		for key := range strings.SplitSeq(path, ".") {
			from = r.Field(from, key)
		}
		r.Want(from, value.Bool)
		return r.Is(from, value.Bool), r.Truthy(from)
	}
	someOn, someOff := bdd.False, bdd.False
	for _, tag := range sub.Tags {
		is, on := flag(r.Field(r.in.Values, "tags"), tag)
		someOn, someOff = r.Or(someOn, r.And(is, on)), r.Or(someOff, r.And(is, on.Not()))
	}
	enabled := r.Or(someOn, someOff.Not())
	for _, condition := range slices.Backward(sub.Conditions) {
		is, on := flag(parentValues, condition)
		enabled = r.If(is, on, enabled)
	}
	return enabled
}

func (r *run) shareGlobals(sub *chart.Chart, parentValues, own *value.Object) {
	if !sub.Library {
		globals := r.Merged(r.Freeze(r.Field(own, "global")), r.Freeze(r.Field(parentValues, "global")), true)
		r.Link(own, "global", r.Thaw(globals))
	}
}

// enter readies the root for a file, and returns it with the guard under which Helm runs the file.
func (r *run) enter(file *Definition) (bdd.Guard, value.Value) {
	r.template = r.NewPerFile(map[string]any{"Name": file.Name, "BasePath": file.Chart.BasePath}, r.template)
	r.Link(r.roots[file.Chart].dot, "Template", r.template)
	return r.roots[file.Chart].enabled, r.roots[file.Chart].dot
}

func (r *run) isRoot(v value.Value) bool {
	if o, ok := v.(*value.Object); ok {
		for _, root := range r.roots {
			if root.dot.Same(o) {
				return true
			}
		}
	}
	return false
}

// lacksChartField reports whether v is .Chart and has no such field. Helm 3, where it is a struct, then fails.
func (r *run) lacksChartField(v value.Value, name string) bool {
	if o, ok := v.(*value.Object); ok && name[0] >= 'a' { // the struct's fields and methods are all capitalised
		for _, root := range r.roots {
			if root.metadata.Same(o) {
				return true
			}
		}
	}
	return false
}
