package bdd

// Cover returns conjunctions that between them hold wherever lower does, and only where upper does.
// None has a literal to spare and none can be left out (Minato and Morreale). ok is false if it takes more than limit.
func (t *Table) Cover(lower, upper Guard, limit int) (cubes [][]Literal, ok bool) {
	var cover func(lower, upper Guard, prefix []Literal) Guard
	cover = func(lower, upper Guard, prefix []Literal) Guard {
		switch {
		case lower == False || len(cubes) > limit:
			return False
		case upper == True:
			cubes = append(cubes, prefix)
			return True
		}
		v := t.first(t.nodes[lower>>1].v, t.nodes[upper>>1].v)
		lower0, lower1 := t.cofactors(lower, v)
		upper0, upper1 := t.cofactors(upper, v)
		with := func(value bool) []Literal { return append(prefix[:len(prefix):len(prefix)], Literal{v, value}) }
		covered1 := cover(t.And(lower1, upper0.Not()), upper1, with(true))
		covered0 := cover(t.And(lower0, upper1.Not()), upper0, with(false))
		rest := cover(t.Or(t.And(lower0, covered0.Not()), t.And(lower1, covered1.Not())), t.And(upper0, upper1), prefix)
		return t.Or(t.make(v, covered0, covered1), rest)
	}
	cover(lower, upper, nil)
	return cubes, len(cubes) <= limit
}

func (t *Table) cofactors(g Guard, v Var) (low, high Guard) {
	if top, low, high := t.Split(g); top == v {
		return low, high
	}
	return g, g
}
