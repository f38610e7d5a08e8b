package funcs

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/heap"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

func addDicts(r registry) {
	toString := r["toString"].op
	r.model("dict", func(c *Call) value.Value {
		d := c.Heap.NewMap(make(map[string]value.Entry, len(c.Args)/2))
		if len(c.Args)%2 == 1 && c.Mode == value.Reasonable {
			c.Host.Observe(Observation{Guard: bdd.True, What: KeysAreShifted})
		}
		for pair := range slices.Chunk(c.Args, 2) {
			if o, ok := pair[0].(*heap.Map); ok && c.Has(o, "Files") == bdd.True {
				pair[0] = "map[…]" // a slip has shifted a root into the place of a key; spelling out its files takes seconds
			}
			key, v := c.Freeze(pair[0]), value.Value("")
			if len(pair) == 2 {
				v = pair[1]
			}
			if name, ok := key.(string); ok {
				d.Set(name, v)
			} else {
				c.store(d, c.Defer(toString, key), present(v))
			}
		}
		return d
	})
	r.model("set", func(c *Call) value.Value {
		c.eachMap(c.Args[0], func(d *heap.Map) { c.store(d, c.Args[1], present(c.Args[2])) })
		c.reject(c.whereNilLiteral(c.Args[0]), "assignment to entry in nil map")
		return c.Args[0]
	})
	r.model("unset", func(c *Call) value.Value {
		c.eachMap(c.Args[0], func(d *heap.Map) { c.store(d, c.Args[1], value.Entry{}) })
		return c.orEmptyMap(c.Args[0])
	})
	r.model("merge", func(c *Call) value.Value { return c.merge(false) })
	r.model("mergeOverwrite", func(c *Call) value.Value { return c.merge(true) })
	r.model("deepCopy", modelDeepCopy)
	r.model("omit", func(c *Call) value.Value {
		d := c.Heap.Copy(c.Args[0])
		for _, key := range c.Args[1:] {
			c.store(d, key, value.Entry{})
		}
		return d
	})
	r.model("pick", modelPick)
}

func present(v value.Value) value.Entry { return value.Entry{Present: bdd.True, Value: v} }

// eachMap lets f write to each map that v can be, where it is that one.
func (c *Call) eachMap(v value.Value, f func(*heap.Map)) {
	for _, alt := range value.Alts(v) {
		if d, ok := alt.Value.(*heap.Map); ok && c.Overlap(c.Path, alt.Guard) {
			c.under(alt.Guard, func() { f(d) })
		}
	}
}

// under runs f so that its writes happen where g holds, given that the call is made.
func (c *Call) under(g bdd.Guard, f func()) {
	if c.Implies(c.Path, g) {
		g = bdd.True
	}
	c.Heap.Under(g, f)
}

// store writes an entry, or removes the key if the entry is not present. Inputs may decide the key.
func (c *Call) store(d *heap.Map, key value.Value, entry value.Entry) {
	for _, alt := range value.Alts(c.Unfold(c.Freeze(key))) {
		if !c.Overlap(c.Path, alt.Guard) {
			continue
		}
		c.under(alt.Guard, func() {
			switch name, known := alt.Value.(string); {
			case !known:
				d.SetComputed(alt.Value, entry)
			case entry.Present == bdd.True:
				d.Set(name, entry.Value)
			default:
				d.Unset(name)
			}
		})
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
		return c.Pick(g, c.Heap.NewMap(map[string]value.Entry{}), v)
	}
	return v
}

func (c *Call) merge(overwrite bool) value.Value {
	dst := c.orEmptyMap(c.Args[0])
	for _, src := range c.Args[1:] {
		c.eachMap(dst, func(d *heap.Map) { c.Heap.Merge(d, src, overwrite) })
	}
	return c.Map(dst, func(_ bdd.Guard, leaf value.Value) value.Value {
		if d, ok := leaf.(*heap.Map); ok && d.HelmValues {
			return d.AsMap()
		}
		return leaf
	})
}

func modelDeepCopy(c *Call) value.Value {
	c.Expect(bdd.True, c.Args[0], value.AnyKind&^value.Nil, InvalidCall, func(value.Value) string {
		return c.errorText("reflect: call of reflect.Value.Type on zero Value")
	})
	if d, ok := c.Args[0].(*heap.Map); ok {
		return c.Heap.DeepCopy(d)
	}
	return c.Heap.Thaw(c.Freeze(c.Args[0]))
}

func modelPick(c *Call) value.Value {
	entries := map[string]value.Entry{}
	for _, key := range c.Args[1:] {
		name, ok := c.Freeze(key).(string)
		if !ok {
			return c.lift()
		}
		c.Named[name] = true
		entries[name] = value.Entry{Present: c.Has(c.Args[0], name), Value: c.Field(c.Args[0], name)}
	}
	return c.Heap.NewMap(entries)
}
