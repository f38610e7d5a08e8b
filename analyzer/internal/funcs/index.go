package funcs

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/heap"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

const collections = value.String | value.Slice | value.Map

// addIndexing adds the functions that read from a collection. What they return is shared with it.
func addIndexing(r registry) {
	value.OpLen.Run, value.OpLen.Type, value.OpLen.Truthy = r["len"].op.Run, r["len"].op.Type, truthyAsLastArgument
	r["len"].op, r["len"].fallible = value.OpLen, false
	r.model("len", func(c *Call) value.Value {
		if !value.IsPlain(c.Freeze(c.Args[0])) {
			c.expectArg(c.Args[0], collections)
		}
		return c.lift()
	})
	r.model("index", modelIndex)
	index, hasKey := r["index"].op, r["hasKey"].op
	has := func(c *Call, d, key value.Value) bdd.Guard {
		return c.Truthy(c.byKey(d, key, false,
			func(name string) value.Value { return value.Boolean(c.Has(d, name)) },
			func(key value.Value) value.Value { return value.Boolean(c.Truthy(c.Run(hasKey, c.frozen(d, key)))) }))
	}
	get := func(c *Call, d, key value.Value) value.Value {
		return c.byKey(d, key, nil,
			func(name string) value.Value { return c.Field(d, name) },
			func(key value.Value) value.Value { return c.Heap.Thaw(c.Run(index, c.frozen(d, key))) })
	}
	r.model("hasKey", func(c *Call) value.Value { return value.Boolean(has(c, c.Args[0], c.Args[1])) })
	r.model("get", func(c *Call) value.Value {
		return c.Pick(has(c, c.Args[0], c.Args[1]), get(c, c.Args[0], c.Args[1]), "")
	})
	r.model("pluck", func(c *Call) value.Value {
		var items []value.Item
		for _, d := range c.Args[1:] {
			items = append(items, value.Item{Guard: has(c, d, c.Args[0]), Value: get(c, d, c.Args[0])})
		}
		return value.NewList(items)
	})
	r.model("dig", func(c *Call) value.Value {
		n := len(c.Args)
		if n < 3 {
			return c.lift()
		}
		at, found := c.Args[n-1], bdd.True

		for _, key := range c.Args[:n-2] {
			c.Expect(bdd.True, key, value.String, InvalidCall, c.notA("string"))
			c.Expect(found, at, value.Map, InvalidCall, c.notA("map[string]interface {}"))
			for _, alt := range value.Alts(at) {
				if name := TypeName(alt.Value); c.Kinds(alt.Value) == value.Map && name != "map[string]interface {}" && name != "interface {}" {
					c.reject(c.And(found, alt.Guard), "interface conversion: interface {} is "+name+", not map[string]interface {}")
				}
			}
			found, at = c.And(found, has(c, at, key)), get(c, at, key)
		}
		return c.Pick(found, at, c.Args[n-2])
	})
}

// notA words a failed type assertion.
func (c *Call) notA(wanted string) func(value.Value) string {
	return func(leaf value.Value) string {
		name := "nil"
		if leaf != nil {
			name = TypeName(leaf)
		}
		return c.errorText("interface conversion: interface {} is " + name + ", not " + wanted)
	}
}

func (c *Call) frozen(values ...value.Value) []value.Value { return c.FreezeAll(values) }

// byKey reads from a map by a key that may be symbolic. absent is the answer for a key that the map lacks.
func (c *Call) byKey(d, key, absent value.Value, known func(string) value.Value, unknown func(value.Value) value.Value) value.Value {
	key = c.Unfold(c.Freeze(key))
	return c.Map(key, func(_ bdd.Guard, key value.Value) value.Value {
		if name, ok := key.(string); ok {
			c.Named[name] = true
			return known(name)
		}
		if keys, open := c.Keys(d); open == nil && len(keys) <= budget.NamedKeys {
			result := absent
			for _, name := range keys {
				result = c.Pick(c.Equals(key, name), known(name), result)
			}
			return result
		}
		return c.Map(c.Pin(key), func(_ bdd.Guard, key value.Value) value.Value {
			if name, ok := key.(string); ok {
				c.Named[name] = true
				return known(name)
			}
			return unknown(key)
		})
	})
}

func modelIndex(c *Call) value.Value {
	at := c.Args[0]
	for step, key := range c.Args[1:] {
		at = c.Map(at, func(g bdd.Guard, collection value.Value) value.Value {
			if collection == nil && step > 0 {
				c.reject(g, "index of nil pointer")
				return c.Unknown(value.AnyKind)
			}
			return c.Map(c.Freeze(key), func(keyGuard bdd.Guard, key value.Value) value.Value {
				return c.indexLeaf(c.And(g, keyGuard), collection, key)
			})
		})
	}
	return at
}

func (c *Call) indexLeaf(g bdd.Guard, collection, key value.Value) value.Value {
	generic := func(key value.Value) value.Value {
		return c.Heap.Thaw(c.Lift(c.frozen(collection, key), func(inner bdd.Guard, args []value.Value) value.Value {
			return c.run(c.And(g, inner), c.Func.op, args)
		}))
	}
	if _, isObject := collection.(*heap.Map); isObject && c.Kinds(key) == value.String {
		c.Expect(g, collection, value.Map, InvalidCall, func(value.Value) string { return c.errorText("index of untyped nil") })
		return c.byKey(collection, key, nil, func(name string) value.Value { return c.Field(collection, name) },
			func(key value.Value) value.Value { return c.Heap.Thaw(c.Run(c.Func.op, c.frozen(collection, key))) })
	}
	if position, ok := value.AsNumber(key); ok && value.KindOf(key) == value.Int && position >= 0 {
		if item, ok := c.itemAt(g, collection, int(position), c.Func.op, key); ok {
			return item
		}
	}
	return generic(key)
}

// itemAt reads from a list without copying the item. op, with the extra arguments, is the real function that does so.
func (c *Call) itemAt(g bdd.Guard, list value.Value, position int, op *value.Op, extra ...value.Value) (value.Value, bool) {
	if l, ok := list.(*value.List); ok && position < len(l.Items) {
		return l.Items[position].Value, !slices.ContainsFunc(l.Items[:position+1], isUncertain)
	}
	slot := value.SlotOf(list)
	if slot == nil || slot.Kinds&value.Slice == 0 || slot.Fixed || c.Mode == value.AnyInput || position >= budget.InventedItems {
		return nil, false
	}
	slot.Wants |= value.Slice
	whole := c.Freeze(list)
	read := c.run(g, op, append([]value.Value{whole}, extra...))
	item := value.Value(slot.Element(position).Term())
	if preset, _ := slot.Default.([]any); position < len(preset) {
		item = c.Pick(c.Equals(whole, slot.Default), preset[position], item)
	} else {
		item = c.Pick(c.Truthy(whole), item, read)
	}
	return c.Heap.Thaw(item), true
}
