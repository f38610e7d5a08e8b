// Package heap holds the maps that templates can write to, shared exactly as in Go.
//
// A write is unconditional. To make one under a guard, the interpreter runs each arm of a branch
// as a transaction and joins their changes, so code inside an arm sees plain results of its own writes.
package heap

import (
	"maps"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A Heap owns the maps of one run.
type Heap struct {
	space *value.Space
	age   int // how many tables and layers have been made
	clock int // how many writes have been made or undone

	journal []write
	// journalled and traced are ages. Writes to older tables are journalled, and reads of older ones traced.
	journalled, traced int
	trace              []traceEntry
	traceStart         int // where the running call's part of the trace begins

	inputs   []*table // see havoc.go
	havocAge int
	havocs   int
}

// New returns an empty heap.
func New(space *value.Space) *Heap { return &Heap{space: space} }

// A Map is a reference to a table. One that was read from the user's values may turn out to be no map at all.
type Map struct {
	*table
	// HelmValues marks Helm's own map type, which has methods and which dig rejects.
	HelmValues bool
}

// A table has the entries that the chart wrote, on top of a layer that holds the rest.
type table struct {
	heap    *Heap
	age     int
	entries map[string]value.Entry
	rest    *layer // nil if there are no other keys
	first   *layer // what rest was when the table was made
	removes bool   // an entry may hide a key of rest
	// Label tells the interpreter's own maps, such as a root, from others with the same content. It is 0 for those.
	Label int

	accesses *access

	frozen   value.Value
	frozenAt int // one more than the clock when frozen was made
	freezing bool
}

// NewMap returns a new map with the entries, which it keeps.
func (h *Heap) NewMap(entries map[string]value.Entry) *Map {
	h.age++
	return &Map{table: &table{heap: h, age: h.age - 1, entries: entries}}
}

func (h *Heap) mapOf(l *layer) *Map {
	t := &table{heap: h, age: l.age, rest: l, first: l}
	h.noteInput(t)
	return &Map{table: t}
}

// AsMap returns the same map without Helm's methods.
func (m *Map) AsMap() *Map { return &Map{table: m.table} }

// AsHelmValues returns the same map with Helm's methods.
func (m *Map) AsHelmValues() *Map { return &Map{m.table, true} }

// Field implements value.Mutable.
func (t *table) Field(key string) value.Value {
	t.note(oneKey, key)
	if entry, own := t.entries[key]; own {
		return entry.Value
	}
	return t.heap.field(t.rest, key)
}

// Has implements value.Mutable.
func (t *table) Has(key string) bdd.Guard {
	t.note(oneKey, key)
	if entry, own := t.entries[key]; own {
		return entry.Present
	}
	return t.heap.space.Has(t.rest.content(), key)
}

// Origin implements value.Mutable.
func (t *table) Origin() value.Value {
	if t.rest == nil {
		return map[string]any(nil)
	}
	return t.rest.frozen
}

// Outline implements value.Mutable.
func (t *table) Outline() value.Value {
	if t.note(allKeys, ""); len(t.entries) == 0 {
		return t.Origin()
	}
	keys := make(map[string]value.Entry, len(t.entries))
	for key, entry := range t.entries {
		keys[key] = value.Entry{Present: entry.Present}
	}
	return t.heap.space.NewRecord(t.rest.content(), keys, t.removes)
}

// Truthy implements value.Mutable.
func (t *table) Truthy() bdd.Guard {
	certain := ""
	for key, entry := range t.entries {
		if entry.Present == bdd.True && (certain == "" || key < certain) {
			certain = key
		}
	}
	if certain != "" { // a helper that asks this does not depend on the other keys
		return t.Has(certain)
	}
	return t.heap.space.Truthy(t.Outline())
}

// Written returns what the chart itself has put into the map, and whether there may be more. That counts as no read.
func (t *table) Written() (entries map[string]value.Entry, open bool) {
	return t.entries, t.rest != nil
}

// Set gives a key a live value.
func (t *table) Set(key string, v value.Value) {
	t.Link(key, v)
	t.heap.havocAliases(t)
}

// Link is Set for what a map holds from the start, so that nothing else can have seen it otherwise.
func (t *table) Link(key string, v value.Value) {
	t.store(key, value.Entry{Present: bdd.True, Value: v})
}

// Unset removes a key.
func (t *table) Unset(key string) {
	t.removes = true
	t.store(key, value.Entry{})
	t.heap.havocAliases(t)
}

// SetComputed is Set for a frozen key that inputs decide, or Unset if the entry is not present.
func (t *table) SetComputed(key value.Value, entry value.Entry) {
	h, s := t.heap, t.heap.space
	if s.Mode == value.AnyInput {
		t.havoc()
		h.havocAliases(t)
		return
	}
	t.note(allKeys, "")
	for _, name := range sortedKeys(t.entries, t.rest.sharedKeys()) {
		same := s.Equals(key, name)
		t.removes = true
		t.store(name, value.Entry{Present: s.If(same, entry.Present, t.Has(name)), Value: s.Pick(same, entry.Value, t.Field(name))})
	}
	entry.Value = s.Freeze(entry.Value)
	t.setRest(h.newLayer(s.Stored(t.Origin(), key, entry)))
}

// Copy returns a new map with the same content, which shares its nested maps with v. Alternatives that are no maps are empty.
func (h *Heap) Copy(v value.Value) *Map {
	copied := h.NewMap(nil)
	h.Merge(copied, v, true)
	return copied
}

func sortedKeys[V any](table map[string]V, more ...[]string) []string {
	keys := slices.AppendSeq(slices.Concat(more...), maps.Keys(table))
	slices.Sort(keys)
	return slices.Compact(keys)
}
