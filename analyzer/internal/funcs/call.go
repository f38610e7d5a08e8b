package funcs

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/heap"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
	"github.com/chartvet/chartvet/internal/source"
)

// A Host is the interpreter, as functions see it. It adds the place and the path condition to what they report.
type Host interface {
	Fault(Fault)
	Observe(Observation)
	Include(name, dot value.Value) value.Value
	Tpl(text, dot value.Value) value.Value
}

// An Env is what all calls of one run share.
type Env struct {
	*value.Space
	Heap    *heap.Heap
	YAML    *yamltree.Reader
	Host    Host
	Cluster *Cluster
	// Named holds the keys that have been read by name.
	Named map[string]bool
	// LookedUp has the name that each lookup asks for, by the argument of its term.
	LookedUp map[value.Value]value.Value
	// Volatiles counts the results that chance or the clock went into.
	Volatiles int
	// Caveats counts the steps that a run on fixed inputs may take otherwise than the faults say: into a helper that
	// was not followed, or to an API that all clusters agree on, though 'helm template' may not.
	Caveats int
	// VersionTests lists the calls whose answer depends on the Kubernetes version.
	VersionTests []VersionTest
	// Reversed is a call that lists a map in the opposite order, as Go may.
	Reversed source.Site
}

// A Call is one use of a function.
type Call struct {
	*Env
	Func *Func
	At   source.Site
	// Path holds where the call is made.
	Path bdd.Guard
	Args []value.Value
	// HasLiteralNil is set if an argument is the word nil.
	HasLiteralNil bool
}

// inspectors compare a text, or take it apart.
var inspectors = strings.Fields(`eq ne lt le gt ge contains hasPrefix hasSuffix has regexMatch mustRegexMatch semverCompare semver
	int int64 atoi float64 split splitList splitn regexFind regexFindAll regexSplit`)

// Do returns the live result of a call whose arguments have been counted and checked.
func (c *Call) Do() (result value.Value) {
	for i, arg := range c.Args {
		if staticType(arg) == kubeVersionByAddress && ParamType(c.Func.Signature, i) != kubeVersionByAddress {
			c.Args[i] = c.Run(opCopyKubeVersion, []value.Value{arg})
		}
	}
	if c.OnTest != nil && slices.Contains(inspectors, c.Func.Name) {
		c.OnTest(value.Sealed(c.Func.op, c.FreezeAll(c.Args)...))
	}
	switch {
	case c.Func.model == nil:
		return c.lift()
	case !c.Func.mayGiveUp:
		return c.Bounded(c.Func.model(c))
	case c.affordable(func() { result = c.Func.model(c) }):
		return c.Bounded(result)
	}
	return c.Heap.Thaw(c.Opaque(value.Sealed(c.Func.op, c.FreezeAll(c.Args)...)))
}

func (c *Call) affordable(model func()) bool {
	if c.Mode == value.Fixed {
		model()
		return true
	}
	return c.Within(budget.Model, model)
}

// lift runs the real function on copies of the arguments.
func (c *Call) lift() value.Value {
	op, args := c.Func.op, c.FreezeAll(c.Args)
	if op.Kinds == value.String && !c.Func.fallible && !value.AllPlain(args) {
		return c.Defer(op, args...) // most text is only ever printed
	}
	return c.Heap.Thaw(c.Lift(args, func(g bdd.Guard, args []value.Value) value.Value { return c.run(g, op, args) }))
}

// run applies op to one combination of arguments and reports where that fails.
func (c *Call) run(g bdd.Guard, op *value.Op, args []value.Value) value.Value {
	result := c.Run(op, args)
	for _, alt := range value.Alts(result) {
		t, ok := alt.Value.(*value.Term)
		switch here := c.And(g, alt.Guard); {
		case !ok, here == bdd.False, errors.Is(t.Err, errArgumentType):
		case t.Err != nil:
			c.reject(here, t.Err.Error())
		case c.Func.fallible && t.Op == op:
			c.mayFail(here, t)
		}
	}
	if op.Kinds == value.Bool {
		return value.Boolean(c.Truthy(result))
	}
	return result
}

// reject reports that the function returns an error where g holds.
func (c *Call) reject(g bdd.Guard, message string) {
	c.Host.Fault(Fault{Guard: g, Class: InvalidCall, Message: c.errorText(message)})
}

func (c *Call) errorText(message string) string {
	return "error calling " + c.Func.Name + ": " + message
}

