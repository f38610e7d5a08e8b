package heap

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// An access is a read of a table, or a write to it.
type access struct {
	table *table
	question
}

type question struct {
	reach reach
	key   string
}

// A reach says how much of a table is read.
type reach uint8

const (
	oneKey     reach = iota
	allKeys          // which keys there are
	allContent       // with all that lies below them
)

func (t *table) note(reach reach, key string) {
	if h := t.heap; t.age < h.traced {
		h.trace = append(h.trace, access{t, question{reach, key}})
	}
}

// A Memo keeps the results of one function by what it read of its argument, with the writes that it made.
//
// It is a decision tree. Each step asks one question of one of the maps that the answers so far have led to.
type Memo[T any] struct{ start step[T] }

type step[T any] struct {
	table int // counted in the order of discovery
	question
	next map[uint64]*step[T] // by the answer; nil for the end

	result T
	writes []rememberedWrite
}

type rememberedWrite struct {
	table int
	write
}

// Call returns what f does, and makes its writes. f says whether it has used nothing but arg, which makes it fit to remember.
func (m *Memo[T]) Call(h *Heap, arg value.Value, f func() (result T, pure bool)) T {
	start := len(h.trace)
	if result, ok := m.recall(h, arg); ok {
		return result
	}
	var result T
	var pure bool
	changes, accesses := h.traceOf(start, func() { result, pure = f() })
	if pure {
		m.remember(h, arg, accesses, result, changes)
	}
	h.trace = append(h.trace[:start], slices.DeleteFunc(accesses, func(a access) bool { return a.table.age >= h.traced })...)
	h.Apply(changes)
	return result
}

// traceOf is Try, and also returns the first access of each kind to the maps that were there before.
func (h *Heap) traceOf(start int, f func()) (changes Changes, accesses []access) {
	defer func(outer int) { h.traced = outer }(h.traced)
	h.trace, h.traced = h.trace[:start], h.age
	changes = h.Try(f)
	seen := map[access]bool{}
	for _, a := range h.trace[start:] {
		if !seen[a] {
			seen[a], accesses = true, append(accesses, a)
		}
	}
	return changes, accesses
}

func (m *Memo[T]) recall(h *Heap, arg value.Value) (result T, ok bool) {
	r := reader{heap: h}
	at := m.start.next[r.identify(arg)]
	for at != nil && at.next != nil {
		at = at.next[r.ask(r.tables[at.table], at.question)]
	}
	if at == nil {
		return result, false
	}
	for _, w := range at.writes {
		w.Cell.table = r.tables[w.table]
		w.Cell.table.removes = w.Cell.table.removes || w.entry.Present != bdd.True
		h.write(w.write)
	}
	return at.result, true
}

// remember asks the heap, which is again as the call found it, the questions that the call asked.
func (m *Memo[T]) remember(h *Heap, arg value.Value, accesses []access, result T, changes Changes) {
	r := reader{heap: h}
	var path []*step[T]
	answers := []uint64{r.identify(arg)}
	for _, a := range accesses {
		// Any other table was reached through one that was read whole.
		if i := slices.Index(r.tables, a.table); i >= 0 {
			path, answers = append(path, &step[T]{table: i, question: a.question, next: map[uint64]*step[T]{}}), append(answers, r.ask(a.table, a.question))
		}
	}
	end := &step[T]{result: result}
	for _, w := range changes {
		i := slices.Index(r.tables, w.table)
		if i < 0 || w.isLayer || value.HoldsMutable(w.entry.Value) {
			return
		}
		end.writes = append(end.writes, rememberedWrite{i, w})
	}
	at := &m.start
	if at.next == nil {
		at.next = map[uint64]*step[T]{}
	}
	for i, next := range append(path, end) {
		known := at.next[answers[i]]
		if known == nil {
			at.next[answers[i]], known = next, next
		}
		if at = known; at.next == nil || next.next == nil || at.table != next.table || at.question != next.question {
			return
		}
	}
}

// A reader turns what it reads into numbers that are equal for arguments which a function cannot tell apart.
type reader struct {
	heap   *Heap
	tables []*table
}

func (r *reader) ask(t *table, q question) (answer uint64) {
	r.heap.space.Spend(1)
	t.note(q.reach, q.key)
	switch q.reach {
	case oneKey:
		if entry, own := t.entries[q.key]; own {
			return value.Combine(uint64(entry.Present), r.identify(entry.Value))
		}
		return r.identify(r.heap.field(t.rest, q.key))
	case allKeys:
		for key, entry := range t.entries {
			answer += value.Combine(value.Hash(key), uint64(entry.Present))
		}
	case allContent:
		if !t.isPristine() {
			return value.Hash(t.Frozen())
		}
	}
	return answer
}

// identify knows a map by its layer and its place among those found so far. Its entries count only once they are read.
func (r *reader) identify(v value.Value) (id uint64) {
	switch v := v.(type) {
	case *Map:
		i := slices.Index(r.tables, v.table)
		if i < 0 {
			i, r.tables = len(r.tables), append(r.tables, v.table)
		}
		return value.Combine(v.rest.identity(), uint64(i)<<32|uint64(uint16(v.Label))<<1|uint64(bdd.Of(v.HelmValues)))
	case *value.Choice:
		if v.Table {
			break
		}
		for _, alt := range v.Alts {
			id = value.Combine(id+uint64(alt.Guard), r.identify(alt.Value))
		}
		return id
	case *value.List:
		r.heap.space.Spend(len(v.Items))
		for _, item := range v.Items {
			id = value.Combine(id+uint64(item.Guard)<<1+uint64(bdd.Of(item.Spliced)), r.identify(item.Value))
		}
		return ^id
	}
	return value.Hash(v)
}

func (l *layer) identity() uint64 {
	if l == nil {
		return 0
	}
	if l.hash == 0 {
		const large = 8 // such as the values of a run on fixed inputs, which are not worth hashing
		if table, _ := l.frozen.(map[string]any); len(table) >= large {
			l.hash = value.Combine(uint64(l.serial), 0)
		} else {
			l.hash = value.Hash(l.frozen)
		}
	}
	return l.hash
}
