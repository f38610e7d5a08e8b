package value

import (
	"maps"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
)

// An Object is a map that templates can write to. If its base is a term, it may turn out to be no map at all.
type Object struct {
	*object
	// HelmValues marks Helm's own map type, which has methods and which dig rejects.
	HelmValues bool
}

type object struct {
	age     int   // how many objects were made before it, or before the one that it was read from
	base    Value // frozen; holds whatever entries does not
	entries map[string]Entry
	thawed  map[string]Value // live copies of the base's fields, as yet unchanged
	removes bool
	guarded bool

	parent *object // the object that it was read from, until that has an entry for it
	key    string

	perFile bool // see NewPerFile

	frozen            Value
	print             uint64
	frozenAt, printAt int // one more than the number of writes when these were made
	visiting          bool
}

// maxDepth stops work on a map that contains itself.
const maxDepth = 64

type heap struct {
	objects int
	calls   []call
	// addressed keeps alive the maps whose addresses are in fingerprints.
	addressed []any
	// Writes lists every change to an object, in order.
	Writes []Write
	// leanings lists the ages of the objects whose reads were narrowed by the guards of calls.
	leanings []int
	// PerFileReads counts the reads of objects made by NewPerFile.
	PerFileReads int
}

// A call is a helper that is running. Guards inside it leave out the guard of the call.
type call struct {
	guard    bdd.Guard
	firstAge int
}

// A Write is a change to one key of an object, or to all of it.
type Write struct {
	object *object
	key    string
	whole  bool
}

// A Moment is a point in the life of the heap.
type Moment struct{ objects, writes, leanings int }

// Now returns the present moment.
func (s *Space) Now() Moment { return Moment{s.objects, len(s.Writes), len(s.leanings)} }

// WritesSince returns the changes made since a moment to objects that existed then.
func (s *Space) WritesSince(m Moment) (writes []Write) {
	seen := map[Write]bool{}
	for _, w := range s.Writes[m.writes:] {
		if w.object.age < m.objects && !seen[w] {
			seen[w] = true
			writes = append(writes, w)
		}
	}
	return slices.DeleteFunc(writes, func(w Write) bool { return !w.whole && seen[Write{object: w.object, whole: true}] })
}

// ChangedSince reports whether WritesSince would return any.
func (s *Space) ChangedSince(m Moment) bool {
	return slices.ContainsFunc(s.Writes[m.writes:], func(w Write) bool { return w.object.age < m.objects })
}

// Call runs f as a helper that is called where g holds.
func (s *Space) Call(g bdd.Guard, f func()) {
	s.calls = append(s.calls, call{g, s.objects})
	defer func() { s.calls = s.calls[:len(s.calls)-1] }()
	f()
}

// writeGuard adds to g the guards of the calls that the object outlives.
func (s *Space) writeGuard(o *object, g bdd.Guard) bdd.Guard {
	for _, c := range slices.Backward(s.calls) {
		if c.firstAge <= o.age {
			break
		}
		g = s.And(g, c.guard)
	}
	return g
}

func (s *Space) newObject(base Value, parent *object, key string) *Object {
	o := &object{age: s.objects, base: base, parent: parent, key: key}
	if parent != nil {
		o.age = parent.age
	} else {
		s.objects++
	}
	return &Object{object: o}
}

// NewMap returns a new object with the entries, which it keeps.
func (s *Space) NewMap(entries map[string]Entry) *Object {
	o := s.newObject(nil, nil, "")
	o.entries = entries
	return o
}

// NewPerFile returns an object like .Template, which each file has its own of. It makes previous, if any, an ordinary one.
// Fingerprints leave such an object out, so that a helper which does not read it is not run again for each file.
func (s *Space) NewPerFile(content map[string]any, previous *Object) *Object {
	if previous != nil {
		previous.perFile, previous.printAt = false, 0
	}
	o := s.newObject(content, nil, "")
	o.perFile = true
	return o.AsHelmValues()
}

// AsMap returns the same map without Helm's methods.
func (o *Object) AsMap() *Object { return &Object{object: o.object} }

// AsHelmValues returns the same map with Helm's methods.
func (o *Object) AsHelmValues() *Object { return &Object{o.object, true} }

// Same reports whether both are one map.
func (o *Object) Same(other *Object) bool { return o.object == other.object }

func (s *Space) get(o *object, key string) Value {
	if o.perFile {
		s.PerFileReads++
	}
	if entry, ok := o.entries[key]; ok {
		return entry.Value
	}
	field, ok := o.thawed[key]
	if !ok && o.base != nil {
		if field = s.thaw(s.Field(o.base, key), o, key); o.thawed == nil {
			o.thawed = map[string]Value{}
		}
		o.thawed[key] = field
	}
	return field
}

