package bdd_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
)

func TestDomainHasOneNumberInEveryRow(t *testing.T) {
	for size := 1; size <= rows; size++ {
		x := fixture{Table: bdd.NewTable(budget.NewMeter())}
		d, covered := x.NewDomain(size), truth(0)
		for number := range size {
			is := x.truthOf(d.Is(number))
			if is == 0 || is&covered != 0 {
				t.Fatalf("size %d: %d has no row, or shares one", size, number)
			}
			covered |= is
			spelling := func(v bdd.Var) (bool, bool) { return d.Bit(v, number), d.Owns(v) }
			if got, known := x.Decide(d.Is(number), spelling); !got || !known {
				t.Fatalf("size %d: the bits of %d do not spell it", size, number)
			}
		}
		if ^covered != 0 {
			t.Fatalf("size %d: rows %016x mean no number", size, ^covered)
		}
		if later, _ := x.NewVar(); d.Owns(later) {
			t.Fatalf("size %d: the domain owns a later variable", size)
		}
	}
}

func TestDomainWhere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		table, passes := bdd.NewTable(budget.NewMeter()), rapid.SliceOfN(rapid.Bool(), 1, 200).Draw(t, "passes")
		table.NewDomain(rapid.IntRange(1, 9).Draw(t, "earlier"))
		d, want := table.NewDomain(len(passes)), bdd.False
		for number, pass := range passes {
			want = table.Or(want, table.And(d.Is(number), bdd.Of(pass)))
		}
		if d.Where(func(number int) bool { return passes[number] }) != want {
			t.Error("Where is not the union of its numbers")
		}
	})
}

func TestDomainFixAndExists(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		table := bdd.NewTable(budget.NewMeter())
		d := table.NewDomain(rapid.IntRange(1, 12).Draw(t, "size"))
		_, a := table.NewVar()
		_, b := table.NewVar()
		rest := rapid.SampledFrom([]bdd.Guard{bdd.False, a, b.Not(), table.And(a, b), a.Not(), bdd.True})
		rests := rapid.SliceOfN(rest, d.Size, d.Size).Draw(t, "rests")
		g, some := bdd.False, bdd.False
		for number, rest := range slices.Backward(rests) {
			g, some = table.If(d.Is(number), rest, g), table.Or(some, rest)
		}
		for number, want := range rests {
			if got := d.Fix(g, number); got != want {
				t.Errorf("Fix(%d) = %v, want %v", number, got, want)
			}
		}
		if got := d.Exists(g); got != some {
			t.Errorf("Exists = %v, want %v", got, some)
		}
	})
}
