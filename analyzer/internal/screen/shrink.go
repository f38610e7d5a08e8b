package screen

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
func (sc *screener) again(s sighting, at source.Site, w *value.World) (_ sighting, found bool) {
	if !holds(w, s.file.Guard) {
		return s, false
	}
	v := sc.view(s.file, w)
	for _, d := range v.documents {
		if !slices.ContainsFunc(v.LeavesOf(d.Range), func(leaf *manifest.Part) bool { return leaf.At == at }) {
			continue
		}
		for _, defect := range d.defects() {
			next := sighting{v, defect, d.Range}
			if defect.Same(s.Defect) && (defect.Class == manifest.Unparsable || next.LeafAt(next.keyOffset()).At == at) {
				return next, true
			}
		}
	}
	return s, false
}

// shrink returns the defect in a world without a setting to spare, on the newest cluster if that will do.
func (sc *screener) shrink(s sighting) sighting {
	leaf, lines := s.LeafAt(s.keyOffset()), sc.where(s)
	there := leaf.Where(sc.Space)
	try := func(w *value.World) {
		if holds(w, there) {
			s, _ = sc.again(s, leaf.At, w)
		}
	}
	if len(s.world.Settings) > 0 {
		// Most often it takes only the settings that its own lines rest on.
		slots, _ := sc.Influences(value.Boolean(lines))
		slots = append(slots, sc.operands(s)...)
		try(s.world.Having(slices.DeleteFunc(slices.Clone(s.world.Settings), func(setting value.Setting) bool {
			return !slices.ContainsFunc(slots, setting.Slot.Within)
		})))
	}
	// The later settings go first, as they build on the earlier ones.
	for size := (len(s.world.Settings) + 1) / 2; size > 0; size = (size + 1) / 2 {
		for end := len(s.world.Settings); end > 0; end -= size {
			try(s.world.Having(slices.Delete(slices.Clone(s.world.Settings), max(0, end-size), end)))
		}
		if size == 1 {
			break
		}
	}
	if best := sc.packer.Start(lines); best != nil && (best.Kube != s.world.Kube || best.Helm != s.world.Helm) {
		try(best.Having(s.world.Settings))
	}
	return s
}

// onAffectedCluster moves a bad field to the newest version that serves its apiVersion and refuses the field.
func (sc *screener) onAffectedCluster(s sighting) (_ sighting, found bool) {
	api, _ := kube.Lookup(s.Type.APIVersion, s.Type.Kind)
	affected := func(k kube.Version) bool { return api.Served(k.Minor) }
	switch s.Field.Fault {
	case schema.TooNew:
		affected = func(k kube.Version) bool { return api.Served(k.Minor) && k.Minor < s.Field.Minor && sc.oldest > 0 }
		fallthrough
	case schema.Removed:
		if sc.isAskedFor(s) {
			return s, false
		}
	}
	if affected(sc.Kubes[s.world.Kube]) {
		return s, true
	}
	for i, k := range slices.Backward(sc.Kubes) {
		if affected(k) && k.Suffix == "" && k.Patch == 0 && sc.Kube.Fix(sc.finder.Searched, i) != bdd.False {
			if w := sc.NewWorld(i, s.world.Helm).Having(s.world.Settings); holds(w, sc.where(s)) {
				return sc.again(s, s.LeafAt(s.keyOffset()).At, w)
			}
		}
	}
	return s, false
}

// isAskedFor reports whether a field takes a setting that its document does not. Whoever makes that knows their cluster.
func (sc *screener) isAskedFor(s sighting) bool {
	document, _ := sc.Influences(value.Boolean(s.LeafAt(s.document.Start).Where(sc.Space)))
	return slices.ContainsFunc(s.world.Settings, func(setting value.Setting) bool { return !slices.ContainsFunc(document, setting.Slot.Within) })
}
