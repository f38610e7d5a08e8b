package funcs

import (
	"maps"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// addEntries adds the functions that list a map. Go's order is random; here it is sorted, so that results repeat.
func addEntries(r registry) {
	r.model("keys", modelKeys)
	r.model("values", modelValues)
	r["keys"].op.Run, r["values"].op.Run = sortedKeys, sortedValues
	r["values"].op.Truthy = truthyAsLastArgument
	r["keys"].op.Truthy = func(s *value.Space, t *value.Term) (bdd.Guard, bool) {
		return s.Truthy(t.Args[0]), len(t.Args) == 1
	}
}

// listEntries returns a list with one item for each entry of the maps, or false if they may have unknown keys.
func (c *Call) listEntries(item func(d value.Value, key string) value.Value) (value.Value, bool) {
	var items []value.Item
	for _, d := range c.Args {
		keys, open := c.Keys(d)
		if open != nil {
			return nil, false
		}
		for _, key := range keys {
			items = append(items, value.Item{Guard: c.Has(d, key), Value: item(d, key)})
		}
	}
	return value.NewList(items), true
}

func modelKeys(c *Call) value.Value {
	if !value.AllPlain(c.FreezeAll(c.Args)) {
		if list, ok := c.listEntries(func(_ value.Value, key string) value.Value { return key }); ok {
			return c.unordered(list)
		}
	}
	return c.unordered(c.lift())
}

func modelValues(c *Call) value.Value {
	if list, ok := c.listEntries(c.Field); ok {
		return c.unordered(list)
	}
	return c.unordered(c.lift())
}

// unordered keeps proofs from resting on the order in which a list of map entries is modelled.
func (c *Call) unordered(list value.Value) value.Value {
	c.observeOrder()
	if c.At == c.Reversed {
		items := c.Items(list)
		slices.Reverse(items)
		return value.NewList(items)
	}
	if _, isTerm := list.(*value.Term); isTerm || c.Mode != value.AnyInput || len(c.Items(list)) < 2 {
		return list
	}
	return c.Fresh(opShuffled, c.Freeze(list))
}

// observeOrder notes where the maps have more than one entry between them.
func (c *Call) observeOrder() {
	one, two := bdd.False, bdd.False
	count := func(g bdd.Guard) {
		one, two = c.Or(one, g), c.Or(two, c.And(one, g))
	}
	c.affordable(func() {
		for _, d := range c.Args {
			for segment := range c.Segments(d, value.Loop{Keyed: true}) {
				if segment.Invent == nil {
					count(segment.Guard)
				} else if two != bdd.True {
					count(c.And(segment.Guard, segment.Invent(0).Guard))
					count(c.And(segment.Guard, segment.Invent(1).Guard))
				}
			}
		}
	})
	c.Host.Observe(Observation{Guard: two, What: KeyOrderIsRandom, Detail: c.Func.Name})
}

var opShuffled = &value.Op{Name: "shuffled", Kinds: value.Slice, Whole: true, Truthy: truthyAsLastArgument}

func sortedKeys(args []any) (any, error) {
	keys := []string{}
	for _, d := range args {
		keys = append(keys, slices.Sorted(maps.Keys(copyOf(d)))...)
	}
	return keys, nil
}

func sortedValues(args []any) (any, error) {
	d, values := copyOf(args[0]), []any{}
	for _, key := range slices.Sorted(maps.Keys(d)) {
		values = append(values, d[key])
	}
	return values, nil
}

func copyOf(table any) map[string]any {
	d := map[string]any{}
	if entries, ok := table.(map[string]any); ok {
		maps.Copy(d, entries)
	}
	return d
}
