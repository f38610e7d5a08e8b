package value

import (
	"maps"
	"slices"
)

// A Setting gives a slot a plain value.
type Setting struct {
	Slot  *Slot
	Value any
}

// A touch says how the settings of a world bear on one slot.
type touch struct {
	own   int     // one more than the index of its setting, or 0
	below []*Slot // the children that settings lie in
}

// Having returns the world of the same versions that has just these settings, which it keeps.
func (w *World) Having(settings []Setting) *World {
	return &World{Kube: w.Kube, Helm: w.Helm, Settings: settings, space: w.space}
}

// With returns a world that differs by one setting.
func (w *World) With(setting Setting) *World {
	next := w.Without(setting.Slot)
	next.Settings = append(next.Settings, setting)
	return next
}

// Without returns a world in which a slot has no setting.
func (w *World) Without(slot *Slot) *World {
	return w.Having(slices.DeleteFunc(slices.Clone(w.Settings), func(s Setting) bool { return s.Slot == slot }))
}

// indexAll readies touched and changes.
func (w *World) indexAll() {
	if w.touched == nil && len(w.Settings) > 0 {
		w.touched = map[*Slot]touch{}
		for i := range w.Settings {
			w.index(i)
		}
	}
}

func (w *World) touchOf(slot *Slot) touch {
	if w.indexAll(); !w.changes.has(slot.bit) {
		return touch{}
	}
	return w.touched[slot]
}

func (w *World) index(i int) {
	slot := w.Settings[i].Slot
	for above := slot; above != nil; above = above.Parent {
		w.changes.add(above.bit)
	}
	t, known := w.touched[slot]
	w.touched[slot] = touch{i + 1, t.below}
	for ; !known && slot.Parent != nil; slot = slot.Parent {
		t, known = w.touched[slot.Parent]
		w.touched[slot.Parent] = touch{t.own, append(t.below, slot)}
	}
}

// Changes reports whether a setting lies at a slot or below it.
func (w *World) Changes(slot *Slot) bool {
	t := w.touchOf(slot)
	return t.own > 0 || len(t.below) > 0
}

// ValueOf returns what a slot holds, with the settings below it applied.
func (w *World) ValueOf(slot *Slot) any {
	current, t := slot.Default, w.touchOf(slot)
	if t.own > 0 {
		current = w.Settings[t.own-1].Value
	}
	if len(t.below) == 0 {
		return current
	}
	if t.below[0].Index >= 0 {
		return w.listOf(slot, t.below)
	}
	table := map[string]any{}
	if inherited, ok := current.(map[string]any); ok {
		maps.Copy(table, inherited)
	}
	for _, child := range t.below {
		if child.Index < 0 {
			table[child.Key] = w.ValueOf(child)
		}
	}
	return table
}

// listOf builds a list up to its last changed element. An element without a value repeats that one.
func (w *World) listOf(slot *Slot, changed []*Slot) []any {
	last := slices.MaxFunc(changed, func(a, b *Slot) int { return a.Index - b.Index })
	list := make([]any, last.Index+1)
	for i := range list {
		if list[i] = w.ValueOf(slot.Element(i)); list[i] == nil {
			list[i] = w.ValueOf(last)
		}
	}
	return list
}

// Identity is equal for worlds that have the same versions and settings.
func (w *World) Identity() uint64 {
	id := Combine(uint64(w.Kube), uint64(w.Helm))
	for _, setting := range w.Settings {
		id += Combine(Hash(setting.Slot), Hash(setting.Value))
	}
	return id
}
