package heap

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// To havoc a place is to make its content unknown. Only proofs do so.
//
// A proof cannot tell which of the maps that come from its inputs are one and the same: an element of a loop may be
// a key that is read by name. So a write to any such map havocs all the others.

func (t *table) isInput() bool {
	return t.heap.space.Mode == value.AnyInput && t.first != nil && !value.IsPlain(t.first.frozen)
}

// noteInput takes a new table. If it was read from a map that is older than some write, that may have changed it.
func (h *Heap) noteInput(t *table) {
	if !t.isInput() {
		return
	}
	if h.inputs = append(h.inputs, t); t.age < h.havocAge {
		t.rest = h.unknownLayer()
	}
}

func (h *Heap) unknownLayer() *layer {
	l := h.newLayer(h.space.Unknown(value.AnyKind))
	l.unknown = true
	return l
}

func (t *table) havoc() {
	if len(t.entries) == 0 && t.rest != nil && t.rest.unknown && !t.rest.observed && t.rest.fields == nil {
		return // nothing is known of it yet
	}
	for _, key := range sortedKeys(t.entries) {
		t.heap.write(write{Cell: Cell{table: t, key: key}})
	}
	t.heap.space.Spend(budget.StepsPerHavoc)
	t.setRest(t.heap.unknownLayer())
}

func (h *Heap) havocAliases(written *table) {
	if written.isInput() {
		h.havocInputs(written)
	}
}

// havocInputs spares one table, which may be nil.
func (h *Heap) havocInputs(spared *table) {
	if h.space.Mode != value.AnyInput {
		return
	}
	h.havocAge, h.havocs = h.age, h.havocs+1
	h.space.Spend(len(h.inputs) / 8)
	for _, t := range h.inputs {
		if t != spared {
			t.havoc()
		}
	}
}

// Cells adds the places that were changed to those that are listed.
func (changes Changes) Cells(cells []Cell) []Cell {
	for _, w := range changes {
		if w.table.isInput() {
			w.Cell = Cell{}
		}
		if w.table != nil {
			w.table.heap.space.Spend(len(cells) / 16)
		}
		if !slices.Contains(cells, w.Cell) {
			cells = append(cells, w.Cell)
		}
	}
	return cells
}

// Havoc makes a place unknown.
func (h *Heap) Havoc(c Cell) {
	switch {
	case c.table == nil:
		h.havocInputs(nil)
	case c.isLayer:
		c.table.havoc()
	default:
		c.table.HavocKey(c.key)
	}
}

// HavocKey makes one key unknown.
func (t *table) HavocKey(key string) {
	s := t.heap.space
	unknown := s.Unknown(value.Map)
	t.removes = true
	t.store(key, value.Entry{Present: s.Has(unknown, key), Value: t.heap.Thaw(s.Field(unknown, key))})
}
