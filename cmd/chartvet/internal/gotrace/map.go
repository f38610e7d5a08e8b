package gotrace

import (
	"go/constant"
	"go/types"

	"golang.org/x/tools/go/ssa"
)

// A write is an update of a map, with that map as it is seen from there.
type write struct {
	*ssa.MapUpdate
	to ref
}

func (t *tracer) indexMaps() {
	for _, update := range t.updates {
		in := t.root(update.Parent())
		targets := t.origins(ref{update.Map, in})
		for _, m := range targets.known {
			_, isMade := m.value.(*ssa.MakeMap)
			t.writes[m.value], targets.unknown = append(t.writes[m.value], write{update, m}), targets.unknown || !isMade
		}
		if key, isConstant := update.Key.(*ssa.Const); isConstant && targets.unknown && isText(key.Type()) {
			t.strayKeys[constant.StringVal(key.Value)] = true
		}
	}
	for _, leak := range t.leaked {
		for _, origin := range t.origins(ref{leak.value, t.root(leak.in)}).known {
			t.leakedData[origin.value] = true
			for _, held := range flatMap(choice[ref]{known: t.stored(origin)}, t.origins).known { // by a variable whose address has gone
				t.leakedData[held.value] = true
			}
		}
	}
}

// entries returns what is written to the map of an origin by key, and whether that is all that it can hold.
func (t *tracer) entries(m ref) (byKey map[string][]ref, complete bool) {
	_, complete = m.value.(*ssa.MakeMap)
	byKey = map[string][]ref{}
	for _, w := range t.writes[m.value] {
		if !w.to.overlaps(m) {
			continue
		}
		keys := map[*frame]choice[string]{}
		for _, f := range t.contexts(t.frameOf(w.Parent(), m.frame), maxCallers, func(f *frame) { keys[f] = t.keys(ref{w.Key, f}) }) {
			if key := keys[f]; key.isSingle() {
				byKey[key.known[0]] = append(byKey[key.known[0]], ref{w.Value, f})
			} else {
				complete = false
			}
		}
	}
	return byKey, complete && !t.leakedData[m.value]
}

// keys returns what a key of a map may be, as text.
func (t *tracer) keys(r ref) choice[string] {
	if types.Identical(r.value.Type().Underlying(), types.Typ[types.String]) {
		return t.strings(r)
	}
	return follow(t, r, func(origin ref) choice[string] {
		if c, ok := origin.value.(*ssa.Const); ok && c.Value != nil {
			return one(c.Value.ExactString())
		}
		return choice[string]{unknown: true}
	})
}

// entry visits what a map may hold under a key.
func (s *search) entry(m, key ref) {
	maps, keys := s.origins(m), s.keys(key)
	var values []ref
	for _, origin := range maps.known {
		if !keys.isSingle() {
			break
		}
		byKey, complete := s.entries(origin)
		values, maps.unknown = append(values, byKey[keys.known[0]]...), maps.unknown || !complete
	}
	if maps.unknown {
		values = nil
	}
	s.visitAll(values)
}
