package funcs

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/heap"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// addLogic leaves out "and" and "or", which the interpreter evaluates, since they skip arguments.
func addLogic(r registry) {
	r.model("not empty", func(c *Call) value.Value { return value.Boolean(c.Truthy(c.Args[0]).Not()) })
	r.model("default", func(c *Call) value.Value {
		if len(c.Args) == 1 {
			return c.Args[0]
		}
		c.observeDefault(c.Args[0], c.Args[1])
		return c.Pick(c.Truthy(c.Args[1]), c.Args[1], c.Args[0])
	})
	r.model("coalesce", func(c *Call) (result value.Value) {
		for _, arg := range slices.Backward(c.Args) {
			result = c.Pick(c.Truthy(arg), arg, result)
		}
		return result
	})
	r.model("ternary", func(c *Call) value.Value { return c.Pick(c.Truthy(c.Args[2]), c.Args[0], c.Args[1]) })
	r.model("all", func(c *Call) value.Value {
		g := bdd.True
		for _, arg := range c.Args {
			g = c.And(g, c.Truthy(arg))
		}
		return value.Boolean(g)
	})
	r.model("any", func(c *Call) value.Value {
		g := bdd.False
		for _, arg := range c.Args {
			g = c.Or(g, c.Truthy(arg))
		}
		return value.Boolean(g)
	})
}

// observeDefault notes a setting that default may keep from taking effect.
func (c *Call) observeDefault(fallback, given value.Value) {
	if c.Mode != value.Reasonable {
		return
	}
	slot, other := value.SlotOf(given), value.SlotOf(fallback)
	switch {
	case slot != nil && slot.Role == value.ValuesKey:
		slot.Defaulted = true
		if size, isNumber := value.AsNumber(fallback); fallback == true || fallback == "true" || isNumber && size != 0 {
			c.Host.Observe(Observation{Guard: c.Truthy(given).Not(), What: SwitchIsDefaulted, Slot: slot, Value: fallback})
		}
	case other != nil && other.Role == value.ValuesKey && c.Kinds(given) == value.String:
		c.Host.Observe(Observation{Guard: bdd.True, What: FallbackIsNeverTaken, Slot: other, Value: c.Freeze(given)})
	}
}

// The names that kindOf and typeOf give to what values can hold.
var (
	kindsByKindName = map[string]value.Kind{
		"invalid": value.Nil, "bool": value.Bool, "string": value.String, "int64": value.Int, "float64": value.Float,
		"slice": value.Slice, "map": value.Map,
	}
	kindsByTypeName = map[string]value.Kind{
		"<nil>": value.Nil, "bool": value.Bool, "string": value.String, "int64": value.Int, "float64": value.Float,
		"[]interface {}": value.Slice, "map[string]interface {}": value.Map,
	}
)

func addKinds(r registry) {
	add := func(describe *value.Op, tests string, kindsByName map[string]value.Kind, unambiguous value.Kind) {
		describe.Truthy = alwaysTruthy
		describe.Equals = func(s *value.Space, t *value.Term, name any) (bdd.Guard, bool) {
			kind, g := kindsByName[value.Print(name)], bdd.False
			for _, alt := range value.Alts(t.Args[0]) {
				term, isTerm := alt.Value.(*value.Term)
				if isTerm && term.Slot != nil && kind&(value.Map|value.Slice) != 0 {
					term.Slot.KindAsked = true
				}
				var is bdd.Guard
				switch {
				case value.IsPlain(alt.Value):
					is = s.Equals(s.Defer(describe, alt.Value), name)
				case kind&unambiguous != 0, !isTerm && !value.IsTable(alt.Value),
					isTerm && term.Slot != nil && term.Slot.Role == value.ValuesKey:
					is = s.Is(alt.Value, kind)
				default: // a computed value may be of a Go type that values never have
					return bdd.False, false
				}
				g = s.Or(g, s.And(alt.Guard, is))
			}
			return g, true
		}
		r.model(tests, func(c *Call) value.Value {
			if name, ok := c.Freeze(c.Args[0]).(string); ok {
				if name == "string" { // a chart that asks takes one
					c.Want(c.Args[1], value.String)
				}
				if tests == "typeIs" {
					return value.Boolean(c.Equals(c.typeOf(describe, c.Args[1]), name))
				}
				return value.Boolean(c.Equals(c.Defer(describe, c.specimen(c.Args[1])), name))
			}
			return c.lift()
		})
	}
	r["typeOf"].op.Run = func(args []any) (any, error) { return helmTypeNames.Replace(fmt.Sprintf("%T", args[0])), nil }
	r.model("typeOf", func(c *Call) value.Value { return c.typeOf(c.Func.op, c.Args[0]) })
	r.model("kindOf", func(c *Call) value.Value { return c.Defer(c.Func.op, c.specimen(c.Args[0])) })
	const scalar = value.Nil | value.Bool | value.String | value.Float
	add(r["kindOf"].op, "kindIs", kindsByKindName, scalar|value.Slice|value.Map)
	add(r["typeOf"].op, "typeIs", kindsByTypeName, scalar)
}

// typeOf applies describe, but for Helm's own types, whose package has another name in each major.
func (c *Call) typeOf(describe *value.Op, v value.Value) value.Value {
	if m, ok := v.(*heap.Map); (ok && m.HelmValues || staticType(v) != nil) && strings.Contains(TypeName(v), "common.") {
		return c.ByHelm(func(h kube.Helm) value.Value { return inHelm(h, TypeName(v)) })
	}
	return c.Defer(describe, c.specimen(v))
}

// specimen returns a frozen value of the same type, without reading what a collection holds.
func (c *Call) specimen(v value.Value) value.Value {
	return c.Map(v, func(_ bdd.Guard, alt value.Value) value.Value {
		switch alt := alt.(type) {
		case *heap.Map:
			return alt.Origin()
		case *value.List:
			return []any{}
		}
		return c.Freeze(alt)
	})
}

func alwaysTruthy(*value.Space, *value.Term) (bdd.Guard, bool) { return bdd.True, true }

// truthyAsLastArgument suits functions that keep a text or a list empty, and keep it from becoming so.
func truthyAsLastArgument(s *value.Space, t *value.Term) (bdd.Guard, bool) {
	return s.Truthy(t.Args[len(t.Args)-1]), true
}
