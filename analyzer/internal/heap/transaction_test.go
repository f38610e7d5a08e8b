package heap_test

import (
	"testing"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/heap"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

func TestTryTakesChangesBack(t *testing.T) {
	x, before := newFixture(), table{"k": 1, "j": 1, "p": table{"k": 1}}
	for _, m := range []*heap.Map{x.literal(before), x.thawed(before), x.input(before)} {
		changes := x.Try(func() {
			m.Set("k", 2)
			m.Set("k", 3)
			m.Unset("j")
			m.Field("p").(*heap.Map).Set("j", 4)
			m.Frozen() // what this keeps must not outlive the changes
		})
		x.expect(t, m, before)
		x.Apply(changes)
		x.expect(t, m, table{"k": 3, "p": table{"k": 1, "j": 4}})
	}
}

func TestTryTakesChangesBackOnPanic(t *testing.T) {
	x := newFixture()
	m := x.literal(table{"k": 1})
	finished := x.space.Within(1000, func() {
		x.Try(func() {
			m.Set("k", 2)
			x.space.Spend(2000)
		})
	})
	if x.expect(t, m, table{"k": 1}); finished {
		t.Error("the work was not cut short")
	}
}

func TestTryReportsOnlyWhatDiffersInOlderMaps(t *testing.T) {
	x := newFixture()
	old := x.literal(table{"k": 1})
	var young *heap.Map
	changes := x.Try(func() {
		old.Set("k", 2)
		old.Set("k", 1)
		young = x.literal(table{"k": 3})
	})
	if x.expect(t, young, table{"k": 3}); len(changes) != 0 {
		t.Errorf("got %d changes, want none", len(changes))
	}
}

func TestJoinKeepsWhatAnArmLeftAlone(t *testing.T) {
	x := newFixture()
	m := x.thawed(table{"k": 1, "j": 1})
	x.Join(x.a, x.Try(func() { m.Set("k", 2) }), x.Try(func() { m.Unset("j") }))
	x.expectWhere(t, x.a, m, table{"k": 2, "j": 1})
	x.expectWhere(t, x.a.Not(), m, table{"k": 1})
}

func TestWhereFollowsTheArmsThatWrite(t *testing.T) {
	x := newFixture()
	m := x.thawed(table{"k": 1, "j": 1})
	set := func(key string, v int) func() { return func() { m.Set(key, v) } }
	for name, c := range map[string]struct {
		run  func()
		want bdd.Guard
	}{
		"no write":       {func() {}, bdd.False},
		"nested arms":    {func() { x.Under(x.a, func() { x.Under(x.b, set("k", 2)) }) }, x.space.And(x.a, x.b)},
		"one key twice":  {func() { x.Under(x.a, set("k", 2)); x.Under(x.b, set("k", 3)) }, x.space.Or(x.a, x.b)},
		"two keys":       {func() { x.Under(x.a, set("k", 2)); x.Under(x.b, set("j", 3)) }, x.space.Or(x.a, x.b)},
		"after an arm":   {func() { x.Under(x.a, set("k", 2)); m.Set("k", 3) }, bdd.True},
		"only otherwise": {func() { x.Join(x.a, nil, x.Try(set("k", 2))) }, x.a.Not()},
	} {
		if x.Where(x.Try(c.run)) != c.want {
			t.Errorf("%s: the changes have the wrong guard", name)
		}
	}
}

func TestObscuredMapIsOpaqueButKeepsItsContent(t *testing.T) {
	x := newFixture()
	m := x.literal(table{"k": 1})
	changes := x.Try(func() {
		nested := x.literal(table{"j": 1})
		x.Under(x.a, func() { nested.Set("j", 2) })
		m.Set("p", nested)
	})
	x.Apply(changes)
	if x.Obscure(changes); x.space.TraitsOf(x.space.Freeze(m.Field("p")))&value.Opaque == 0 {
		t.Error("the map that was written is not opaque")
	}
	x.expectWhere(t, x.a, m, table{"k": 1, "p": table{"j": 2}})
	x.expectWhere(t, x.a.Not(), m, table{"k": 1, "p": table{"j": 1}})
}
