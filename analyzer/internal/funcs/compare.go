package funcs

import (
	"cmp"
	"reflect"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

func addComparisons(r registry) {
	equal := r["eq"].op
	r.model("eq", func(c *Call) value.Value { return value.Boolean(c.equalsAny(equal)) })
	r.model("ne", func(c *Call) value.Value { return value.Boolean(c.equalsAny(equal).Not()) })
	r.model("lt le gt ge", modelOrder)
	r.each("eq lt le gt ge", func(f *Func) { f.op.Exact = comparesKnownMinors })
}

func equalPlain(a, b any) bool {
	if value.KindOf(a) == value.Other {
		return reflect.TypeOf(a).Comparable() && a == b
	}
	return value.SamePlain(a, b)
}

func order(a, b any) int {
	if text, ok := a.(string); ok {
		return cmp.Compare(text, b.(string))
	}
	if ra, rb := reflect.ValueOf(a), reflect.ValueOf(b); ra.CanInt() && rb.CanInt() {
		return cmp.Compare(ra.Int(), rb.Int())
	}
	x, _ := value.AsNumber(a)
	y, _ := value.AsNumber(b)
	return cmp.Compare(x, y)
}

// opNoAnswer is the result of a comparison that fails for every input, so that no branch is called dead for it.
var opNoAnswer = &value.Op{Name: "failed comparison", Kinds: value.Bool, Traits: value.Unknown}

func (c *Call) equalsAny(op *value.Op) bdd.Guard {
	args := c.FreezeAll(c.Args)
	if len(args) < 2 {
		c.Host.Fault(Fault{Guard: bdd.True, Class: InvalidCall, Message: c.errorText("missing argument for comparison")})
		return c.Truthy(c.Defer(opNoAnswer, args...))
	}
	matched := bdd.False
	for _, other := range args[1:] {
		c.checkComparison(matched.Not(), args[0], other, false)
		answer := bdd.False
		for _, a := range value.Alts(args[0]) {
			for _, b := range value.Alts(other) {
				if g := c.And(a.Guard, b.Guard); g != bdd.False {
					answer = c.Or(answer, c.And(g, c.equalLeaves(op, a.Value, b.Value)))
				}
			}
		}
		matched = c.Or(matched, answer)
	}
	return matched
}

func (c *Call) equalLeaves(op *value.Op, a, b value.Value) bdd.Guard {
	if c.alwaysClash(a, b, false) {
		return c.Truthy(c.Defer(opNoAnswer, a, b))
	}
	decide := func(a, b value.Value) (bdd.Guard, bool) {
		switch {
		case value.IsPlain(a) && value.IsPlain(b):
			return bdd.Of(equalPlain(a, b)), true
		case value.IsPlain(b):
			return c.Equals(a, b), true
		case value.IsPlain(a):
			return c.Equals(b, a), true
		}
		return bdd.True, value.Hash(a) == value.Hash(b)
	}
	if g, ok := decide(a, b); ok {
		return g
	}
	return c.Truthy(c.Lift([]value.Value{a, b}, func(_ bdd.Guard, args []value.Value) value.Value {
		if g, ok := decide(args[0], args[1]); ok {
			return value.Boolean(g)
		}
		return value.Boolean(c.Truthy(c.Run(op, args)))
	}))
}

func modelOrder(c *Call) value.Value {
	args := c.FreezeAll(c.Args)
	c.checkComparison(bdd.True, args[0], args[1], true)
	return c.Lift(args, func(g bdd.Guard, args []value.Value) value.Value {
		if c.alwaysClash(args[0], args[1], true) {
			return value.Boolean(c.Truthy(c.Defer(opNoAnswer, args...)))
		}
		if slices.ContainsFunc(args, value.IsTable) {
			c.observeTextOrder(g, args)
		}
		below, orEqual := c.Func.Name[0] == 'l', c.Func.Name[1] == 'e'
		for side, arg := range args {
			t, isTerm := arg.(*value.Term)
			if bound, ok := value.AsNumber(args[1-side]); ok && isTerm {
				if below == (side == 0) {
					return value.Boolean(c.Below(t, bound, orEqual))
				}
				return value.Boolean(c.Below(t, bound, !orEqual).Not())
			}
		}
		return value.Boolean(c.Truthy(c.Run(c.Func.op, args)))
	})
}
