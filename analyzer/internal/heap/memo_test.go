package heap_test

import (
	"testing"

	"github.com/chartvet/chartvet/analyzer/internal/heap"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A helper is a function of one map that counts how often it really runs.
type helper struct {
	heap.Memo[value.Value]
	body   func(*heap.Map) value.Value
	impure bool
	runs   int
}

func (f *helper) call(x fixture, arg *heap.Map) value.Value {
	return f.Call(x.Heap, arg, func() (value.Value, bool) {
		f.runs++
		return f.body(arg), !f.impure
	})
}

func readK(m *heap.Map) value.Value       { return m.Field("k") }
func readNestedK(m *heap.Map) value.Value { return readK(m.Field("p").(*heap.Map)) }
func askForK(m *heap.Map) value.Value     { return m.Has("k") }
func readKeys(m *heap.Map) value.Value    { return m.Outline() }
func readAll(m *heap.Map) value.Value     { return m.Frozen() }

func TestMemoGoesByWhatWasRead(t *testing.T) {
	for _, row := range []struct {
		name          string
		body          func(*heap.Map) value.Value
		first, second table
		runs          int
	}{
		{"an unread key differs", readK, table{"k": 1, "j": 1}, table{"k": 1, "j": 2}, 1},
		{"the key that is read differs", readK, table{"k": 1}, table{"k": 2}, 2},
		{"it differs in type", readK, table{"k": 1}, table{"k": 1.0}, 2},
		{"a missing key appears as nil", askForK, table{"j": 1}, table{"k": nil}, 2},
		{"an unread nested key differs", readNestedK, table{"p": table{"k": 1, "j": 1}}, table{"p": table{"k": 1, "j": 2}}, 1},
		{"a nested key differs", readNestedK, table{"p": table{"k": 1}}, table{"p": table{"k": 2}}, 2},
		{"the keys are the same", readKeys, table{"k": 1}, table{"k": 2}, 1},
		{"the keys differ", readKeys, table{"k": 1}, table{"j": 1}, 2},
		{"all is the same", readAll, table{"p": table{"k": 1}}, table{"p": table{"k": 1}}, 1},
		{"something deep down differs", readAll, table{"p": table{"k": 1}}, table{"p": table{"k": 2}}, 2},
	} {
		t.Run(row.name, func(t *testing.T) {
			x, f := newFixture(), helper{body: row.body}
			for _, content := range []table{row.first, row.second, row.first} {
				if got, want := f.call(x, x.literal(content)), row.body(x.literal(content)); !value.SamePlain(got, want) {
					t.Errorf("on %v, got %v, want %v", content, got, want)
				}
			}
			if f.runs != row.runs {
				t.Errorf("it ran %d times, want %d", f.runs, row.runs)
			}
		})
	}
}

func TestMemoForgetsImpureCalls(t *testing.T) {
	x, f := newFixture(), helper{body: readK, impure: true}
	m := x.literal(table{"k": 1})
	f.call(x, m)
	if f.call(x, m); f.runs != 2 {
		t.Errorf("it ran %d times, want 2", f.runs)
	}
}

func TestMemoReplaysWrites(t *testing.T) {
	x := newFixture()
	f := helper{body: func(m *heap.Map) value.Value {
		m.Field("p").(*heap.Map).Set("k", 2)
		m.Unset("j")
		return nil
	}}
	for i := range 2 {
		m := x.literal(table{"k": i, "j": 1, "p": table{}})
		f.call(x, m)
		x.expect(t, m, table{"k": i, "p": table{"k": 2}})
	}
	if f.runs != 1 {
		t.Errorf("it ran %d times, want 1", f.runs)
	}
}

func TestMemoGivesEachCallItsOwnNewMap(t *testing.T) {
	x := newFixture()
	f := helper{body: func(m *heap.Map) value.Value {
		m.Set("p", x.NewMap(nil))
		return nil
	}}
	first, second := x.NewMap(nil), x.NewMap(nil)
	f.call(x, first)
	f.call(x, second)
	first.Field("p").(*heap.Map).Set("k", 1)
	x.expect(t, second, table{"p": table{}})
}

func TestMemoTellsSharedMapsFromEqualOnes(t *testing.T) {
	x := newFixture()
	f := helper{body: func(m *heap.Map) value.Value {
		m.Field("p").(*heap.Map).Set("k", 2)
		return readK(m.Field("q").(*heap.Map))
	}}
	apart, shared := x.literal(table{"p": table{"k": 1}, "q": table{"k": 1}}), x.literal(table{"p": table{"k": 1}})
	shared.Set("q", shared.Field("p"))
	if a, s := f.call(x, apart), f.call(x, shared); a != 1 || s != 2 {
		t.Errorf("got %v and %v, want 1 and 2", a, s)
	}
}

func TestMemoPassesReadsOnToTheCaller(t *testing.T) {
	x, inner := newFixture(), helper{body: readK}
	outer := helper{body: func(m *heap.Map) value.Value { return inner.call(x, m) }}
	inner.call(x, x.literal(table{"k": 1})) // so that one inner call is a hit, and the others are not
	for k := 1; k <= 3; k++ {
		if got := outer.call(x, x.literal(table{"k": k})); got != k {
			t.Errorf("got %v, want %d", got, k)
		}
	}
}
