package typed

import (
	"fmt"
	"go/types"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// SignatureOf returns that of one alternative of a value, or nil if it is not known to be a function.
func SignatureOf(leaf value.Value) (*types.Signature, error) {
	t := Of(leaf)
	if t.isOpen() {
		return nil, nil
	}
	if signature, ok := t.Go.Underlying().(*types.Signature); ok {
		return signature, nil
	}
	return nil, fmt.Errorf("%s is not a function", t)
}

// Result returns the type of what a function gives for a number of arguments.
func Result(name string, f *types.Signature, given int) (Type, error) {
	switch wanted, results := f.Params().Len(), f.Results(); {
	case f.Variadic() && given < wanted-1:
		return Type{}, fmt.Errorf("wrong number of args for %s: want at least %d got %d", name, wanted-1, given)
	case !f.Variadic() && given != wanted:
		return Type{}, fmt.Errorf("wrong number of args for %s: want %d got %d", name, wanted, given)
	case results.Len() != 1 && (results.Len() != 2 || !types.Identical(results.At(1).Type(), types.Universe.Lookup("error").Type())):
		return Type{}, fmt.Errorf("%s must return one value, or one and an error", name)
	}
	return Type{Go: f.Results().At(0).Type()}, nil
}

// Param returns the type of a function's i-th argument.
func Param(f *types.Signature, i int) types.Type {
	if last := f.Params().Len() - 1; f.Variadic() && i >= last {
		return f.Params().At(last).Type().Underlying().(*types.Slice).Elem()
	}
	return f.Params().At(i).Type()
}

// CheckArgument says why one alternative of a value does not fit a parameter. node is nil for a value that is piped in.
func CheckArgument(param types.Type, leaf value.Value, node parse.Node) error {
	wanted, t := Type{Go: param}, Of(leaf)
	if open, ok := param.Underlying().(*types.Interface); ok && !open.IsMethodSet() || ok && open.Empty() || isReflectValue(param) {
		return nil
	}
	fits := false
	switch node := node.(type) { // a literal adapts to its parameter, which no other value does
	case *parse.NilNode:
		switch param.Underlying().(type) {
		case *types.Basic, *types.Struct, *types.Array:
		default:
			fits = true
		}
	case *parse.BoolNode:
		fits = wanted.kind() == value.Bool
	case *parse.StringNode:
		fits = wanted.kind() == value.String
	case *parse.NumberNode:
		basic, ok := param.Underlying().(*types.Basic)
		fits = ok && acceptsNumber(basic.Info(), node)
	default:
		if t.isOpen() || t.fits(param) {
			return nil
		}
		return fmt.Errorf("wrong type for value; expected %s; got %s", wanted, t)
	}
	if !fits {
		return fmt.Errorf("expected %s; found %s", wanted, node)
	}
	return nil
}

// CheckCalledWith is CheckArgument for the built-in call, which adapts no literal and converts only integers.
func CheckCalledWith(param types.Type, leaf value.Value) error {
	wanted, t := Type{Go: param}, Of(leaf)
	if wanted.isOpen() || t.isOpen() || types.AssignableTo(t.Go, param) || t.kind() == value.Int && wanted.kind() == value.Int {
		return nil
	}
	return fmt.Errorf("wrong type for value; expected %s; got %s", wanted, t)
}

func acceptsNumber(info types.BasicInfo, n *parse.NumberNode) bool {
	switch {
	case info&types.IsUnsigned != 0:
		return n.IsUint
	case info&types.IsInteger != 0:
		return n.IsInt
	case info&types.IsFloat != 0:
		return n.IsFloat
	}
	return info&types.IsComplex != 0 && n.IsComplex
}

// fits allows for the one pointer that text/template adds or follows.
func (t Type) fits(param types.Type) bool {
	pointer, isPointer := t.Go.Underlying().(*types.Pointer)
	return types.AssignableTo(t.Go, param) || isPointer && types.AssignableTo(pointer.Elem(), param) ||
		t.addressable && types.AssignableTo(types.NewPointer(t.Go), param)
}
