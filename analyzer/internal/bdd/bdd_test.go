package bdd_test

import (
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
)

func TestConnectivesMatchTruthTables(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := newFixture()
		a, b, c := x.draw(t), x.draw(t), x.draw(t)
		for name, f := range map[string]formula{
			"Not": {a.guard.Not(), ^a.truth},
			"And": {x.And(a.guard, b.guard), a.truth & b.truth},
			"Or":  {x.Or(a.guard, b.guard), a.truth | b.truth},
			"If":  {x.If(a.guard, b.guard, c.guard), a.truth&b.truth | ^a.truth&c.truth},
		} {
			if got := x.truthOf(f.guard); got != f.truth {
				t.Errorf("%s gives %016x, want %016x", name, got, f.truth)
			}
		}
		if got := x.Overlap(a.guard, b.guard); got != (a.truth&b.truth != 0) {
			t.Errorf("Overlap(%016x, %016x) = %v", a.truth, b.truth, got)
		}
		if got := x.Implies(a.guard, b.guard); got != (a.truth&^b.truth == 0) {
			t.Errorf("Implies(%016x, %016x) = %v", a.truth, b.truth, got)
		}
	})
}

func TestEqualFunctionsAreEqualGuards(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := newFixture()
		if f := x.draw(t); x.build(f.truth) != f.guard {
			t.Errorf("%016x has two guards", f.truth)
		}
	})
}

func TestGuardsStayEqualAsTheTableGrows(t *testing.T) {
	x, random := newFixture(), rand.New(rand.NewPCG(1, 2))
	guards := map[truth]bdd.Guard{}
	for range 300 {
		f := truth(random.Uint64())
		guards[f] = x.build(f)
	}
	for f, g := range guards {
		if x.truthOf(g) != f || x.build(f) != g {
			t.Fatalf("the guard of %016x changed", f)
		}
	}
}

func TestWorkCutShortLeavesTheTableSound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, f := newFixture(), truth(rapid.Uint64().Draw(t, "truth"))
		x.Within(rapid.IntRange(0, 200).Draw(t, "budget"), func() { x.build(f) })
		if got := x.truthOf(x.build(f)); got != f {
			t.Errorf("got %016x, want %016x", got, f)
		}
	})
}
