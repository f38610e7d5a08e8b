package funcs

import (
	"maps"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

func addDicts(r registry) {
	toString := r["toString"].op
	r.model("dict", func(c *Call) value.Value {
		d := c.NewMap(make(map[string]value.Entry, len(c.Args)/2))
		for pair := range slices.Chunk(c.Args, 2) {
			if o, ok := pair[0].(*value.Object); ok && c.Has(o, "Files") == bdd.True {
				pair[0] = "map[…]" // a slip has shifted a root into the place of a key; spelling out its files takes seconds
			}
			key, v := c.Freeze(pair[0]), value.Value("")
			if len(pair) == 2 {
				v = pair[1]
			}
			if name, ok := key.(string); ok {
				c.Link(d, name, v)
			} else {
				c.setKey(bdd.True, d, c.Defer(toString, key), v)
			}
		}
		return d
	})
	r.model("set", func(c *Call) value.Value {
		c.eachObject(c.Args[0], func(g bdd.Guard, d *value.Object) { c.setKey(c.And(c.Path, g), d, c.Args[1], c.Args[2]) })
		c.reject(c.whereNilLiteral(c.Args[0]), "assignment to entry in nil map")
		return c.Args[0]
	})
	r.model("unset", func(c *Call) value.Value {
		c.eachObject(c.Args[0], func(g bdd.Guard, d *value.Object) { c.unsetKey(c.And(c.Path, g), d, c.Args[1]) })
		return c.orEmptyMap(c.Args[0])
	})
	r.model("merge", func(c *Call) value.Value { return c.merge(false) })
	r.model("mergeOverwrite", func(c *Call) value.Value { return c.merge(true) })
	r.model("deepCopy", modelDeepCopy)
	r.model("omit", func(c *Call) value.Value {
		d := c.shallowCopy(c.Args[0])
		for _, key := range c.Args[1:] {
			c.unsetKey(bdd.True, d, key)
		}
		return d
	})
	r.model("pick", modelPick)
}

func (c *Call) eachObject(v value.Value, f func(bdd.Guard, *value.Object)) {
	for _, alt := range value.Alts(v) {
		if d, ok := alt.Value.(*value.Object); ok && c.Overlap(c.Path, alt.Guard) {
			f(alt.Guard, d)
		}
	}
}

func (c *Call) whereNilLiteral(v value.Value) bdd.Guard {
	for _, alt := range value.Alts(v) {
		if alt.Value == nil {
			return alt.Guard
		}
	}
	return bdd.False
}

func (c *Call) orEmptyMap(v value.Value) value.Value {
	if g := c.whereNilLiteral(v); g != bdd.False {
		return c.Pick(g, c.NewMap(map[string]value.Entry{}), v)
	}
	return v
}

// opWith and opWithout are set and unset for keys that are not known. They return a changed copy.
var (
	opWith = &value.Op{Name: "a map with computed keys", Kinds: value.Map, Traits: value.Opaque, Truthy: alwaysTruthy, Run: func(args []any) (any, error) {
		d := copyOf(args[0])
		d[value.Print(args[1])] = args[2]
		return d, nil
	}}
	opWithout = &value.Op{Name: "a map with computed keys", Kinds: value.Map, Traits: value.Opaque, Run: func(args []any) (any, error) {
		d := copyOf(args[0])
		delete(d, value.Print(args[1]))
		return d, nil
	}}
)

func copyOf(table any) map[string]any {
	d := map[string]any{}
	if entries, ok := table.(map[string]any); ok {
		maps.Copy(d, entries)
	}
	return d
}

// eachKey calls known for the names that a key can have, and unknown for what it is elsewhere.
func (c *Call) eachKey(g bdd.Guard, key value.Value, known func(bdd.Guard, string), unknown func(bdd.Guard, value.Value)) {
	for _, alt := range value.Alts(c.Pin(c.Freeze(key))) {
		here := c.And(g, alt.Guard)
		if name, ok := alt.Value.(string); ok {
			known(here, name)
		} else if here != bdd.False {
			unknown(here, alt.Value)
		}
	}
}

func (c *Call) setKey(g bdd.Guard, d *value.Object, key, v value.Value) {
	c.eachKey(g, key, func(g bdd.Guard, name string) { c.Set(d, name, v, g) }, func(g bdd.Guard, key value.Value) {
		if c.Reasonable(g) == bdd.False {
			c.ForgetAll(d)
		} else {
			c.Replace(d, c.Run(opWith, []value.Value{c.Freeze(d), key, c.Freeze(v)}), g)
		}
	})
}

func (c *Call) unsetKey(g bdd.Guard, d *value.Object, key value.Value) {
	c.eachKey(g, key, func(g bdd.Guard, name string) { c.Unset(d, name, g) }, func(g bdd.Guard, key value.Value) {
		if c.Reasonable(g) == bdd.False {
			c.ForgetAll(d)
		} else {
			c.Replace(d, c.Run(opWithout, []value.Value{c.Freeze(d), key}), g)
		}
	})
}

func (c *Call) merge(overwrite bool) value.Value {
	dst := c.orEmptyMap(c.Args[0])
	for _, src := range c.Args[1:] {
		c.eachObject(dst, func(g bdd.Guard, d *value.Object) {
			g = c.And(c.Path, g)
			// Merging again what is partly merged changes nothing, so giving up half way is safe.
			if !c.affordable(func() { c.MergeInto(d, src, g, overwrite) }) {
				c.Replace(d, c.Opaque(c.Merged(c.Freeze(d), c.Freeze(src), overwrite)), g)
			}
		})
	}
	return c.Map(dst, func(_ bdd.Guard, leaf value.Value) value.Value {
		if d, ok := leaf.(*value.Object); ok && d.HelmValues {
			return d.AsMap()
		}
		return leaf
	})
}

func modelDeepCopy(c *Call) value.Value {
	c.Expect(bdd.True, c.Args[0], value.AnyKind&^value.Nil, InvalidCall, func(value.Value) string {
		return c.errorText("reflect: call of reflect.Value.Type on zero Value")
	})
	if d, ok := c.Args[0].(*value.Object); ok {
		return c.DeepCopy(d)
	}
	return c.Thaw(c.Freeze(c.Args[0]))
}

func (c *Call) shallowCopy(v value.Value) *value.Object {
	d := c.NewMap(map[string]value.Entry{})
	c.MergeInto(d, v, bdd.True, true)
	return d
}

func modelPick(c *Call) value.Value {
	entries := map[string]value.Entry{}
	for _, key := range c.Args[1:] {
		name, ok := c.Freeze(key).(string)
		if !ok {
			return c.lift()
		}
		entries[name] = value.Entry{Present: c.Has(c.Args[0], name), Value: c.Field(c.Args[0], name)}
	}
	return c.NewMap(entries)
}
