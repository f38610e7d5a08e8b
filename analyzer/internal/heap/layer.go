package heap

import (
	"cmp"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A layer is the content of a map that is resolved key by key, when a key is first read.
// It is a frozen map, the merge of two layers, or a choice between two. Tables that share a layer share its nested maps.
type layer struct {
	frozen value.Value // the content, but for the keys in changed
	age    int
	serial int
	hash   uint64

	lower, upper *layer    // nil for a frozen map
	merges       bool      // upper is merged into lower
	overwrite    bool      // as by mergeOverwrite
	guard        bdd.Guard // or else it takes the place of lower where this holds

	fields  map[string]value.Value // live
	changed map[string]bool        // the keys below which a map has been written to
	// lent is set once a second table can reach the nested maps.
	lent bool
	// unknown marks the result of havoc.
	unknown bool
	// observed is set once a table has been asked anything while it had this layer.
	observed bool
	// holder is the layer that this one is the field of, under key. users are built on it.
	holder *layer
	key    string
	users  []*layer
}

func (h *Heap) newLayer(frozen value.Value) *layer {
	h.age++
	return &layer{frozen: frozen, age: h.age - 1, serial: h.age}
}

func (l *layer) content() value.Value {
	if l == nil {
		return nil
	}
	return l.frozen
}

// combine makes a layer of two, either of which may be nil for an empty one.
func (h *Heap) combine(lower, upper *layer, frozen func(lower, upper value.Value) value.Value) *layer {
	parts := [2]*layer{lower, upper}
	for i, part := range parts {
		if part == nil {
			parts[i] = h.newLayer(map[string]any{})
		}
	}
	l := h.newLayer(frozen(parts[0].frozen, parts[1].frozen))
	l.lower, l.upper = parts[0], parts[1]
	for _, part := range parts {
		part.users = append(part.users, l)
		for key := range part.changed {
			l.markChanged(key)
		}
	}
	return l
}

// pickLayer returns the layer that is then where g holds, and otherwise elsewhere.
func (h *Heap) pickLayer(g bdd.Guard, then, otherwise *layer) *layer {
	switch {
	case then == otherwise, g == bdd.True, then != nil && then.unknown:
		return then
	case g == bdd.False, otherwise != nil && otherwise.unknown:
		return otherwise
	}
	l := h.combine(otherwise, then, func(lower, upper value.Value) value.Value { return h.space.Pick(g, upper, lower) })
	l.guard = g
	return l
}

func (h *Heap) mergeLayers(dst, src *layer, overwrite bool) *layer {
	if src == nil {
		return dst
	}
	if src.lent = true; dst == nil && overwrite {
		return src
	}
	l := h.combine(dst, src, func(lower, upper value.Value) value.Value { return h.space.Merged(lower, upper, overwrite) })
	l.merges, l.overwrite = true, overwrite
	return l
}

// field returns the live value of a key. It is the same on each call.
func (h *Heap) field(l *layer, key string) value.Value {
	if l == nil {
		return nil
	}
	v, resolved := l.fields[key]
	if resolved {
		return v
	}
	switch s := h.space; {
	case l.lower == nil:
		v = h.thaw(s.Field(l.frozen, key), l, key)
	case l.merges:
		v = h.gather(h.mergedField(l, key), l, key)
	default:
		v = h.gather(s.Pick(l.guard, h.field(l.upper, key), h.field(l.lower, key)), l, key)
	}
	if l.fields == nil {
		l.fields = map[string]value.Value{}
	}
	l.fields[key] = v
	return v
}

// mergedField resolves a key that Merge left for later, as nothing else could see the maps below it.
// So those are as they were made, and a new map can stand for the result of merging them.
func (h *Heap) mergedField(l *layer, key string) value.Value {
	s := h.space
	deeper, replaced := s.MergeCases(l.lower.frozen, l.upper.frozen, key, l.overwrite)
	v := h.field(l.lower, key)
	if deeper == bdd.False && replaced == bdd.False {
		return v
	}
	offered := h.field(l.upper, key)
	if deeper != bdd.False {
		first := func(t *table) *layer { return t.first }
		dst, src := h.layerOf(v, first), h.layerOf(offered, first)
		if src != nil {
			merged := h.mergeLayers(cmp.Or(dst, h.newLayer(map[string]any{})), src, l.overwrite)
			merged.age, merged.holder, merged.key = l.age, l, key
			v = s.Pick(deeper, h.mapOf(merged), v)
		}
	}
	return s.Pick(replaced, offered, v)
}

// layerOf joins a layer of each map among the alternatives of a live value.
func (h *Heap) layerOf(v value.Value, which func(*table) *layer) (joined *layer) {
	for i, alt := range value.Alts(v) {
		var l *layer
		if m, ok := alt.Value.(*Map); ok {
			l = which(m.table)
		}
		if i == 0 {
			joined = l
		} else {
			joined = h.pickLayer(alt.Guard, l, joined)
		}
	}
	return joined
}

// markChanged notes that a map below a key is no longer what the frozen content says.
func (l *layer) markChanged(key string) {
	if l == nil || l.changed[key] {
		return
	}
	if l.changed == nil {
		l.changed = map[string]bool{}
	}
	l.changed[key] = true
	l.holder.markChanged(l.key)
	for _, user := range l.users {
		user.markChanged(key)
	}
}

// walk visits once each layer that l is made of, and says whether another table can reach it.
func (l *layer) walk(visit func(part *layer, lent bool)) {
	seen := map[*layer]bool{}
	var descend func(*layer, bool)
	descend = func(part *layer, lent bool) {
		if part == nil {
			return
		}
		lent = lent || part.lent
		if wasLent, known := seen[part]; !known || lent && !wasLent {
			seen[part] = lent
			visit(part, lent)
			descend(part.lower, lent)
			descend(part.upper, lent)
		}
	}
	descend(l, false)
}

// sharedKeys returns the keys whose maps something else may hold: those that were read, and the known ones of a lent layer.
func (l *layer) sharedKeys() (keys []string) {
	l.walk(func(part *layer, lent bool) {
		for key, v := range part.fields {
			if holdsMap(v) {
				keys = append(keys, key)
			}
		}
		if lent && part.lower == nil {
			keys = append(keys, value.KeysOfMaps(part.frozen)...)
		}
	})
	return keys
}

func holdsMap(v value.Value) bool {
	return slices.ContainsFunc(value.Alts(v), func(alt value.Alt) bool {
		m, isMap := alt.Value.(*Map)
		if slot := value.SlotOf(alt.Value); isMap && slot != nil && m.heap.space.Mode == value.Reasonable && m.isPristine() {
			return !slot.Untyped() || len(slot.Children()) > 0 // nobody gives a map where the chart looks for none
		}
		return isMap
	})
}
