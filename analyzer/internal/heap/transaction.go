package heap

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A Cell is one key of a map, or its layer. The zero cell stands for all inputs: see havoc.go.
type Cell struct {
	table   *table
	key     string
	isLayer bool
}

// A write is a state of a cell.
type write struct {
	Cell
	entry value.Entry
	own   bool // the table has the entry, and does not leave the key to its layer
	rest  *layer
	// spared holds only where the write leaves the cell as it was, since it stands in an arm that is not taken.
	spared bdd.Guard
}

func (c Cell) state() write {
	if c.isLayer {
		return write{Cell: c, rest: c.table.rest}
	}
	entry, own := c.table.entries[c.key]
	return write{Cell: c, entry: entry, own: own}
}

func (t *table) store(key string, entry value.Entry) {
	t.heap.write(write{Cell: Cell{table: t, key: key}, entry: entry, own: entry.Present != bdd.False || t.rest != nil})
}

func (t *table) setRest(rest *layer) {
	t.heap.write(write{Cell: Cell{table: t, isLayer: true}, rest: rest})
}

func (h *Heap) write(w write) {
	t := w.table
	if t.note(oneKey, w.key); t.age < h.journalled {
		old := w.state()
		old.spared = w.spared
		h.journal = append(h.journal, old)
	}
	if h.put(w); t.first != nil {
		t.first.holder.markChanged(t.first.key)
	}
}

func (h *Heap) put(w write) {
	switch t := w.table; {
	case w.isLayer:
		t.rest = w.rest
	case !w.own:
		delete(t.entries, w.key)
	case t.entries == nil:
		t.entries = map[string]value.Entry{w.key: w.entry}
	default:
		t.entries[w.key] = w.entry
	}
	h.clock++
}

// Changes are what a transaction has done to the maps that were there before it.
type Changes []write

// Try runs f, and then takes back and returns its changes. If f panics, they are only taken back.
func (h *Heap) Try(f func()) (changes Changes) {
	start, outer := len(h.journal), h.journalled
	h.journalled = h.age
	defer func() { changes, h.journalled = h.rewind(start), outer }()
	f()
	return nil
}

func (h *Heap) rewind(start int) (changes Changes) {
	undo := h.journal[start:]
	if len(undo) == 0 {
		return nil
	}
	spared := make(map[Cell]bdd.Guard, len(undo))
	for _, old := range undo {
		if g, seen := spared[old.Cell]; seen {
			spared[old.Cell] = h.space.And(g, old.spared)
		} else {
			spared[old.Cell] = old.spared
			if now := old.state(); now.own != old.own || now.rest != old.rest || now.entry.Present != old.entry.Present || !value.Identical(now.entry.Value, old.entry.Value) {
				changes = append(changes, now)
			}
		}
	}
	for i, w := range changes {
		changes[i].spared = spared[w.Cell]
	}
	for _, old := range slices.Backward(undo) {
		h.put(old)
	}
	h.journal = h.journal[:start]
	return changes
}

// Where returns a guard that holds wherever some changes have an effect, and maybe elsewhere.
func (h *Heap) Where(changes Changes) (g bdd.Guard) {
	for _, w := range changes {
		if g = h.space.Or(g, w.spared.Not()); h.space.Exceeds(g, budget.ValueNodes) {
			return bdd.True
		}
	}
	return g
}

// Apply makes changes that Try has returned.
func (h *Heap) Apply(changes Changes) {
	for _, w := range changes {
		h.write(w)
	}
}

// Under runs f so that its writes happen only where g holds.
func (h *Heap) Under(g bdd.Guard, f func()) {
	if g == bdd.True {
		f()
	} else if g != bdd.False {
		h.Join(g, h.Try(f), nil)
	}
}

// Join makes one set of changes where g holds, and the other elsewhere.
func (h *Heap) Join(g bdd.Guard, then, otherwise Changes) {
	if g == bdd.True || then == nil && otherwise == nil {
		h.Apply(then)
		return
	}
	s, sides := h.space, [2]map[Cell]write{{}, {}}
	var cells []Cell
	for i, changes := range []Changes{then, otherwise} {
		for _, w := range changes {
			if _, known := sides[0][w.Cell]; !known {
				cells = append(cells, w.Cell)
			}
			sides[i][w.Cell] = w
		}
	}
	stateIn := func(side int, c Cell) write {
		if w, changed := sides[side][c]; changed {
			return w
		}
		kept := c.state()
		kept.spared = bdd.True
		return kept
	}
	joined := make(Changes, len(cells))
	for i, c := range cells {
		s.Spend(1)
		a, b := stateIn(0, c), stateIn(1, c)
		if spared := s.If(g, a.spared, b.spared); !s.Exceeds(spared, budget.ValueNodes) {
			joined[i].spared = spared
		}
		if joined[i].Cell = c; c.isLayer {
			joined[i].rest = h.pickLayer(g, a.rest, b.rest)
			continue
		}
		for side, w := range []*write{&a, &b} {
			if rest := stateIn(side, Cell{table: c.table, isLayer: true}).rest; !w.own {
				w.entry = value.Entry{Present: s.Has(rest.content(), c.key), Value: h.field(rest, c.key)}
			}
		}
		joined[i].own = true
		joined[i].entry = value.Entry{Present: s.Shorten(s.If(g, a.entry.Present, b.entry.Present), budget.ValueNodes), Value: h.Pick(g, a.entry.Value, b.entry.Value)}
	}
	h.Apply(joined)
}

// Obscure makes the maps that were written opaque, so that whatever reads them later does not work through how they were built.
func (h *Heap) Obscure(changes Changes) {
	for _, w := range changes {
		if entry := w.state().entry; !w.isLayer && h.space.Kinds(entry.Value)&value.Map != 0 {
			if frozen := h.space.Freeze(entry.Value); !value.IsPlain(frozen) {
				w.table.store(w.key, value.Entry{Present: entry.Present, Value: h.Thaw(h.space.Opaque(frozen))})
			}
		}
	}
}
