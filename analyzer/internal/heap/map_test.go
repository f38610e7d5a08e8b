package heap_test

import (
	"fmt"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/heap"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// literal builds a map as dict does, with nothing left to resolve later.
func (x fixture) literal(content table) *heap.Map {
	m := x.NewMap(nil)
	for key, v := range content {
		if inner, ok := v.(table); ok {
			v = x.literal(inner)
		}
		m.Set(key, v)
	}
	return m
}

func (x fixture) input(content table) *heap.Map {
	return x.ThawMap(value.NewSlot(value.ValuesKey, ".Values", content, nil).Term())
}

func (x fixture) thawed(content table) *heap.Map { return x.ThawMap(content) }

func TestMapsBehaveAsGoMaps(t *testing.T) {
	for name, origins := range map[string][]string{"known keys": {"literal", "thawed"}, "inputs": {"input", "literal", "thawed"}} {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			x := newFixture()
			x.keepsKeys = name == "inputs" // a key that was removed from an input is back once that is copied or merged
			build := map[string]func(table) *heap.Map{"literal": x.literal, "thawed": x.thawed, "input": x.input}
			var starts []table
			var vars []*heap.Map
			var from []string
			for i := range variables {
				from = append(from, rapid.SampledFrom(origins).Draw(t, "origin"))
				// An input without a default freezes to a map once it has been written to, even where it is nil.
				starts = append(starts, drawTable(t, from[i] == "input", "p", "q"))
				vars = append(vars, build[from[i]](deepCopy(starts[i]).(table)))
			}
			program := x.drawSteps(t, outermost)
			program.live(vars)
			for _, in := range x.assignments {
				want := deepCopy(starts).([]table)
				program.plain(in, want)
				for i, m := range vars {
					if diff := x.difference(in, m, want[i]); diff != "" {
						t.Fatalf("from %v %v\n%s\nwith a=%v b=%v, variable %d: %s", from, starts, program.text, in.Settings[0].Value, in.Settings[1].Value, i, diff)
					}
				}
			}
		}))
	}
}

// difference reads a map both ways: as a whole, and key by key.
func (x fixture) difference(in *value.Assignment, live value.Value, want any) string {
	if got, err := in.Eval(x.space.Freeze(live)); err != nil || !reflect.DeepEqual(got, want) {
		return fmt.Sprintf("got %v (%v), want %v", got, err, want)
	}
	m, isMap := want.(table)
	if !isMap {
		return ""
	}
	for _, key := range []string{"k", "j", "p", "q", "r"} {
		field, present := m[key]
		if has, known := in.Holds(x.space.Has(live, key)); !known || has != present {
			return fmt.Sprintf("Has(%s) is %v in %v", key, has, m)
		}
		if diff := x.difference(in, x.space.Field(live, key), field); diff != "" {
			return key + ": " + diff
		}
	}
	return ""
}

// expect holds a map to its content in every assignment.
func (x fixture) expect(t *testing.T, m *heap.Map, want table) {
	t.Helper()
	x.expectWhere(t, bdd.True, m, want)
}

func (x fixture) expectWhere(t *testing.T, g bdd.Guard, m *heap.Map, want table) {
	t.Helper()
	for _, in := range x.assignments {
		if holds, _ := in.Holds(g); !holds {
			continue
		}
		if diff := x.difference(in, m, want); diff != "" {
			t.Fatal(diff)
		}
	}
}

func TestThawingLeavesTheFrozenMapAlone(t *testing.T) {
	x, frozen := newFixture(), table{"p": table{"k": 1}}
	first, second := x.thawed(frozen), x.thawed(frozen)
	first.Field("p").(*heap.Map).Set("k", 2)
	x.expect(t, first, table{"p": table{"k": 2}})
	x.expect(t, second, table{"p": table{"k": 1}})
}

func TestMapThatContainsItselfFreezes(t *testing.T) {
	x := newFixture()
	m := x.literal(table{"k": 1})
	m.Set("p", m)
	frozen := m.Frozen()
	if x.space.Field(frozen, "k") != 1 || x.space.TraitsOf(x.space.Field(frozen, "p"))&value.Unknown == 0 {
		t.Errorf("got %v, want k and an unknown inner copy", frozen)
	}
}
