package typed

import (
	"fmt"
	"go/types"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// elements returns the types of the keys and the items of a list or a map.
func (t Type) elements() (key, item Type, ok bool) {
	if t.isOpen() {
		return key, item, false
	}
	inner, position := t.indirect(), Type{Go: types.Typ[types.Int]}
	switch u := inner.Go.Underlying().(type) {
	case *types.Slice:
		return position, Type{Go: u.Elem(), addressable: true}, true
	case *types.Array:
		return position, Type{Go: u.Elem(), addressable: inner.addressable}, true
	case *types.Map:
		return Type{Go: u.Key()}, Type{Go: u.Elem()}, true
	}
	return key, item, false
}

// Range returns a list or a map with the elements that a loop with some variables gets from one alternative of a value.
// Unlike a pointer, a channel or a number, that is true just if there are any.
func Range(s *value.Space, collection value.Value, variables int) (value.Value, error) {
	t := Of(collection)
	if t.kind() == value.Slice || t.kind() == value.Map || collection == 0 && variables < 2 {
		return collection, nil
	}
	key, item, err := t.yields(variables)
	return Type{Go: types.NewMap(key, item)}.Fresh(s), err
}

func (t Type) yields(variables int) (key, item types.Type, err error) {
	key, item = types.Typ[types.Invalid], types.Typ[types.Invalid]
	if t.isOpen() {
		return key, item, nil
	}
	inner := t.indirect()
	if k, i, ok := t.elements(); ok {
		if i.addressable && !i.isOpen() {
			return k.Go, types.NewPointer(i.Go), nil
		}
		return k.Go, i.Go, nil
	}
	single := types.Type(nil)
	switch u := inner.Go.Underlying().(type) {
	case *types.Chan:
		return types.Typ[types.Int], u.Elem(), nil
	case *types.Basic:
		if inner.kind() == value.Int {
			single = inner.Go
		}
	case *types.Signature:
		switch yielded := yieldParams(u); {
		case yielded.Len() == 2 && variables > 1:
			return yielded.At(0).Type(), yielded.At(1).Type(), nil
		case yielded.Len() > 0:
			single = yielded.At(0).Type()
		}
	}
	switch {
	case single == nil:
		return key, item, fmt.Errorf("range can't iterate over %s", t)
	case variables > 1:
		return key, item, fmt.Errorf("range over %s sets only one variable", t)
	}
	return key, single, nil
}

// yieldParams returns what an iterator yields, or nil.
func yieldParams(f *types.Signature) *types.Tuple {
	if f.Params().Len() == 1 {
		if yield, ok := f.Params().At(0).Type().Underlying().(*types.Signature); ok {
			return yield.Params()
		}
	}
	return nil
}

// Segment returns the iterations over a result of Range, where g holds.
func Segment(s *value.Space, g bdd.Guard, collection value.Value) value.Segment {
	key, item, _ := Of(collection).elements()
	return value.Segment{Iteration: value.Iteration{Guard: s.And(g, s.Truthy(collection))}, Invent: func(number int) value.Iteration {
		exists := bdd.True
		if number > 0 {
			exists = s.Truthy(Type{Go: types.Typ[types.Bool]}.Fresh(s))
		}
		return value.Iteration{Guard: exists, Key: key.Fresh(s), Item: item.Fresh(s)}
	}}
}

// Index is one step of the built-in index, on one alternative of a frozen value.
func Index(collection, key value.Value) (value.Value, error) {
	t, given := Of(collection), Of(key)
	wanted, item, ok := t.elements()
	switch {
	case t.isOpen():
		return item.from(collection, key), nil
	case t.indirect().kind() == value.String:
		wanted, item = Type{Go: types.Typ[types.Int]}, Type{Go: types.Typ[types.Byte]}
	case !ok:
		return item.from(collection, key), fmt.Errorf("can't index %s", t)
	}
	if !given.isOpen() && !types.AssignableTo(given.Go, wanted.Go) && (given.kind() != value.Int || wanted.kind() != value.Int) {
		return item.from(collection, key), fmt.Errorf("can't index %s with %s", t, given)
	}
	if name, ok := key.(string); ok {
		item = t.refine(item, name)
	}
	return item.from(collection, key), nil
}

// CheckLen says why one alternative of a value has no length.
func CheckLen(leaf value.Value) error {
	t := Of(leaf)
	if _, _, ok := t.elements(); ok || t.isOpen() || t.indirect().kind() == value.String {
		return nil
	}
	if _, isChannel := t.indirect().Go.Underlying().(*types.Chan); isChannel {
		return nil
	}
	return fmt.Errorf("%s has no length", t)
}

// CheckSlice says why one alternative of a value cannot be cut.
func CheckSlice(leaf value.Value) error {
	if t := Of(leaf); !t.isOpen() && t.indirect().kind()&(value.String|value.Slice) == 0 {
		return fmt.Errorf("can't slice %s", t)
	}
	return nil
}

// Slice returns the result of the built-in slice for one alternative of a value.
func Slice(s *value.Space, leaf value.Value) value.Value {
	t := Of(leaf)
	if t.isOpen() || t.kind()&(value.String|value.Slice) == 0 {
		return Type{}.Fresh(s)
	}
	if array, ok := t.Go.Underlying().(*types.Array); ok {
		t.Go = types.NewSlice(array.Elem())
	}
	return Type{Go: t.Go}.Fresh(s)
}
