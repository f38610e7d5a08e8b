package funcs

import (
	"go/types"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/typed"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/goprogram"
)

// OfProgram returns the functions that a Go program gives some templates. They check the Go types of their arguments.
func OfProgram(set *goprogram.Set) *Set {
	s := Declare(nil)
	for name, model := range map[string]func(*Call) value.Value{
		"eq": typedComparison, "ne": typedComparison, "lt": typedComparison, "le": typedComparison, "gt": typedComparison, "ge": typedComparison,
		"len": typedLen, "index": typedIndex, "call": typedCall,
	} {
		s.known[name] = &Func{Name: name, Signature: s.known[name].Signature, Foreign: name == "call", model: model}
	}
	if s.Open = set.MoreFuncs; !s.Open { // Sprig, for one, has a slice of its own
		s.known["slice"] = &Func{Name: "slice", Signature: s.known["call"].Signature, model: func(c *Call) value.Value {
			c.report(InvalidCall, failsAlways(c.Args[0], typed.CheckSlice))
			return c.Map(c.Args[0], func(_ bdd.Guard, leaf value.Value) value.Value { return typed.Slice(c.Space, leaf) })
		}}
	}
	s.known["printf"] = Typed("printf", printfSignature())
	s.known["printf"].Foreign = false
	for name, signature := range set.Funcs {
		s.known[name] = Typed(name, signature)
	}
	return s
}

func printfSignature() *types.Signature {
	param := func(t types.Type) *types.Var { return types.NewParam(0, nil, "", t) }
	text, rest := param(types.Typ[types.String]), param(types.NewSlice(types.NewInterfaceType(nil, nil).Complete()))
	return types.NewSignatureType(nil, nil, nil, types.NewTuple(text, rest), types.NewTuple(text), true)
}

// Typed returns a function or a bound method of a Go program. Its signature is nil if that is not known.
func Typed(name string, signature *types.Signature) *Func {
	f := foreign(name, anySignature)
	if signature == nil {
		return f
	}
	f.model = func(c *Call) value.Value {
		result, err := typed.Result(name, signature, len(c.Args))
		for i := 0; err == nil && i < len(c.Args); i++ {
			var node parse.Node
			if command, ok := c.At.Node.(*parse.CommandNode); ok && i+1 < len(command.Args) {
				node = command.Args[i+1]
			}
			err = failsAlways(c.Args[i], func(leaf value.Value) error { return typed.CheckArgument(typed.Param(signature, i), leaf, node) })
		}
		c.report(InvalidCall, err)
		return result.Fresh(c.Space)
	}
	return f
}

// failsAlways returns the error of a check if it has one for each alternative. Which of them a variable holds may rest on what is not known.
func failsAlways(v value.Value, check func(leaf value.Value) error) (err error) {
	for _, alt := range value.Alts(v) {
		if err = check(alt.Value); err == nil {
			break
		}
	}
	return err
}

func (c *Call) report(class Class, err error) {
	if err != nil {
		c.Host.Fault(Fault{Guard: bdd.True, Class: class, Message: err.Error()})
	}
}

// untyped returns what the model for charts makes of a call, without its faults.
func (c *Call) untyped() value.Value {
	env, call := *c.Env, *c
	env.Host, call.Env, call.Func = faultless{c.Host}, &env, Lookup(c.Func.Name)
	return call.Do()
}

type faultless struct{ Host }

func (faultless) Fault(Fault) {}

func typedComparison(c *Call) value.Value {
	if len(c.Args) < 2 {
		return value.Boolean(c.equalsAny(nil))
	}
	ordered, modelled := c.Func.Name != "eq" && c.Func.Name != "ne", true
	for _, other := range c.Args[1:] {
		err := failsAlways(c.Args[0], func(a value.Value) error {
			return failsAlways(other, func(b value.Value) error { return typed.CheckComparison(a, b, ordered) })
		})
		c.report(Comparison, err)
		// Only a comparison with a literal is reasoned about: two reads of one field may differ, and a nil pointer equals nil.
		modelled = modelled && err == nil && (isScalarLiteral(c.Args[0]) || isScalarLiteral(other))
	}
	if modelled {
		return c.untyped()
	}
	return value.Boolean(c.Truthy(typed.Type{Go: types.Typ[types.Bool]}.Fresh(c.Space)))
}

func isScalarLiteral(v value.Value) bool {
	return value.IsPlain(v) && value.KindOf(v)&value.Scalar != 0
}

func typedLen(c *Call) value.Value {
	if c.report(InvalidCall, failsAlways(c.Args[0], typed.CheckLen)); c.Kinds(c.Args[0])&^collections == 0 {
		return c.untyped()
	}
	return typed.Type{Go: types.Typ[types.Int]}.Fresh(c.Space)
}

func typedIndex(c *Call) value.Value {
	at := c.Freeze(c.Args[0])
	for _, key := range c.FreezeAll(c.Args[1:]) {
		c.report(InvalidCall, failsAlways(at, func(leaf value.Value) error {
			_, err := typed.Index(leaf, key)
			return err
		}))
		at = c.Map(at, func(_ bdd.Guard, leaf value.Value) value.Value {
			item, _ := typed.Index(leaf, key)
			return item
		})
	}
	return at
}

func typedCall(c *Call) value.Value {
	var result typed.Type
	signature, err := typed.SignatureOf(c.Args[0])
	if signature != nil {
		result, err = typed.Result("the function", signature, len(c.Args)-1)
	}
	for i := 1; signature != nil && err == nil && i < len(c.Args); i++ {
		err = failsAlways(c.Args[i], func(leaf value.Value) error { return typed.CheckCalledWith(typed.Param(signature, i-1), leaf) })
	}
	c.report(InvalidCall, err)
	return result.Fresh(c.Space)
}
