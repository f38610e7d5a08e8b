package value

import (
	"reflect"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
)

// A choice between maps that the chart has built is one term, which makes the choice for each key when that is read.
// So n optional changes give one map and not 2^n, and nested maps that nothing reads cost nothing. Its argument is the choice.
var opPick = &Op{Name: "one of two maps", Kinds: Map, Type: reflect.TypeFor[map[string]any](), Whole: true, Cost: Shallow, Run: runPick}

func init() {
	opPick.Truthy = func(s *Space, t *Term) (bdd.Guard, bool) { return s.Truthy(t.Args[0]), true }
}

func runPick(args []any) (any, error) {
	if table, ok := args[0].(map[string]any); ok {
		return table, nil
	}
	return map[string]any{}, nil
}

func pickMap(g bdd.Guard, then, otherwise Value) Value {
	return &Term{Op: opPick, Args: []Value{&Choice{Alts: []Alt{{g, then}, {g.Not(), otherwise}}}}}
}

// IsLazy reports whether a term is a map that is made of others, and works out each key when that is read.
func IsLazy(t *Term) bool { return t.Op == opPick || IsMerge(t) }

// sharesKeys reports whether a choice between two frozen maps is better made key by key. Plain ones stay apart while they are few.
func sharesKeys(a, b Value, many bool) bool {
	_, isPlain := a.(map[string]any)
	_, isPlainToo := b.(map[string]any)
	switch {
	case isBuilt(a):
		return isBuilt(b) || isPlainToo || isBuiltOn(a, b)
	case isBuilt(b):
		return isPlain || isBuiltOn(b, a)
	}
	return isPlain && isPlainToo && many
}

func isBuilt(v Value) bool {
	t, isTerm := v.(*Term)
	_, isRecord := v.(*Record)
	return isRecord || isTerm && IsLazy(t)
}

// isBuiltOn reports whether a built map is another with some entries changed.
func isBuiltOn(built, base Value) bool {
	switch built := built.(type) {
	case *Record:
		return base != nil && (Identical(built.base, base) || isBuiltOn(built.base, base))
	case *Term:
		return built.Op == opPick && (Identical(lastOf(built), base) || isBuiltOn(lastOf(built), base))
	}
	return false
}

func lastOf(pick *Term) Value { return pick.Args[0].(*Choice).Alts[1].Value }
