package heap_test

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/heap"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

const (
	variables = 3
	// outermost is how deep branches nest.
	outermost = 2
)

// Maps move only between places with the same path. So none comes to contain itself,
// and no merge reaches one twice, which would make it depend on Go's random order.
var paths = [][]string{nil, {"p"}, {"q"}, {"p", "r"}}

var (
	scalarKeys = rapid.SampledFrom([]string{"k", "j"})
	scalars    = rapid.SampledFrom([]any{"x", "y", "", false, 1})
)

// drawTable gives each map a key that stays: sprig's merge replaces one empty map by another, and Merge does not.
func drawTable(t *rapid.T, complete bool, nested ...string) table {
	m := table{"own": true, scalarKeys.Draw(t, "key"): scalars.Draw(t, "scalar")}
	for _, key := range nested {
		if complete || rapid.IntRange(0, 3).Draw(t, "lacks") < 3 {
			m[key] = drawTable(t, complete, map[string][]string{"p": {"r"}}[key]...)
		}
	}
	return m
}

func drawPlace(t *rapid.T, path []string) place {
	return place{rapid.IntRange(0, variables-1).Draw(t, "variable"), path}
}

func (x fixture) drawSteps(t *rapid.T, depth int) step {
	steps := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) step { return x.drawStep(t, depth) }), 1+depth, 3+4*depth).Draw(t, "steps")
	var texts []string
	for _, s := range steps {
		texts = append(texts, s.text)
	}
	return step{
		strings.Join(texts, "; "),
		func(vars []*heap.Map) {
			for _, s := range steps {
				s.live(vars)
			}
		},
		func(in *value.Assignment, vars []table) {
			for _, s := range steps {
				s.plain(in, vars)
			}
		},
	}
}

func (x fixture) drawStep(t *rapid.T, depth int) step {
	kinds := []func(*rapid.T) step{x.drawMerge, x.drawSet, x.drawStore}
	if !x.keepsKeys {
		kinds = append(kinds, x.drawUnset)
	}
	if depth > 0 {
		branch := func(t *rapid.T) step { return x.drawBranch(t, depth-1) }
		kinds = append(kinds, branch, branch)
	}
	if depth == outermost { // variables are no part of a transaction
		kinds = append(kinds, x.drawAssign)
	}
	return rapid.SampledFrom(kinds).Draw(t, "kind")(t)
}

// write is the step that does something to the map at one place.
func (x fixture) write(text string, at place, live func([]*heap.Map, *heap.Map), plain func([]table, table)) step {
	return step{
		fmt.Sprint(at, ".", text),
		func(vars []*heap.Map) { x.eachLive(vars, at, func(m *heap.Map) { live(vars, m) }) },
		func(_ *value.Assignment, vars []table) { withPlain(vars, at, func(m table) { plain(vars, m) }) },
	}
}

func (x fixture) drawSet(t *rapid.T) step {
	key, v := scalarKeys.Draw(t, "key"), scalars.Draw(t, "scalar")
	return x.write(fmt.Sprintf("Set(%s, %#v)", key, v), drawPlace(t, rapid.SampledFrom(paths).Draw(t, "path")),
		func(_ []*heap.Map, m *heap.Map) { m.Set(key, v) }, func(_ []table, m table) { m[key] = v })
}

func (x fixture) drawUnset(t *rapid.T) step {
	key := rapid.SampledFrom([]string{"k", "j", "p", "r"}).Draw(t, "key")
	return x.write("Unset("+key+")", drawPlace(t, rapid.SampledFrom(paths).Draw(t, "path")),
		func(_ []*heap.Map, m *heap.Map) { m.Unset(key) }, func(_ []table, m table) { delete(m, key) })
}

func (x fixture) drawMerge(t *rapid.T) step {
	path, overwrite := rapid.SampledFrom(paths).Draw(t, "path"), rapid.Bool().Draw(t, "overwrite")
	from := drawPlace(t, path)
	return x.write(fmt.Sprintf("Merge(%v, %v)", from, overwrite), drawPlace(t, path),
		func(vars []*heap.Map, m *heap.Map) { x.Merge(m, x.liveAt(vars, from), overwrite) },
		func(vars []table, m table) { withPlain(vars, from, func(src table) { merges[overwrite](m, src) }) })
}

// drawStore puts a nested map of one variable into another.
func (x fixture) drawStore(t *rapid.T) step {
	path, how := rapid.SampledFrom(paths[1:]).Draw(t, "path"), rapid.SampledFrom(transfers).Draw(t, "transfer")
	from, key := drawPlace(t, path), path[len(path)-1]
	return x.write(fmt.Sprintf("Set(%s, %s %v)", key, how.name, from), drawPlace(t, path[:len(path)-1]),
		func(vars []*heap.Map, m *heap.Map) {
			x.eachLive(vars, from, func(src *heap.Map) { m.Set(key, how.live(x.Heap, src)) })
		},
		func(vars []table, m table) { withPlain(vars, from, func(src table) { m[key] = how.plain(src) }) })
}

func (x fixture) drawAssign(t *rapid.T) step {
	to, from, how := drawPlace(t, nil).variable, drawPlace(t, nil).variable, rapid.SampledFrom(transfers).Draw(t, "transfer")
	return step{
		fmt.Sprintf("%d = %s %d", to, how.name, from),
		func(vars []*heap.Map) { vars[to] = how.live(x.Heap, vars[from]) },
		func(_ *value.Assignment, vars []table) { vars[to] = how.plain(vars[from]) },
	}
}

func (x fixture) drawBranch(t *rapid.T, depth int) step {
	name := rapid.SampledFrom([]string{"a", "b", "not a", "a or b"}).Draw(t, "guard")
	g := map[string]bdd.Guard{"a": x.a, "b": x.b, "not a": x.a.Not(), "a or b": x.space.Or(x.a, x.b)}[name]
	then, otherwise := x.drawSteps(t, depth), step{plain: func(*value.Assignment, []table) {}}
	live := func(vars []*heap.Map) { x.Under(g, func() { then.live(vars) }) }
	if rapid.Bool().Draw(t, "else") {
		otherwise = x.drawSteps(t, depth)
		live = func(vars []*heap.Map) {
			x.Join(g, x.Try(func() { then.live(vars) }), x.Try(func() { otherwise.live(vars) }))
		}
	}
	return step{fmt.Sprintf("if %s { %s } else { %s }", name, then.text, otherwise.text), live, func(in *value.Assignment, vars []table) {
		if holds, _ := in.Holds(g); holds {
			then.plain(in, vars)
		} else {
			otherwise.plain(in, vars)
		}
	}}
}
