// Package typed gives the interpreter the values of a Go program: terms of which only the type is known, and what text/template lets one do with them.
package typed

import (
	"go/types"
	"reflect"
	"sync"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/goprogram"
)

// A Type is what is known of a value. The zero Type is nothing.
type Type struct {
	Go types.Type
	// addressable values also have the methods of their pointer.
	addressable bool
	// optional values may be missing, as what a map holds under a key is.
	optional bool
	data     *goprogram.Data
}

// OfData returns the type of what a program passes to a template. data may be nil.
func OfData(data *goprogram.Data) Type {
	if data == nil {
		return Type{}
	}
	return Type{Go: data.Type, data: data}
}

// Of returns the type of one alternative of a value.
func Of(leaf value.Value) Type {
	switch v := leaf.(type) {
	case value.Cond:
		return Type{Go: types.Typ[types.Bool]}
	case *value.Term:
		if v.Op == nil || v.Op.Type == nil {
			return Type{}
		}
		if v.Op.Type == marker {
			return v.Args[0].(Type)
		}
		return basic(v.Op.Type)
	}
	return basic(reflect.TypeOf(leaf))
}

// basic knows the types of literals, and of what the built-in functions return.
func basic(t reflect.Type) Type {
	if t != nil && t.PkgPath() == "" {
		if name, ok := types.Universe.Lookup(t.Name()).(*types.TypeName); ok {
			return Type{Go: name.Type()}
		}
	}
	return Type{}
}

// Fresh returns a value of the type that equals no other.
func (t Type) Fresh(s *value.Space) value.Value { return s.Fresh(t.op(), t) }

// from returns the value of the type that frozen values determine.
func (t Type) from(args ...value.Value) value.Value {
	return value.Sealed(t.op(), append([]value.Value{t}, args...)...)
}

// isOpen reports whether the value may have any type at run time.
func (t Type) isOpen() bool {
	if t.Go == nil {
		return true
	}
	inner := t.indirect().Go
	return types.IsInterface(inner) || isReflectValue(inner) || inner.Underlying() == types.Typ[types.Invalid]
}

func isReflectValue(t types.Type) bool {
	named, ok := types.Unalias(t).(*types.Named)
	return ok && named.Obj().Name() == "Value" && named.Obj().Pkg().Path() == "reflect"
}

// indirect follows pointers.
func (t Type) indirect() Type {
	const limit = 8 // a type may point to itself
	for range limit {
		if pointer, ok := t.Go.Underlying().(*types.Pointer); ok {
			t.Go, t.addressable = pointer.Elem(), true
		}
	}
	return t
}

func (t Type) String() string { return name(t.Go) }

func name(t types.Type) string {
	if _, isLiteral := t.(*types.Struct); isLiteral {
		return "struct{…}"
	}
	return types.TypeString(t, (*types.Package).Name)
}

func (t Type) kind() value.Kind {
	if t.isOpen() {
		return value.AnyKind
	}
	switch u := t.Go.Underlying().(type) {
	case *types.Slice, *types.Array:
		return value.Slice
	case *types.Map:
		return value.Map
	case *types.Basic:
		switch info := u.Info(); {
		case info&types.IsBoolean != 0:
			return value.Bool
		case info&types.IsString != 0:
			return value.String
		case info&types.IsInteger != 0:
			return value.Int
		case info&types.IsFloat != 0:
			return value.Float
		}
		return value.AnyKind // the interpreter has no kind for complex numbers
	}
	return value.Other
}

// marker is the Go type of all ops. It has no members, and keeps the heap from taking a map for one of its own.
var marker = reflect.TypeFor[struct{ typed bool }]()

// op returns the op for values of the type, which their terms have as their first argument.
func (t Type) op() *value.Op {
	kinds := t.kind()
	if t.optional {
		kinds |= value.Nil
	}
	return ops()[kinds]
}

var ops = sync.OnceValue(func() map[value.Kind]*value.Op {
	all := map[value.Kind]*value.Op{}
	add := func(kinds value.Kind, name string, traits value.Trait) {
		all[kinds] = &value.Op{Name: name, Kinds: kinds, Type: marker, Traits: traits, Whole: true}
	}
	add(value.AnyKind, "a value whose Go type is not known", value.Unknown)
	for kind := range (value.AnyKind &^ value.Nil).Singles {
		add(kind, "a Go value", value.Free)
		add(kind|value.Nil, "a Go value", value.Free)
	}
	all[value.Other].Truthy = func(s *value.Space, t *value.Term) (bdd.Guard, bool) {
		if _, isStruct := Of(t).Go.Underlying().(*types.Struct); isStruct {
			return bdd.True, true
		}
		return s.Truthy(value.Sealed(all[value.Bool], Type{Go: types.Typ[types.Bool]}, t)), true
	}
	return all
})
