package heap

// A question is what is read of a table. A write counts as a read too.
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

// An access is a question that has been put to a table.
type access struct {
	table *table
	question
	next     *access // of the same table
	position int     // the last that it had in the trace
}

// A traceEntry is the first such access of a call.
type traceEntry struct {
	*access
	outerPosition int // what position was before
}

// note adds an access to the trace of the running call, unless that has made the table or has the access already.
func (t *table) note(reach reach, key string) {
	if t.rest != nil {
		t.rest.observed = true
	}
	h, q := t.heap, question{reach, key}
	if t.age >= h.traced {
		return
	}
	a := t.accesses
	for a != nil && a.question != q {
		a = a.next
	}
	if a == nil {
		a = &access{t, q, t.accesses, -1}
		t.accesses = a
	}
	h.record(a)
}

func (h *Heap) record(a *access) {
	if a.position < h.traceStart {
		h.trace = append(h.trace, traceEntry{a, a.position})
		a.position = len(h.trace) - 1
	}
}

// traceOf runs f with a trace of its own, and then adds that to the trace of the caller.
func (h *Heap) traceOf(f func()) {
	outerAge, outerStart := h.traced, h.traceStart
	h.traced, h.traceStart = h.age, len(h.trace)
	defer func() {
		own := h.trace[h.traceStart:]
		h.trace, h.traced, h.traceStart = h.trace[:h.traceStart], outerAge, outerStart
		for _, entry := range own {
			if entry.position = entry.outerPosition; entry.table.age < h.traced {
				h.record(entry.access)
			}
		}
	}()
	f()
}
