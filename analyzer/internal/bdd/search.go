package bdd

import (
	"math"
	"slices"
)

// Impossible is the cost of giving a variable a value that it cannot take.
const Impossible = math.MaxInt32

// A Literal gives a variable a value.
type Literal struct {
	Var   Var
	Value bool
}

// Guard returns the guard that holds where all the literals do.
func (t *Table) Guard(literals ...Literal) Guard {
	g := True
	for _, l := range literals {
		g = t.And(g, t.make(l.Var, Of(!l.Value), Of(l.Value)))
	}
	return g
}

// Decide evaluates g where value knows some variables. known is false if the answer rests on another.
func (t *Table) Decide(g Guard, value func(Var) (truth, known bool)) (truth, known bool) {
	d := decider{table: t, value: value}
	answer := d.walk(g)
	return answer == True, answer != undecided
}

// undecided is what a guard comes to that rests on an unknown variable.
const undecided = True + 1

type decider struct {
	table *Table
	value func(Var) (truth, known bool)
	forks map[Guard]Guard // what the nodes of unknown variables come to, which keeps the walk linear
}

func (d *decider) walk(g Guard) Guard {
	for !g.Constant() {
		v, low, high := d.table.Split(g)
		if truth, known := d.value(v); known {
			if g = low; truth {
				g = high
			}
			continue
		}
		answer, seen := d.forks[g]
		if !seen {
			if answer = d.walk(low); answer != undecided && answer != d.walk(high) {
				answer = undecided
			}
			if d.forks == nil {
				d.forks = map[Guard]Guard{}
			}
			d.forks[g] = answer
		}
		return answer
	}
	return g
}

// Support calls visit for the variable of each node of g that is not in seen, and adds the nodes to seen.
func (t *Table) Support(g Guard, seen map[Guard]bool, visit func(Var)) {
	if g &^= 1; g == False || seen[g] {
		return
	}
	seen[g] = true
	v, low, high := t.Split(g)
	visit(v)
	t.Support(low, seen, visit)
	t.Support(high, seen, visit)
}

// Exceeds reports whether g has more nodes than limit.
func (t *Table) Exceeds(g Guard, limit int) bool {
	if int(t.nodes[g>>1].size) <= limit {
		return false
	}
	t.walks++
	size := 0
	var walk func(Guard)
	walk = func(g Guard) {
		if i := g >> 1; i != 0 && size <= limit && t.nodes[i].walk != t.walks {
			t.nodes[i].walk = t.walks
			size++
			walk(t.nodes[i].low)
			walk(t.nodes[i].high)
		}
	}
	if walk(g); size <= limit {
		t.nodes[g>>1].size = int32(size)
	}
	return size > limit
}

// Restrict returns what remains of g once the variables that value knows have those values.
func (t *Table) Restrict(g Guard, value func(Var) (truth, known bool)) Guard {
	done := map[Guard]Guard{False: False, True: True}
	var walk func(Guard) Guard
	walk = func(g Guard) Guard {
		result, seen := done[g]
		if !seen {
			v, low, high := t.Split(g)
			switch truth, known := value(v); {
			case !known:
				result = t.make(v, walk(low), walk(high))
			case truth:
				result = walk(high)
			default:
				result = walk(low)
			}
			done[g] = result
		}
		return result
	}
	return walk(g)
}

// ForAll returns the guard that holds where g does whatever the values of the chosen variables.
func (t *Table) ForAll(g Guard, chosen func(Var) bool) Guard {
	done := map[Guard]Guard{False: False, True: True}
	var walk func(Guard) Guard
	walk = func(g Guard) Guard {
		result, seen := done[g]
		if !seen {
			t.Spend(1)
			if v, low, high := t.Split(g); chosen(v) {
				result = t.And(walk(low), walk(high))
			} else {
				result = t.make(v, walk(low), walk(high))
			}
			done[g] = result
		}
		return result
	}
	return walk(g)
}

// A Search finds the cheapest ways to make guards true, under one price list.
type Search struct {
	table *Table
	price func(Literal) int
	// These hold one more than the amount, and 0 where that has not been asked for.
	prices, costs Notes[uint32]
}

// NewSearch returns a Search in which each literal costs what price says when it is first asked.
func (t *Table) NewSearch(price func(Literal) int) *Search {
	s := &Search{table: t, price: price}
	*s.costs.At(True), *s.costs.At(False) = 1, Impossible+1
	return s
}

// Cost returns the lowest total price of literals that make g true, or Impossible.
func (s *Search) Cost(g Guard) int {
	known := s.costs.At(g)
	if *known == 0 {
		s.table.Spend(1)
		_, _, cost := s.step(g)
		*known = uint32(cost) + 1
	}
	return int(*known - 1)
}

func (s *Search) priceOf(l Literal) int {
	known := s.prices.at(2*int(l.Var) + int(Of(l.Value)))
	if *known == 0 {
		*known = uint32(s.price(l)) + 1
	}
	return int(*known - 1)
}

// Cheapest returns the literals that Cost priced, oldest first. g must not be impossible.
func (s *Search) Cheapest(g Guard) (path []Literal) {
	for g != True {
		var l Literal
		l, g, _ = s.step(g)
		path = append(path, l)
	}
	slices.SortFunc(path, func(a, b Literal) int { return int(a.Var - b.Var) })
	return path
}

func (s *Search) step(g Guard) (best Literal, rest Guard, cost int) {
	v, low, high := s.table.Split(g)
	cost = Impossible
	try := func(l Literal, next Guard) {
		if next == False {
			return
		}
		if price := s.priceOf(l); price < cost {
			if after := s.Cost(next); after < cost-price {
				best, rest, cost = l, next, price+after
			}
		}
	}
	try(Literal{v, true}, high)
	try(Literal{v, false}, low)
	return best, rest, cost
}
