// Package value holds symbolic values: what an expression is, for all inputs at once.
//
// A frozen value never changes and can be evaluated in any Assignment. A live value may hold
// a Mutable, which is a map that templates can write to. Freeze and the heap's Thaw convert between the two.
package value

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
)

// A Value is a plain Go value, exactly as Helm would hold it, or one of
// Cond, *Choice, *Text, *List, *Record, *Term and Mutable.
type Value = any

// A Mutable is the only value that can change. Package heap implements it.
type Mutable interface {
	// Field returns the live value of a key, and Has where there is one.
	Field(key string) Value
	Has(key string) bdd.Guard
	Truthy() bdd.Guard
	// Origin returns the frozen value whose kind it has.
	Origin() Value
	// Outline returns a frozen map with the same keys, and Frozen one with the same content.
	Outline() Value
	Frozen() Value
}

// HoldsMutable reports whether a value is live.
func HoldsMutable(v Value) bool {
	switch v := v.(type) {
	case *Choice:
		return slices.ContainsFunc(v.Alts, func(alt Alt) bool { return HoldsMutable(alt.Value) })
	case *List:
		return slices.ContainsFunc(v.Items, func(item Item) bool { return HoldsMutable(item.Value) })
	case Mutable:
		return true
	}
	return false
}

// A Cond is a boolean that depends on the inputs.
type Cond bdd.Guard

// Boolean returns the value that is true where g holds.
func Boolean(g bdd.Guard) Value {
	if g.Constant() {
		return g == bdd.True
	}
	return Cond(g)
}

// IsPlain reports whether v is a plain Go value.
func IsPlain(v Value) bool {
	switch v.(type) {
	case string: // by far the commonest
	case Cond, *Choice, *Text, *List, *Record, *Term, Mutable:
		return false
	}
	return true
}

// AllPlain reports whether every value is a plain Go value.
func AllPlain(values []Value) bool {
	for _, v := range values {
		if !IsPlain(v) {
			return false
		}
	}
	return true
}

// A Kind is a set of the sorts of value that templates can tell apart.
type Kind uint8

// The single kinds, and some sets of them.
const (
	Nil Kind = 1 << iota
	Bool
	String
	Int
	Float
	Slice
	Map
	Other // structs and pointers

	Number  = Int | Float
	Scalar  = Bool | String | Number
	AnyKind = ^Kind(0)
)

var kindNames = map[Kind]string{
	Nil: "nil", Bool: "a boolean", String: "a string", Int: "an integer", Float: "a float64", Number: "a number",
	Slice: "a list", Map: "a map",
}

func (k Kind) String() string {
	if name, ok := kindNames[k]; ok {
		return name
	}
	return "a value"
}

// Singles yields the single kinds of the set.
func (k Kind) Singles(yield func(Kind) bool) {
	for one := Nil; one != 0; one <<= 1 {
		if k&one != 0 && !yield(one) {
			return
		}
	}
}

// KindOf returns the kind of a plain value.
func KindOf(v any) Kind {
	switch v.(type) {
	case nil:
		return Nil
	case string:
		return String
	case bool:
		return Bool
	case map[string]any:
		return Map
	}
	return KindOfType(reflect.TypeOf(v))
}

// KindOfType returns the kinds that values of a Go type can have.
func KindOfType(t reflect.Type) Kind {
	switch k := t.Kind(); {
	case k == reflect.Interface:
		return AnyKind
	case k == reflect.Bool:
		return Bool
	case k == reflect.String:
		return String
	case k >= reflect.Int && k <= reflect.Uintptr:
		return Int
	case k == reflect.Float32, k == reflect.Float64:
		return Float
	case k == reflect.Slice, k == reflect.Array:
		return Slice
	case k == reflect.Map:
		return Map
	}
	return Other
}

// IsTrue reports whether "if" takes a plain value as true.
func IsTrue(v any) bool {
	switch KindOf(v) {
	case Nil:
		return false
	case String, Slice, Map:
		return reflect.ValueOf(v).Len() > 0
	case Other:
		return true
	}
	return !reflect.ValueOf(v).IsZero()
}

// AsNumber returns the size of a plain number.
func AsNumber(v any) (float64, bool) {
	switch r := reflect.ValueOf(v); {
	case r.CanInt():
		return float64(r.Int()), true
	case r.CanUint():
		return float64(r.Uint()), true
	case r.CanFloat():
		return r.Float(), true
	}
	return 0, false
}

// SamePlain reports whether two plain values are equal. Like "eq", it does not tell integer types apart.
func SamePlain(a, b any) bool {
	if KindOf(a) == Int && KindOf(b) == Int {
		return fmt.Sprintf("%d", a) == fmt.Sprintf("%d", b)
	}
	return reflect.DeepEqual(a, b)
}

// NoValue is what an action prints for nil. Helm deletes it from finished files and from the result of tpl.
const NoValue = "<no value>"

// Print returns what an action prints for a plain value.
func Print(v any) string {
	switch v := v.(type) {
	case nil:
		return NoValue
	case string:
		return v
	case fmt.Stringer:
		return v.String()
	}
	return fmt.Sprint(reflect.Indirect(reflect.ValueOf(v)))
}

// Identical is a quick test that never takes different values for equal.
func Identical(a, b Value) bool {
	switch a := a.(type) {
	case *Term:
		other, ok := b.(*Term)
		return ok && (a == other || a.Op != nil && a.Op == other.Op && Hash(a) == Hash(other))
	case *Record:
		other, ok := b.(*Record)
		return ok && (a == other || len(a.keys) == len(other.keys) && Hash(a) == Hash(other))
	case nil, bool, string, int, int64, float64, Cond, *Choice, *Text, *List, Mutable:
		return a == b
	}
	ra, rb := reflect.ValueOf(a), reflect.ValueOf(b)
	if b == nil || ra.Type() != rb.Type() {
		return false
	}
	if k := ra.Kind(); k == reflect.Map || k == reflect.Slice {
		return ra.Len() == rb.Len() && (ra.Len() == 0 || ra.Pointer() == rb.Pointer())
	}
	return ra.Comparable() && a == b
}
