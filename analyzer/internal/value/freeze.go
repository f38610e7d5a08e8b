package value

import (
	"maps"
	"reflect"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
)

var mapType = reflect.TypeFor[map[string]any]()

// Thaw returns a live copy of a frozen value. Maps are copied only when they are read. Live values stay as they are.
func (s *Space) Thaw(v Value) Value { return s.thaw(v, nil, "") }

// ThawMap is Thaw for a value that is a map in each alternative. It gives one object for all, which is cheaper to change.
func (s *Space) ThawMap(v Value) Value {
	if _, ok := v.(*Choice); ok {
		return s.newObject(v, nil, "")
	}
	return s.Thaw(v)
}

func (s *Space) thaw(v Value, parent *object, key string) Value {
	switch v := v.(type) {
	case map[string]any:
		return s.newObject(v, parent, key)
	case *Term:
		if s.ReasonableKinds(v)&Map != 0 && (v.Op == nil || v.Op.Type == nil || v.Op.Type == mapType) {
			return s.newObject(v, parent, key)
		}
	case *Record:
		s.Spend(len(v.keys))
		o := s.newObject(v.base, parent, key)
		o.entries, o.removes = make(map[string]Entry, len(v.keys)), v.removes
		for _, name := range v.keys {
			o.entries[name] = Entry{v.entries[name].Present, s.thaw(v.entries[name].Value, o.object, name)}
		}
		return o
	case *Choice:
		return rebuild(v, func(alt Value) Value { return s.thaw(alt, parent, key) })
	case []any, *List:
		if isImmutable(v) {
			return v
		}
		items := s.Items(v)
		s.Spend(len(items))
		for i := range items {
			items[i].Value = s.thaw(items[i].Value, parent, key)
		}
		return &List{Items: items}
	}
	return v
}

// rebuild applies a function that keeps different values different.
func rebuild(c *Choice, f func(Value) Value) Value {
	if c.Table {
		return c
	}
	var alts []Alt
	for i, alt := range c.Alts {
		changed := f(alt.Value)
		if alts == nil && !identical(changed, alt.Value) {
			alts = slices.Clone(c.Alts)
		}
		if alts != nil {
			alts[i].Value = changed
		}
	}
	if alts == nil {
		return c
	}
	return &Choice{Alts: alts}
}

// Freeze returns a copy of v that later writes do not change: a plain value if it can be.
func (s *Space) Freeze(v Value) Value {
	switch v := v.(type) {
	case *Object:
		return s.freezeObject(v.object)
	case *Text:
		isNew := v.flat == nil
		flat, ok := v.Flat()
		if isNew {
			s.Spend(len(flat) / bytesPerStep)
		}
		if ok {
			return flat
		}
	case *Choice:
		return rebuild(v, s.Freeze)
	case *List:
		return s.freezeList(v)
	}
	return v
}

// FreezeAll freezes each of the values.
func (s *Space) FreezeAll(values []Value) []Value {
	frozen := make([]Value, len(values))
	for i, v := range values {
		frozen[i] = s.Freeze(v)
	}
	return frozen
}

func (s *Space) freezeList(l *List) Value {
	s.Spend(len(l.Items))
	items, plain := slices.Clone(l.Items), make([]any, 0, len(l.Items))
	for i, item := range items {
		items[i].Value = s.Freeze(item.Value)
		if item.Guard == bdd.True && !item.Spliced && IsPlain(items[i].Value) {
			plain = append(plain, items[i].Value)
		}
	}
	if len(plain) == len(items) {
		return s.Bounded(plain)
	}
	return &List{Items: items}
}

func (s *Space) freezeObject(o *object) Value {
	if o.perFile {
		s.PerFileReads++
	}
	switch {
	case len(o.entries) == 0 && o.base == nil:
		return map[string]any{}
	case len(o.entries) == 0:
		return o.base
	case o.frozenAt == len(s.Writes)+1:
		return o.frozen
	case o.visiting:
		return s.Unknown(Map)
	}
	o.visiting = true
	defer func() { o.visiting = false }()
	s.Spend(len(o.entries))
	reads := s.PerFileReads
	r := &Record{base: o.base, keys: slices.Sorted(maps.Keys(o.entries)), entries: make(map[string]Entry, len(o.entries)), removes: o.removes}
	for _, key := range r.keys {
		r.entries[key] = Entry{o.entries[key].Present, s.Freeze(o.entries[key].Value)}
	}
	if o.frozen = s.Bounded(r.simplest()); reads == s.PerFileReads {
		o.frozenAt = len(s.Writes) + 1
	}
	return o.frozen
}

