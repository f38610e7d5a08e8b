package bdd_test

import (
	"pgregory.net/rapid"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
)

// With six variables, a truth table fills a uint64.
const (
	variables = 6
	rows      = 1 << variables
)

// A truth has bit r set if a function holds in row r. Bit v of a row's number is the value of variable v.
type truth uint64

func (f truth) at(row int) bool { return f>>row&1 == 1 }

func valueIn(row int, v bdd.Var) bool { return row>>v&1 == 1 }

func literalsOf(row int) (literals []bdd.Literal) {
	for v := range bdd.Var(variables) {
		literals = append(literals, bdd.Literal{Var: v, Value: valueIn(row, v)})
	}
	return literals
}

func tabulate(holds func(row int) bool) (f truth) {
	for row := range rows {
		if holds(row) {
			f |= 1 << row
		}
	}
	return f
}

// over reports whether f is true, and whether it is false, in some row that differs from row only in the free variables.
func (f truth) over(row, free int) (someTrue, someFalse bool) {
	near := tabulate(func(other int) bool { return (other^row)&^free == 0 })
	return near&f != 0, near&^f != 0
}

// A formula is one function in both forms.
type formula struct {
	guard bdd.Guard
	truth truth
}

type fixture struct {
	*bdd.Table
	atoms []formula
}

func newFixture() fixture {
	x := fixture{bdd.NewTable(budget.NewMeter()), nil}
	for range variables {
		v, g := x.NewVar()
		x.atoms = append(x.atoms, formula{g, tabulate(func(row int) bool { return valueIn(row, v) })})
	}
	x.atoms = append(x.atoms, formula{bdd.False, 0}, formula{bdd.True, ^truth(0)})
	return x
}

// draw applies random connectives to the variables and to earlier results.
func (x fixture) draw(t *rapid.T) formula {
	pool := append([]formula(nil), x.atoms...)
	pick := func() formula { return pool[len(pool)-1-rapid.IntRange(0, len(pool)-1).Draw(t, "operand")] }
	for range rapid.IntRange(0, 24).Draw(t, "steps") {
		a, b, c := pick(), pick(), rapid.SampledFrom(x.atoms[:variables]).Draw(t, "variable")
		switch rapid.SampledFrom([]string{"if", "xor", "and", "or", "not"}).Draw(t, "connective") {
		case "if":
			pool = append(pool, formula{x.If(a.guard, b.guard, c.guard), a.truth&b.truth | ^a.truth&c.truth})
		case "xor":
			pool = append(pool, formula{x.If(c.guard, a.guard.Not(), a.guard), a.truth ^ c.truth})
		case "and":
			pool = append(pool, formula{x.And(a.guard, b.guard), a.truth & b.truth})
		case "or":
			pool = append(pool, formula{x.Or(a.guard, b.guard), a.truth | b.truth})
		case "not":
			pool = append(pool, formula{a.guard.Not(), ^a.truth})
		}
	}
	return pick()
}

// build makes the guard of a truth table, row by row.
func (x fixture) build(f truth) bdd.Guard {
	g := bdd.False
	for row := range rows {
		if f.at(row) {
			g = x.Or(g, x.Guard(literalsOf(row)...))
		}
	}
	return g
}

// holds evaluates a guard by following its diagram.
func holds(table *bdd.Table, g bdd.Guard, row int) bool {
	for !g.Constant() {
		v, low, high := table.Split(g)
		if g = low; valueIn(row, v) {
			g = high
		}
	}
	return g == bdd.True
}

func (x fixture) truthOf(g bdd.Guard) truth {
	return tabulate(func(row int) bool { return holds(x.Table, g, row) })
}
