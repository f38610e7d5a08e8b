package bdd_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
)

var anyRow = rapid.IntRange(0, rows-1) // also serves as a set of variables

func TestDecideKnowsWhatAllCompletionsAgreeOn(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := newFixture()
		f, free := x.draw(t), anyRow.Draw(t, "free")
		for row := range rows {
			got, known := x.Decide(f.guard, func(v bdd.Var) (bool, bool) { return valueIn(row, v), !valueIn(free, v) })
			if someTrue, someFalse := f.truth.over(row, free); known != (someTrue != someFalse) || known && got != someTrue {
				t.Fatalf("%016x in row %d: got %v, known %v", f.truth, row, got, known)
			}
		}
	})
}

func TestForAll(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := newFixture()
		f, chosen := x.draw(t), anyRow.Draw(t, "chosen")
		want := tabulate(func(row int) bool {
			_, someFalse := f.truth.over(row, chosen)
			return !someFalse
		})
		if got := x.ForAll(f.guard, func(v bdd.Var) bool { return valueIn(chosen, v) }); got != x.build(want) {
			t.Errorf("got %016x, want %016x", x.truthOf(got), want)
		}
	})
}

func TestSupportIsTheVariablesThatMatter(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := newFixture()
		f, visited := x.draw(t), map[bdd.Var]bool{}
		x.Support(f.guard, map[bdd.Guard]bool{}, func(v bdd.Var) { visited[v] = true })
		for v := range bdd.Var(variables) {
			if flipped := tabulate(func(row int) bool { return f.truth.at(row ^ 1<<v) }); visited[v] != (flipped != f.truth) {
				t.Errorf("%016x: variable %d visited: %v", f.truth, v, visited[v])
			}
		}
	})
}

// nodesOf counts the functions that remain as the variables are fixed, newest first. One and its negation share a node.
func nodesOf(f truth) int {
	remaining := map[truth]bool{0: true}
	for fixed := range variables {
		for prefix := range 1 << fixed {
			rest := tabulate(func(row int) bool { return f.at(prefix<<(variables-fixed) | row%(rows>>fixed)) })
			remaining[min(rest, ^rest)] = true
		}
	}
	return len(remaining) - 1
}

func TestExceeds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := newFixture()
		for range 3 { // answers are remembered, so one table is asked many times
			f := x.draw(t)
			size := nodesOf(f.truth)
			for _, limit := range []int{rapid.IntRange(0, rows).Draw(t, "limit"), size - 1, size, size - 1, size + 1} {
				if got := x.Exceeds(f.guard, limit); got != (size > limit) {
					t.Fatalf("%016x has %d nodes, but Exceeds(%d) = %v", f.truth, size, limit, got)
				}
			}
		}
	})
}

// A priceList has one free value for each variable, as a default is, and a price for the other.
type priceList struct {
	defaults int
	change   []int
}

func (p priceList) of(l bdd.Literal) int {
	if l.Value == valueIn(p.defaults, l.Var) {
		return 0
	}
	return p.change[l.Var]
}

func (p priceList) total(literals []bdd.Literal) (sum int) {
	for _, l := range literals {
		sum = min(sum+p.of(l), bdd.Impossible)
	}
	return sum
}

func TestSearchFindsTheCheapestRow(t *testing.T) {
	price := rapid.SampledFrom([]int{1, 2, 0, 3, 10, bdd.Impossible})
	rapid.Check(t, func(t *rapid.T) {
		x := newFixture()
		prices := priceList{anyRow.Draw(t, "defaults"), rapid.SliceOfN(price, variables, variables).Draw(t, "prices")}
		search := x.NewSearch(prices.of)
		for range 3 { // costs are remembered
			f, want := x.draw(t), bdd.Impossible
			for row := range rows {
				if f.truth.at(row) {
					want = min(want, prices.total(literalsOf(row)))
				}
			}
			if got := search.Cost(f.guard); got != want {
				t.Fatalf("%016x costs %d, want %d", f.truth, got, want)
			}
			if want == bdd.Impossible {
				continue
			}
			path := search.Cheapest(f.guard)
			if reached := x.truthOf(x.Guard(path...)); reached == 0 || reached&^f.truth != 0 || prices.total(path) != want {
				t.Fatalf("%v does not make %016x true for %d", path, f.truth, want)
			}
		}
	})
}
