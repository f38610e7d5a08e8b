package funcs

import (
	"reflect"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

func addLists(r registry) {
	r.model("list tuple", func(c *Call) value.Value { return value.ListOf(c.Args) })
	// These work on the items of their list argument, whose position is given.
	onItems := func(names string, position int, model func(c *Call, items []value.Item) value.Value) {
		r.each(names, func(f *Func) { f.fallible = false })
		r.model(names, func(c *Call) value.Value {
			if value.AllPlain(c.Args) || c.Mode == value.Fixed && c.Kinds(c.Args[position])&value.Slice == 0 {
				return c.lift()
			}
			c.expectArg(c.Args[position], value.Slice|c.nilIf(c.Func.Name == "has" || c.Func.Name == "mustHas"))
			return model(c, c.Items(c.Args[position]))
		})
	}
	single := func(v value.Value) value.Item { return value.Item{Guard: bdd.True, Value: v} }
	onItems("append", 0, func(c *Call, items []value.Item) value.Value { return value.NewList(append(items, single(c.Args[1]))) })
	r["push"], r["mustPush"] = r["append"], r["mustAppend"]
	onItems("prepend", 0, func(c *Call, items []value.Item) value.Value {
		return value.NewList(slices.Insert(items, 0, single(c.Args[1])))
	})
	onItems("first", 0, func(c *Call, items []value.Item) value.Value {
		if item, ok := c.itemAt(bdd.True, c.Args[0], 0, c.Func.op); ok {
			return item
		}
		slices.Reverse(items)
		return c.lastOf(items)
	})
	onItems("last", 0, (*Call).lastOf)
	onItems("has", 1, modelHas)
	onItems("compact", 0, func(c *Call, items []value.Item) value.Value { return c.filter(items, c.Truthy) })
	onItems("without", 0, func(c *Call, items []value.Item) value.Value {
		unwanted := c.FreezeAll(c.Args[1:])
		return c.filter(items, func(item value.Value) bdd.Guard { return c.among(item, unwanted...).Not() })
	})
	onItems("reverse rest initial", 0, func(c *Call, _ []value.Item) value.Value { return c.rearrange(c.liftList) })
	r.model("slice chunk", func(c *Call) value.Value { return c.rearrange(c.lift) })
	onItems("uniq", 0, modelUniq)
	r.model("concat", modelConcat)
	r.each("uniq reverse", func(f *Func) { f.op.Truthy = truthyAsLastArgument })
	r.each("slice chunk", func(f *Func) { f.fallible = true })

	sortInPlace := r["sortAlpha"].op.Run
	r["sortAlpha"].op.Run = func(args []any) (any, error) {
		if texts, ok := args[0].([]string); ok {
			return sortInPlace([]any{slices.Clone(texts)})
		}
		return sortInPlace(args)
	}
	r.model("sortAlpha", func(c *Call) value.Value {
		if texts, ok := c.Args[0].([]string); ok && c.Mode == value.Fixed {
			slices.Sort(texts) // as sprig does; elsewhere the list may be shared by all inputs
		}
		return c.lift()
	})
	r["until"].op.Truthy = truthyAsLastArgument // it counts down to a negative number
	r["join"].op.Truthy = joinTruthy
	r["splitList"].op.Truthy = func(_ *value.Space, t *value.Term) (bdd.Guard, bool) {
		separator, _ := t.Args[0].(string)
		return bdd.True, separator != ""
	}
}

func (c *Call) nilIf(allowed bool) value.Kind {
	if allowed {
		return value.Nil
	}
	return 0
}

// liftList is lift for a call whose list argument has been checked already.
func (c *Call) liftList() value.Value {
	return c.Heap.Thaw(c.Lift(c.FreezeAll(c.Args), func(_ bdd.Guard, args []value.Value) value.Value { return c.Run(c.Func.op, args) }))
}

// rearrange runs a real function that only moves items on the live ones, so that maps among them stay shared.
func (c *Call) rearrange(otherwise func() value.Value) value.Value {
	args := slices.Clone(c.Args)
	for i, arg := range args {
		if list, ok := arg.(*value.List); ok && !slices.ContainsFunc(list.Items, isUncertain) {
			live := make([]any, len(list.Items))
			for j, item := range list.Items {
				live[j] = item.Value
			}
			args[i] = live
		}
	}
	if value.AllPlain(c.Args) || !value.AllPlain(args) {
		return otherwise()
	}
	switch result, _ := c.Func.op.Run(args); result := result.(type) {
	case []any:
		return value.ListOf(result)
	case [][]any:
		chunks := make([]value.Value, len(result))
		for i, chunk := range result {
			chunks[i] = value.ListOf(chunk)
		}
		return value.ListOf(chunks)
	}
	return otherwise()
}

func isUncertain(item value.Item) bool { return item.Guard != bdd.True || item.Spliced }

func modelUniq(c *Call, items []value.Item) value.Value {
	plain, ok := c.Freeze(c.Args[0]).([]any)
	if !ok {
		return c.liftList()
	}
	c.Spend(len(plain) * len(plain))
	for i := range items {
		items[i].Guard = bdd.Of(!slices.ContainsFunc(plain[:i], func(earlier any) bool { return reflect.DeepEqual(earlier, plain[i]) }))
	}
	return value.NewList(items)
}

func hasSplice(items []value.Item) bool {
	return slices.ContainsFunc(items, func(item value.Item) bool { return item.Spliced })
}

func (c *Call) lastOf(items []value.Item) (last value.Value) {
	if hasSplice(items) {
		return c.liftList()
	}
	for _, item := range items {
		last = c.Pick(item.Guard, item.Value, last)
	}
	return last
}

// filter keeps the items that pass a test. The real function does so for spliced lists.
func (c *Call) filter(items []value.Item, keep func(value.Value) bdd.Guard) value.Value {
	for i, item := range items {
		if item.Spliced {
			items[i].Value = c.Heap.Thaw(c.Run(c.Func.op, append(c.frozen(item.Value), c.FreezeAll(c.Args[1:])...)))
		} else {
			items[i].Guard = c.And(item.Guard, keep(item.Value))
		}
	}
	return value.NewList(items)
}

// among returns the guard under which v is deeply equal to one of some frozen values.
func (c *Call) among(v value.Value, others ...value.Value) bdd.Guard {
	g := bdd.False
	for _, other := range others {
		switch v := c.Freeze(v); {
		case value.IsPlain(other):
			g = c.Or(g, c.deepEquals(v, other))
		case value.IsPlain(v):
			g = c.Or(g, c.deepEquals(other, v))
		case value.Hash(v) == value.Hash(other):
			return bdd.True
		default:
			g = c.Or(g, c.Truthy(c.Defer(opDeepEqual, v, other)))
		}
	}
	return g
}

func (c *Call) deepEquals(v value.Value, plain any) bdd.Guard {
	g := bdd.False
	for _, alt := range value.Alts(v) {
		equal := bdd.Of(reflect.DeepEqual(alt.Value, plain))
		if !value.IsPlain(alt.Value) {
			equal = c.Equals(alt.Value, plain)
		}
		if t := c.typeWhenOfKind(alt.Value, value.Int); t != nil && t != reflect.TypeOf(plain) {
			equal = c.And(equal, c.Is(alt.Value, value.Int).Not()) // an int64 from --set is no int
		}
		g = c.Or(g, c.And(alt.Guard, equal))
	}
	return g
}

func modelHas(c *Call, items []value.Item) value.Value {
	needle, found := c.Freeze(c.Args[0]), bdd.False
	for _, item := range items {
		var here bdd.Guard
		switch v := c.Freeze(item.Value); {
		case item.Spliced && c.Cluster.isAPIList(v):
			here = c.hasAPI(needle)
		case item.Spliced:
			here = c.And(c.Truthy(v), c.Truthy(c.Defer(c.Func.op, needle, v)))
		default:
			here = c.among(v, needle)
		}
		found = c.Either(found, c.And(item.Guard, here))
	}
	return value.Boolean(found)
}

var opDeepEqual = &value.Op{Name: "deepEqual", Kinds: value.Bool, Run: func(args []any) (any, error) {
	return reflect.DeepEqual(args[0], args[1]), nil
}}

func modelConcat(c *Call) value.Value {
	if value.AllPlain(c.Args) {
		return c.lift()
	}
	var items []value.Item
	for _, list := range c.Args {
		c.expectArg(list, value.Slice)
		items = append(items, c.Items(list)...)
	}
	return value.NewList(items)
}

// joinTruthy holds if an item prints as something, or a separator stands between two.
func joinTruthy(s *value.Space, t *value.Term) (bdd.Guard, bool) {
	separator, known := t.Args[0].(string)
	list, isList := t.Args[1].(*value.List)
	if !known || !isList || hasSplice(list.Items) {
		return bdd.False, false
	}
	return s.BoundedTruthy(t, func() bdd.Guard {
		printed, earlier := bdd.False, bdd.False
		for _, item := range slices.Backward(list.Items) {
			counts := s.And(item.Guard, s.Is(item.Value, value.Nil).Not())
			printed = s.Either(printed, s.And(counts, s.Or(s.Equals(item.Value, "").Not(), s.And(earlier, bdd.Of(separator != "")))))
			earlier = s.Either(earlier, counts)
		}
		return printed
	}), true
}
