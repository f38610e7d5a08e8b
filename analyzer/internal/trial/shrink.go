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

// again looks in another world for the defect that a node has a part in. If there is none, it returns s.
func (t *Trial) again(s sighting, at source.Site, w *value.World) (_ sighting, found bool) {
	if !holds(w, s.file.Guard) {
		return s, false
	}
	for _, next := range t.sightings(t.view(s.file, w), at) {
		if next.Same(s.Defect) && (next.Class == manifest.Unparsable || next.LeafAt(next.keyOffset()).At == at) {
			return next, true
		}
	}
	return s, false
}

// shrink returns the defect in a world without a setting to spare, on the newest cluster if that will do.
func (t *Trial) shrink(s sighting) sighting {
	leaf, lines := s.LeafAt(s.keyOffset()), t.where(s)
	there := leaf.Where(t.space)
	try := func(w *value.World) {
		if holds(w, there) {
			s, _ = t.again(s, leaf.At, w)
		}
	}
	for _, setting := range slices.Backward(s.world.Settings) { // the later ones build on the earlier ones
		try(s.world.Without(setting.Slot))
	}
	if best := t.sketcher.Versions(lines); best != nil && (best.Kube != s.world.Kube || best.Helm != s.world.Helm) {
		try(best.Having(s.world.Settings))
	}
	return s
}

// onAffectedCluster moves a bad field to the newest version that serves its apiVersion and refuses the field.
func (t *Trial) onAffectedCluster(s sighting) (_ sighting, found bool) {
	api, _ := kube.Lookup(s.Type.APIVersion, s.Type.Kind)
	affected := func(k kube.Version) bool { return api.Served(k.Minor) }
	switch s.Field.Fault {
	case schema.TooNew:
		affected = func(k kube.Version) bool { return api.Served(k.Minor) && k.Minor < s.Field.Minor && t.Oldest > 0 }
		fallthrough
	case schema.Removed:
		if t.isAskedFor(s) {
			return s, false
		}
	}
	if affected(t.space.Kubes[s.world.Kube]) {
		return s, true
	}
	for i, k := range slices.Backward(t.space.Kubes) {
		if affected(k) && k.Suffix == "" && k.Patch == 0 && t.space.Kube.Fix(t.finder.Searched, i) != bdd.False {
			if w := t.space.NewWorld(i, s.world.Helm).Having(s.world.Settings); holds(w, t.where(s)) {
				return t.again(s, s.LeafAt(s.keyOffset()).At, w)
			}
		}
	}
	return s, false
}

// isAskedFor reports whether a field takes a setting that its document does not. Whoever makes that knows their cluster.
func (t *Trial) isAskedFor(s sighting) bool {
	document, _ := t.space.Influences(value.Boolean(s.LeafAt(s.document.Start).Where(t.space)))
	return slices.ContainsFunc(s.world.Settings, func(setting value.Setting) bool { return !slices.ContainsFunc(document, setting.Slot.Within) })
}