// mayFail reports that the call fails if evaluating t does. That is the chart's fault only with the defaults.
func (c *Call) mayFail(g bdd.Guard, t *value.Term) {
	if c.Mode != value.AnyInput && c.TraitsOf(t)&value.Unknown == 0 {
		blame := c.blameOperands(t)
		if _, err := c.Defaults.Eval(t); err == nil && len(blame.Keep) == len(c.Operands(t)) {
			blame.Blameless = true
		}
		c.Host.Fault(Fault{Guard: c.And(g, c.Fails(t)), Class: InvalidCall, Message: c.errorText("bad argument"), Blame: blame})
	}
}

// expectArg reports where an argument has none of the kinds, for functions that test that themselves.
func (c *Call) expectArg(v value.Value, kinds value.Kind) {
	c.Expect(bdd.True, v, kinds, InvalidCall, func(leaf value.Value) string {
		if value.IsPlain(leaf) && leaf != nil {
			return c.errorText("cannot use a value of type " + TypeName(leaf))
		}
		return c.errorText("runtime error: invalid memory address or nil pointer dereference")
	})
}

// CheckArgument reports where a value does not fit a parameter. nilFits holds where a nil
// has come through a pipeline or a variable, since text/template is stricter with one read from a map.
func (e *Env) CheckArgument(v value.Value, param reflect.Type, nilFits bdd.Guard) {
	if param.Kind() == reflect.Interface || e.Mode == value.AnyInput {
		return
	}
	describe := func(leaf value.Value) string {
		if leaf == nil && nilFits == bdd.True {
			return "invalid value; expected " + param.String()
		}
		return fmt.Sprintf("wrong type for value; expected %s; got %s", param, TypeName(leaf))
	}
	kinds := value.KindOfType(param)
	if CanBeNil(param) {
		e.Expect(nilFits, v, kinds|value.Nil, InvalidCall, describe)
		e.Expect(nilFits.Not(), v, kinds, InvalidCall, describe)
	} else {
		e.Expect(bdd.True, v, kinds, InvalidCall, describe)
	}
	if kinds&(value.String|value.Bool) != 0 {
		return
	}
	for _, alt := range value.Alts(v) { // the right kind may still be the wrong type
		if t := e.typeWhenOfKind(alt.Value, kinds); t != nil && !t.AssignableTo(param) {
			e.Host.Fault(Fault{
				Guard: e.And(alt.Guard, e.Is(alt.Value, kinds)), Class: InvalidCall, Blame: e.blame(alt.Value),
				Message: fmt.Sprintf("wrong type for value; expected %s; got %s", param, helmTypeName(t)),
			})
		}
	}
}

// typeWhenOfKind returns the Go type that a value has if it is of that kind, or nil if that is not known.
func (e *Env) typeWhenOfKind(leaf value.Value, kind value.Kind) reflect.Type {
	if e.Kinds(leaf)&kind == 0 {
		return nil
	}
	if t, ok := leaf.(*value.Term); ok && t.Slot != nil && kind == value.Int && value.KindOf(t.Slot.Default) != value.Int {
		return reflect.TypeFor[int64]() // from --set
	}
	return staticType(leaf)
}

// staticType returns the Go type that a value has for all inputs, or nil. It leaves out maps that are objects.
func staticType(leaf value.Value) reflect.Type {
	switch v := leaf.(type) {
	case *value.Term:
		if v.Op != nil {
			return v.Op.Type
		}
	case *value.Choice:
		if v.Table {
			return staticType(v.Alts[0].Value)
		}
	}
	if value.IsPlain(leaf) {
		return reflect.TypeOf(leaf)
	}
	return nil
}

// TypeName returns the name that Go's messages give the type of a value.
func TypeName(leaf value.Value) string {
	switch v := leaf.(type) {
	case *value.Text:
		return "string"
	case value.Cond:
		return "bool"
	case *value.List:
		return "[]interface {}"
	case *heap.Map:
		if v.HelmValues {
			return "common.Values"
		}
		return "map[string]interface {}"
	case *value.Record:
		return "map[string]interface {}"
	case *value.Term:
		if v.Slot != nil {
			return TypeName(v.Slot.Default)
		}
	}
	if t := staticType(leaf); t != nil {
		return helmTypeName(t)
	}
	return "interface {}"
}

var helmTypeNames = strings.NewReplacer("kube.BuildInfo", "version.BuildInfo", "kube.", "common.", "value.Files", "engine.files", "v2.Metadata", "chart.Metadata")

// inHelm returns the name that one release gives a type, from that in Helm 4.
func inHelm(h kube.Helm, typeName string) string {
	if h.IsHelm3() {
		return strings.Replace(typeName, "common.", "chartutil.", 1)
	}
	return typeName
}

// helmTypeName names the types that stand in for Helm's as Helm's are named.
func helmTypeName(t reflect.Type) string {
	if t == kubeVersionByAddress {
		t = t.Elem()
	}
	return helmTypeNames.Replace(t.String())
}