func (r *Record) simplest() Value {
	if r.base != nil {
		return r
	}
	plain := make(map[string]any, len(r.keys))
	for key, entry := range r.entries {
		if !entry.Present.Constant() || !IsPlain(entry.Value) {
			return r
		}
		if entry.Present == bdd.True {
			plain[key] = entry.Value
		}
	}
	return plain
}

// Fingerprint identifies the present content of a live value, leaving out that of objects made by NewPerFile.
func (s *Space) Fingerprint(v Value) uint64 {
	switch v := v.(type) {
	case *Object:
		return combine(s.objectFingerprint(v.object), uint64(bdd.Of(v.HelmValues)))
	case *Choice:
		if v.Table {
			break
		}
		h := uint64(5)
		for _, alt := range v.Alts {
			h = combine(h+uint64(alt.Guard), s.Fingerprint(alt.Value))
		}
		return h
	case *List:
		s.Spend(len(v.Items))
		h := uint64(6)
		for _, item := range v.Items {
			h = combine(h+uint64(item.Guard)<<1+uint64(bdd.Of(item.Spliced)), s.Fingerprint(item.Value))
		}
		return h
	case Files:
		return s.byAddress(v)
	}
	return Hash(v)
}

func (s *Space) objectFingerprint(o *object) uint64 {
	switch {
	case o.perFile:
		return 7
	case o.visiting:
		return combine(8, uint64(o.age))
	case o.printAt == len(s.Writes)+1, o.printAt != 0 && o.entries == nil:
		return o.print
	}
	o.visiting = true
	defer func() { o.visiting = false }()
	s.Spend(len(o.entries))
	h := s.baseFingerprint(o.base)
	for key, entry := range o.entries {
		h += combine(hashPlain(key)+uint64(entry.Present), s.Fingerprint(entry.Value))
	}
	o.print, o.printAt = h, len(s.Writes)+1
	return h
}

// baseFingerprint takes a large plain map, such as the values of a run on fixed inputs, by its address.
func (s *Space) baseFingerprint(base Value) uint64 {
	const large = 8
	if table, _ := base.(map[string]any); len(table) < large {
		return Hash(base)
	}
	return s.byAddress(base)
}

func (s *Space) byAddress(table any) uint64 {
	s.addressed = append(s.addressed, table)
	return combine(9, uint64(reflect.ValueOf(table).Pointer()))
}

// DeepCopy returns an object that shares nothing with o. Unlike Freeze and Thaw, it keeps Helm's map type.
func (s *Space) DeepCopy(o *Object) Value {
	copied := s.Thaw(s.Freeze(o))
	if c, ok := copied.(*Object); ok {
		c.HelmValues = o.HelmValues
		for _, key := range o.OwnKeys() {
			if original, ok := o.entries[key].Value.(*Object); ok && original.HelmValues {
				if inner, ok := s.get(c.object, key).(*Object); ok {
					inner.HelmValues = true
				}
			}
		}
	}
	return copied
}

// Transform returns a frozen value in which f has replaced each scalar and each term.
func (s *Space) Transform(v Value, f func(Value) Value) Value {
	s.Spend(1)
	inner := func(part Value) Value { return s.Transform(part, f) }
	switch v := v.(type) {
	case *Choice:
		if v.Table {
			break
		}
		return s.Map(v, func(_ bdd.Guard, alt Value) Value { return inner(alt) })
	case *List, []any:
		items := s.Items(v)
		for i := range items {
			items[i].Value = inner(items[i].Value)
		}
		return s.freezeList(&List{Items: items})
	case map[string]any:
		table := make(map[string]any, len(v))
		for key, item := range v {
			table[key] = inner(item)
		}
		return table
	case *Record:
		r := &Record{base: v.base, keys: v.keys, removes: v.removes, entries: make(map[string]Entry, len(v.keys))}
		for _, key := range v.keys {
			r.entries[key] = Entry{v.entries[key].Present, inner(v.entries[key].Value)}
		}
		return r
	}
	return f(v)
}
