package heap

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A Memo keeps the results of one function by what it read of its argument, with the writes that it made.
//
// It is a decision tree. Each read asks one question of one of the maps that the answers so far have led to.
type Memo[T any] struct {
	byArgument map[uint64]*path[T]
}

// A path is the reads of one call, from where it parts from an earlier one.
type path[T any] struct {
	reads  []read
	forks  map[fork]*path[T]
	result T
	writes []rememberedWrite
}

type read struct {
	table int // counted in the order of discovery
	question
	answer uint64
}

// A fork is another answer to one of the reads of a path.
type fork struct {
	position int
	answer   uint64
}

type rememberedWrite struct {
	table int
	write
}

// Call returns what f does, and makes its writes. f says whether it has used nothing but arg, which makes it fit to remember.
func (m *Memo[T]) Call(h *Heap, arg value.Value, f func() (result T, pure bool)) T {
	if known := m.recall(h, arg); known != nil {
		return known.result
	}
	var result T
	var changes Changes
	h.traceOf(func() {
		var pure bool
		havocs := h.havocs
		if changes = h.Try(func() { result, pure = f() }); pure && h.havocs == havocs {
			m.remember(h, arg, result, changes)
		}
	})
	h.Apply(changes)
	return result
}

// recall returns the end of the path that the heap leads along, whose writes it makes, or nil.
func (m *Memo[T]) recall(h *Heap, arg value.Value) *path[T] {
	r := reader{heap: h}
	at := m.byArgument[r.identify(arg)]
	for i := 0; at != nil && i < len(at.reads); i++ {
		if answer := r.ask(r.tables[at.reads[i].table], at.reads[i].question); answer != at.reads[i].answer {
			at, i = at.forks[fork{i, answer}], -1
		}
	}
	if at == nil {
		return nil
	}
	for _, w := range at.writes {
		w.Cell.table = r.tables[w.table]
		w.Cell.table.removes = w.Cell.table.removes || w.entry.Present != bdd.True
		h.write(w.write)
	}
	return at
}

// remember asks the heap, which is again as the call found it, the questions that the call asked.
func (m *Memo[T]) remember(h *Heap, arg value.Value, result T, changes Changes) {
	r, accesses := reader{heap: h}, h.trace[h.traceStart:]
	argument := r.identify(arg)
	p := &path[T]{reads: make([]read, 0, len(accesses)), result: result}
	for _, a := range accesses {
		// Any other table was reached through one that was read whole.
		if i := slices.Index(r.tables, a.table); i >= 0 {
			p.reads = append(p.reads, read{i, a.question, r.ask(a.table, a.question)})
		}
	}
	for _, w := range changes {
		i := slices.Index(r.tables, w.table)
		if i < 0 || w.isLayer || value.HoldsMutable(w.entry.Value) {
			return
		}
		p.writes = append(p.writes, rememberedWrite{i, w})
	}
	if m.byArgument == nil {
		m.byArgument = map[uint64]*path[T]{}
	}
	if first := m.byArgument[argument]; first != nil {
		first.add(p)
	} else {
		m.byArgument[argument] = p
	}
}

// add hangs another path on where an answer differs first. One that asks other questions before that is dropped.
func (p *path[T]) add(other *path[T]) {
	for i, ours := range p.reads[:min(len(p.reads), len(other.reads))] {
		theirs := other.reads[i]
		if theirs.table != ours.table || theirs.question != ours.question {
			return
		}
		if theirs.answer == ours.answer {
			continue
		}
		if other.reads = other.reads[i+1:]; p.forks == nil {
			p.forks = map[fork]*path[T]{}
		}
		if next := p.forks[fork{i, theirs.answer}]; next != nil {
			next.add(other)
		} else {
			p.forks[fork{i, theirs.answer}] = other
		}
		return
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
