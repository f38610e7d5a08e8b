package trial

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/source"
)

// again looks in another assignment for the defect that a node has a part in. If there is none, it returns o.
func (t *Trial) again(o occurrence, at source.Site, a *value.Assignment) (_ occurrence, found bool) {
	if !a.Meets(o.file.Guard) {
		return o, false
	}
	for _, next := range t.occurrences(t.view(o.file, a), at) {
		if next.Same(o.Defect) && (next.Class == manifest.Unparsable || next.LeafAt(next.keyOffset()).At == at) {
			return next, true
		}
	}
	return o, false
}

// shrink returns the defect in an assignment without a setting to spare, on the newest cluster if that will do.
func (t *Trial) shrink(o occurrence) occurrence {
	leaf, lines := o.LeafAt(o.keyOffset()), t.where(o)
	there := leaf.Where(t.space)
	try := func(a *value.Assignment) {
		if a.Meets(there) {
			o, _ = t.again(o, leaf.At, a)
		}
	}
	for _, setting := range slices.Backward(o.assignment.Settings) { // the later ones build on the earlier ones
		try(o.assignment.Without(setting.Slot))
	}
	if best := t.sketcher.Versions(lines); best != nil && (best.Kube != o.assignment.Kube || best.Helm != o.assignment.Helm) {
		try(best.Having(o.assignment.Settings))
	}
	return o
}

// onAffectedCluster moves a bad field to the newest version that serves its apiVersion and refuses the field.
func (t *Trial) onAffectedCluster(o occurrence) (_ occurrence, found bool) {
	api, builtIn := kube.Lookup(o.Type.APIVersion, o.Type.Kind)
	if !builtIn {
		return o, true
	}
	affected := func(k kube.Version) bool { return api.Served(k.Minor) }
	switch o.Field.Fault {
	case schema.Unknown:
		// The chart falls back on an older apiVersion for this cluster, and the field is one of the newer.
		if slices.Contains(o.Field.Elsewhere, kube.ServedFor(o.Type.Kind, kube.NewestMinor)) && o.assignment.Kube < t.sketcher.Versions(bdd.True).Kube && t.isAskedFor(o) {
			return o, false
		}
	case schema.TooNew:
		affected = func(k kube.Version) bool { return api.Served(k.Minor) && k.Minor < o.Field.Minor && t.Oldest > 0 }
		fallthrough
	case schema.Removed:
		if t.isAskedFor(o) {
			return o, false
		}
	}
	if affected(t.space.Kubes[o.assignment.Kube]) {
		return o, true
	}
	for i, k := range slices.Backward(t.space.Kubes) {
		if affected(k) && k.Suffix == "" && k.Patch == 0 && t.space.Kube.Fix(t.finder.Searched, i) != bdd.False {
			if a := t.space.NewAssignment(i, o.assignment.Helm).Having(o.assignment.Settings); a.Meets(t.where(o)) {
				return t.again(o, o.LeafAt(o.keyOffset()).At, a)
			}
		}
	}
	return o, false
}

// isAskedFor reports whether a field takes a setting that its document does not. Whoever makes that knows their cluster.
func (t *Trial) isAskedFor(o occurrence) bool {
	document, _ := t.space.Influences(value.Boolean(o.LeafAt(o.document.Start).Where(t.space)))
	return slices.ContainsFunc(o.assignment.Settings, func(setting value.Setting) bool { return !slices.ContainsFunc(document, setting.Slot.Within) })
}