// promote makes an entry of a key that the base holds, and does the same for the object in its parent.
func (s *Space) promote(o *object, key string) {
	s.materialise(o)
	if _, ok := o.entries[key]; !ok {
		o.entries[key] = Entry{s.Has(o.base, key), s.get(o, key)}
		delete(o.thawed, key)
	}
}

// materialise readies an object for a change.
func (s *Space) materialise(o *object) {
	if o.entries == nil {
		entries := map[string]Entry{}
		if IsPlain(o.base) {
			for _, key := range plainKeys(o.base) {
				entries[key] = Entry{bdd.True, s.get(o, key)}
			}
			o.base, o.thawed = nil, nil
		}
		o.entries = entries
	}
	if parent := o.parent; parent != nil {
		o.parent = nil
		s.promote(parent, o.key)
	}
}

// Set gives a key a live value where g holds.
func (s *Space) Set(o *Object, key string, v Value, g bdd.Guard) {
	s.store(o.object, key, Entry{bdd.True, v}, s.writeGuard(o.object, g))
}

// Unset removes a key where g holds.
func (s *Space) Unset(o *Object, key string, g bdd.Guard) {
	o.removes = true
	s.store(o.object, key, Entry{bdd.False, nil}, s.writeGuard(o.object, g))
}

// Link makes a key share a live value, without counting as a write.
func (s *Space) Link(o *Object, key string, v Value) {
	s.materialise(o.object)
	o.entries[key], o.frozenAt, o.printAt = Entry{bdd.True, v}, 0, 0
}

func (s *Space) store(o *object, key string, entry Entry, g bdd.Guard) {
	if g == bdd.False {
		return
	}
	if g == bdd.True {
		s.materialise(o)
	} else {
		s.promote(o, key)
		old := o.entries[key]
		o.guarded = true
		entry = Entry{s.Widen(s.If(g, entry.Present, old.Present)), s.Pick(g, entry.Value, old.Value)}
	}
	o.entries[key] = entry
	s.Writes = append(s.Writes, Write{object: o, key: key})
}

func (s *Space) setBase(o *object, base Value) {
	o.base, o.thawed = base, nil
	s.Writes = append(s.Writes, Write{object: o, whole: true})
}

// Replace gives an object the content of a frozen map where g holds.
func (s *Space) Replace(o *Object, content Value, g bdd.Guard) {
	s.replace(o.object, content, s.writeGuard(o.object, g))
}

func (s *Space) replace(o *object, content Value, g bdd.Guard) {
	s.materialise(o)
	for _, key := range slices.Sorted(maps.Keys(o.entries)) {
		s.store(o, key, Entry{s.Has(content, key), s.Thaw(s.Field(content, key))}, g)
	}
	base := o.base
	if base == nil {
		base = map[string]any{}
	}
	s.setBase(o, s.Pick(g, content, base))
}

// Forget makes what a write changed unknown, as far as proofs go.
func (s *Space) Forget(w Write) {
	unknown := s.Unknown(Map)
	if w.whole {
		s.replace(w.object, unknown, s.Wild)
	} else {
		s.store(w.object, w.key, Entry{s.Has(unknown, w.key), s.Thaw(s.Field(unknown, w.key))}, s.Wild)
	}
}

// IsForgotten reports whether a live value is already unknown, as far as proofs go.
func (s *Space) IsForgotten(v Value) bool {
	return slices.ContainsFunc(Alts(v), func(alt Alt) bool {
		o, ok := alt.Value.(*Object)
		return ok && alt.Guard == s.Wild && s.TraitsOf(o.base)&Unknown != 0
	})
}

// ForgetAll does the same for a whole object.
func (s *Space) ForgetAll(o *Object) { s.Forget(Write{object: o.object, whole: true}) }

// ForgetKey does the same for one key.
func (s *Space) ForgetKey(o *Object, key string) { s.Forget(Write{object: o.object, key: key}) }

// OwnKeys returns, sorted, the keys that the chart itself has put into the object.
func (o *Object) OwnKeys() []string { return slices.Sorted(maps.Keys(o.entries)) }

func (s *Space) objectTruthy(o *Object) bdd.Guard {
	for _, entry := range o.entries {
		if entry.Present == bdd.True {
			return bdd.True
		}
	}
	return s.Truthy(s.Freeze(o))
}

// Origin returns the frozen value whose kind the object has.
func (o *Object) Origin() Value {
	if o.base == nil {
		return map[string]any(nil)
	}
	return o.base
}
