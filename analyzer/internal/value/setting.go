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

// A touch says how the settings of an assignment bear on one slot.
type touch struct {
	own   int     // one more than the index of its setting, or 0
	below []*Slot // the children that settings lie in
}

// Having returns the assignment of the same versions that has just these settings, which it keeps.
func (a *Assignment) Having(settings []Setting) *Assignment {
	return &Assignment{Kube: a.Kube, Helm: a.Helm, Settings: settings, space: a.space}
}

// With returns an assignment that differs by one setting.
func (a *Assignment) With(setting Setting) *Assignment {
	next := a.Without(setting.Slot)
	next.Settings = append(next.Settings, setting)
	return next
}

// Without returns an assignment in which a slot has no setting.
func (a *Assignment) Without(slot *Slot) *Assignment {
	return a.Having(slices.DeleteFunc(slices.Clone(a.Settings), func(s Setting) bool { return s.Slot == slot }))
}

// Shrink returns the assignment without each setting that it can do without and still pass a test. The later ones go first, as they build on the earlier.
func (a *Assignment) Shrink(passes func(*Assignment) bool) *Assignment {
	for _, setting := range slices.Backward(a.Settings) {
		if smaller := a.Without(setting.Slot); passes(smaller) {
			a = smaller
		}
	}
	return a
}

// indexAll readies touched and changes.
func (a *Assignment) indexAll() {
	if a.touched == nil && len(a.Settings) > 0 {
		a.touched = make(map[*Slot]touch, 3*len(a.Settings)) // with their parents
		for i := range a.Settings {
			a.index(i)
		}
	}
}

func (a *Assignment) touchOf(slot *Slot) touch {
	if a.indexAll(); !a.changes.has(slot.bit) {
		return touch{}
	}
	return a.touched[slot]
}

func (a *Assignment) index(i int) {
	slot := a.Settings[i].Slot
	for above := slot; above != nil; above = above.Parent {
		a.changes.add(above.bit)
	}
	t, known := a.touched[slot]
	a.touched[slot] = touch{i + 1, t.below}
	for ; !known && slot.Parent != nil; slot = slot.Parent {
		t, known = a.touched[slot.Parent]
		a.touched[slot.Parent] = touch{t.own, append(t.below, slot)}
	}
}

// Changes reports whether a setting lies at a slot or below it.
func (a *Assignment) Changes(slot *Slot) bool {
	t := a.touchOf(slot)
	return t.own > 0 || len(t.below) > 0
}

// ValueOf returns what a slot holds, with the settings below it applied.
func (a *Assignment) ValueOf(slot *Slot) any {
	current, t := slot.Default, a.touchOf(slot)
	if t.own > 0 {
		current = a.Settings[t.own-1].Value
	}
	if len(t.below) == 0 {
		return current
	}
	if t.below[0].Index >= 0 {
		return a.listOf(slot, t.below)
	}
	table := map[string]any{}
	if inherited, ok := current.(map[string]any); ok {
		maps.Copy(table, inherited)
	}
	for _, child := range t.below {
		if child.Index < 0 {
			table[child.Key] = a.ValueOf(child)
		}
	}
	return table
}

// listOf builds a list up to its last changed element. An element without a value repeats that one.
func (a *Assignment) listOf(slot *Slot, changed []*Slot) []any {
	last := slices.MaxFunc(changed, func(x, y *Slot) int { return x.Index - y.Index })
	list := make([]any, last.Index+1)
	for i := range list {
		if list[i] = a.ValueOf(slot.Element(i)); list[i] == nil {
			list[i] = a.ValueOf(last)
		}
	}
	return list
}

// Identity is equal for assignments that have the same versions and settings.
func (a *Assignment) Identity() uint64 {
	id := Combine(uint64(a.Kube), uint64(a.Helm))
	for _, setting := range a.Settings {
		id += Combine(Hash(setting.Slot), Hash(setting.Value))
	}
	return id
}
