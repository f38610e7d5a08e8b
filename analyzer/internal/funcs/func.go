// Package funcs holds the functions that templates can call: Go's, sprig's and Helm's.
//
// Most are the real ones, run on each alternative of their arguments. A model is written only where
// a function moves maps around, must be understood on symbolic operands, or has an effect.
package funcs

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/sprig/v3"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A Func is a function or a method.
type Func struct {
	Name      string
	Signature reflect.Type
	// Since is the first Helm that has it.
	Since kube.Helm
	// HandsOn marks functions that only store or pass on the arguments that may have any type.
	HandsOn bool
	// Foreign marks functions outside Helm whose code is not known, and which may change the maps that they get.
	Foreign bool

	op    *value.Op
	model func(*Call) value.Value // nil to lift the real function
	// fallible marks functions that reject some arguments of the right types.
	fallible bool
	// mayGiveUp marks models without effects whose cost grows with the collections that they get.
	mayGiveUp bool
}

// Lookup returns the function of a name, or nil.
func Lookup(name string) *Func { return library()[name] }

// Names returns the names of all functions, sorted.
func Names() []string { return slices.Sorted(maps.Keys(library())) }

type registry map[string]*Func

var library = sync.OnceValue(func() registry {
	r := registry{}
	for _, group := range []map[string]any{sprig.GenericFuncMap(), builtIns, helmFuncs} {
		for name, implementation := range group {
			r[name] = newFunc(name, reflect.ValueOf(implementation))
		}
	}
	delete(r, "env")
	delete(r, "expandenv")
	for _, install := range []func(registry){
		addComparisons, addLogic, addKinds, addDicts, addEntries, addIndexing, addLists, addStrings, addEncodings, addVersions, addEffects,
		addCosts, addHistory,
	} {
		install(r)
	}
	r.each("append prepend concat without compact has first last dig get pluck index hasKey pick", func(f *Func) { f.mayGiveUp = true })
	r.each("dict list tuple set include tpl default", func(f *Func) { f.HandsOn = true })
	return r
})

// each calls f for the named functions and their "must" twins.
func (r registry) each(names string, f func(*Func)) {
	for name := range strings.FieldsSeq(names) {
		f(r[name])
		if twin := r["must"+strings.ToUpper(name[:1])+name[1:]]; twin != nil {
			f(twin)
		}
	}
}

func (r registry) model(names string, model func(*Call) value.Value) {
	r.each(names, func(f *Func) { f.model = model })
}

func newFunc(name string, implementation reflect.Value) *Func {
	signature := implementation.Type()
	op := &value.Op{Name: name, Kinds: value.KindOfType(signature.Out(0)), Run: func(args []any) (any, error) {
		return invoke(implementation, args)
	}}
	if op.Kinds != value.AnyKind {
		op.Type = signature.Out(0)
	}
	return &Func{Name: name, Signature: signature, op: op, fallible: signature.NumOut() == 2}
}

// ParamType returns the type of a function's i-th argument.
func ParamType(signature reflect.Type, i int) reflect.Type {
	if last := signature.NumIn() - 1; signature.IsVariadic() && i >= last {
		return signature.In(last).Elem()
	}
	return signature.In(i)
}

// errArgumentType is the result of a call whose arguments have already been reported.
var errArgumentType = errors.New("wrong type for value")

// invoke calls a real function and, as text/template does, turns its panics into errors.
func invoke(implementation reflect.Value, args []any) (result any, err error) {
	in := make([]reflect.Value, len(args))
	for i, arg := range args {
		param := ParamType(implementation.Type(), i)
		if in[i] = reflect.ValueOf(arg); arg == nil && CanBeNil(param) {
			in[i] = reflect.Zero(param)
		} else if arg == nil || !in[i].Type().AssignableTo(param) {
			return nil, errArgumentType
		}
	}
	defer func() {
		if r := recover(); r != nil {
			result, err = nil, fmt.Errorf("%v", r)
		}
	}()
	out := implementation.Call(in)
	if len(out) == 2 && !out[1].IsNil() {
		return nil, out[1].Interface().(error)
	}
	return out[0].Interface(), nil
}

// CanBeNil reports whether a parameter takes nil.
func CanBeNil(t reflect.Type) bool {
	k := t.Kind()
	return k == reflect.Interface || k == reflect.Map || k == reflect.Slice || k == reflect.Pointer
}

// addHistory notes the functions that the first Helm 3 lacked.
func addHistory(r registry) {
	for since, names := range map[kube.Helm]string{
		{Major: 3, Minor: 1}: "lookup",
		{Major: 3, Minor: 2}: "fromYamlArray fromJsonArray duration htpasswd seq",
		{Major: 3, Minor: 5}: "add1f addf subf mulf divf maxf minf all any bcrypt chunk mustChunk dig mustFromJson genCAWithKey " +
			"genSelfSignedCertWithKey genSignedCertWithKey osBase osClean osDir osExt osIsAbs randBytes randInt regexQuoteMeta",
		{Major: 3, Minor: 16}: "sha512sum",
		{Major: 3, Minor: 17}: "toYamlPretty fromToml",
		{Major: 4, Minor: 0}:  "mustToYaml",
		{Major: 4, Minor: 2}:  "mustToToml",
		{Major: 4, Minor: 3}: "mustToDuration durationRoundTo durationTruncateTo durationNanoseconds durationMicroseconds " +
			"durationMilliseconds durationSeconds durationMinutes durationHours durationDays durationWeeks",
	} {
		for name := range strings.FieldsSeq(names) {
			r[name].Since = since
		}
	}
}
