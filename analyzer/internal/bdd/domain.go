package bdd

import "math/bits"

// A Domain is one choice among the numbers below Size, spelt in adjacent variables.
// Spare spellings mean the last number, so no side constraint is needed.
type Domain struct {
	Size  int
	table *Table
	first Var
	width int
}

// NewDomain adds the variables for a choice among size numbers. It must come before any NewVar.
func (t *Table) NewDomain(size int) Domain {
	d := Domain{Size: size, table: t, first: t.vars, width: bits.Len(uint(size - 1))}
	t.vars += Var(d.width)
	t.domainVars = t.vars
	return d
}

// Where returns the guard for the numbers that pass the test.
func (d Domain) Where(test func(int) bool) Guard {
	var build func(depth, prefix int) Guard
	build = func(depth, prefix int) Guard {
		if lowest := prefix << (d.width - depth); depth == d.width || lowest >= d.Size-1 {
			return Of(test(min(lowest, d.Size-1)))
		}
		return d.table.make(d.first+Var(depth), build(depth+1, prefix<<1), build(depth+1, prefix<<1|1))
	}
	return build(0, 0)
}

// Is returns the guard for one number.
func (d Domain) Is(number int) Guard {
	if number == d.Size-1 {
		return d.Where(func(n int) bool { return n == number })
	}
	g := True
	for v := d.first + Var(d.width) - 1; v >= d.first; v-- {
		if d.Bit(v, number) {
			g = d.table.make(v, False, g)
		} else {
			g = d.table.make(v, g, False)
		}
	}
	return g
}

// Owns reports whether v is one of the domain's variables.
func (d Domain) Owns(v Var) bool { return d.first <= v && v < d.first+Var(d.width) }

// Bit returns the value that one of the domain's variables has for a number.
func (d Domain) Bit(v Var, number int) bool { return number>>(d.width-1-int(v-d.first))&1 == 1 }

// Fix returns what remains of g once the number is chosen. g must not test an older domain.
func (d Domain) Fix(g Guard, number int) Guard {
	for !g.Constant() {
		v, low, high := d.table.Split(g)
		if !d.Owns(v) {
			break
		}
		if g = low; d.Bit(v, number) {
			g = high
		}
	}
	return g
}

// Exists returns the guard that holds if g does for some number. It has the same precondition as Fix.
func (d Domain) Exists(g Guard) Guard {
	some := False
	for number := range d.Size {
		some = d.table.Or(some, d.Fix(g, number))
	}
	return some
}
