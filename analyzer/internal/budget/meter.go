// Package budget holds every limit of an analysis, the meter that counts work against them, and the ledger of what was given up.
//
// Budgets count steps, not seconds, so that a result is the same on any machine.
package budget

import "math"

// Exceeded is the value that a Meter panics with when work passes the limit.
type Exceeded struct{}

// A Meter counts the work on one input. It is not safe for concurrent use.
type Meter struct {
	// Poll, if set, is called now and then while work is spent. It may panic to end the work.
	Poll func()
	Ledger

	left, spent, counted, sincePoll int
}

// NewMeter returns a meter with no limit on work.
func NewMeter() *Meter { return &Meter{left: math.MaxInt} }

// Within runs f with a limit on its work, and reports whether f finished. The work counts against the enclosing limit too.
func (m *Meter) Within(limit int, f func()) (finished bool) {
	outer, before := m.left, m.spent
	defer func() { m.left = outer - (m.spent - before) }()
	return m.Apart(limit, f)
}

// Apart is Within for work that the enclosing limit does not pay for.
func (m *Meter) Apart(limit int, f func()) (finished bool) {
	outer := m.left
	if m.left = limit; m.Spent() > Analysis {
		m.left = 0
	}
	defer func() {
		if m.left = outer; !finished {
			if r := recover(); r != (Exceeded{}) {
				panic(r)
			}
		}
	}()
	f()
	return true
}

// Try is Within for work that may have led to a finding. If that is cut short, the ledger says so.
func (m *Meter) Try(task Task, limit int, f func()) (finished bool) {
	if finished = m.Within(limit, f); !finished {
		m.GiveUp(task)
	}
	return finished
}

// Spend charges work to the current limit.
func (m *Meter) Spend(work int) {
	m.spent += work
	if m.left -= work; m.left < 0 {
		panic(Exceeded{})
	}
	const pollInterval = 10_000
	if m.sincePoll += work; m.sincePoll > pollInterval && m.Poll != nil {
		m.sincePoll = 0
		m.Poll()
	}
}

// Spent returns how much work has been charged.
func (m *Meter) Spent() int { return m.spent + m.counted }

// Charged is Spent without what was only counted.
func (m *Meter) Charged() int { return m.spent }

// Count adds work that was done elsewhere to the total, but to no limit.
func (m *Meter) Count(work int) { m.counted += work }
