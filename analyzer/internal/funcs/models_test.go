package funcs_test

import (
	"errors"
	"reflect"
	"strings"
	"testing"
	"text/template"

	"pgregory.net/rapid"

	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// calls gives, for the sorts of some arguments, the functions that take them.
var calls = map[string]string{
	"any":                   "not empty toString toJson quote squote kindOf typeOf deepCopy",
	"any any":               "default coalesce all any list print",
	"any any bool":          "ternary",
	"kind any":              "kindIs",
	"type any":              "typeIs",
	"text":                  "upper lower title trim nospace b64enc sha256sum len",
	"text text":             "eq ne lt ge contains splitList trimSuffix",
	"text text text":        "eq",
	"text|float text|float": "eq ne gt",
	"float float":           "lt le gt ge",
	"int":                   "until",
	"int int":               "div mod",
	"int text":              "indent nindent",
	"format any any":        "printf",
	"list":                  "first last rest initial reverse compact uniq sortAlpha len",
	"list|text":             "first compact",
	"list any":              "append prepend without",
	"list int":              "index",
	"list list":             "concat",
	"any list":              "has",
	"text list":             "join",
	"map":                   "keys values len",
	"map key":               "get hasKey index omit pick unset",
	"map key any":           "set",
	"key any key any":       "dict",
	"key map map":           "pluck",
	"key key text map":      "dig",
}

func TestModelsAgreeWithRealFunctions(t *testing.T) {
	for sorts, names := range calls {
		for name := range strings.FieldsSeq(names) {
			t.Run(name+" "+sorts, rapid.MakeCheck(func(t *rapid.T) {
				checkCall(t, rapid.SampledFrom([]value.Mode{value.Reasonable, value.AnyInput}).Draw(t, "mode"), name, sorts)
			}))
		}
	}
}

func checkCall(t *rapid.T, mode value.Mode, name, sorts string) {
	x, spelled := newFixture(mode), name
	var frozen, live []value.Value
	for sort := range strings.FieldsSeq(sorts) {
		arg, text := x.argument(t, sort, 2)
		frozen, live, spelled = append(frozen, arg), append(live, x.Heap.Thaw(arg)), spelled+" "+text
	}
	result := x.Freeze(x.call(name, live...))
	literal := rapid.SampledFrom([]any{"x", "X", `"x"`, "", "map", 1.0}).Draw(t, "literal")
	for i, in := range x.assignments {
		agree := func(what string, v value.Value, want any) {
			got, err := in.Eval(v)
			if mode == value.AnyInput && errors.Is(err, value.ErrUnknown) {
				return // a proof may know less, but nothing wrong
			}
			if got, want = copyOf(got), copyOf(want); err == nil && what == "the result" && (name == "keys" || name == "values") {
				got, want = sorted(got), sorted(want)
			}
			if err != nil || !reflect.DeepEqual(got, want) {
				t.Fatalf("%s\nin mode %d with %v\n%s is %#v (%v), want %#v", spelled, mode, inputs[i], what, got, err, want)
			}
		}
		args := make([]any, len(frozen))
		for j, arg := range frozen {
			plain, err := in.Eval(arg)
			if err != nil {
				t.Fatal(err)
			}
			args[j] = copyOf(plain)
		}
		want, err := callReal(name, args)
		if mode == value.Reasonable { // proofs look for no faults
			agree("whether it fails", value.Boolean(x.stops), err != nil)
		}
		if err != nil {
			continue
		}
		truth, _ := template.IsTrue(want)
		agree("its truth", value.Boolean(x.Truthy(result)), truth)
		agree("the result", result, want)
		agree("equality with "+value.Print(literal), value.Boolean(x.Equals(result, literal)), want == literal)
		agree("the first argument afterwards", x.Freeze(live[0]), args[0])
	}
}

func TestRequiredRefusesOnlyNilAndEmptyText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := newFixture(value.Reasonable)
		arg, text := x.argument(t, "any", 2)
		x.call("required", "message", x.Heap.Thaw(arg))
		for i, in := range x.assignments {
			plain, _ := in.Eval(arg)
			if stops, known := in.Holds(x.stops); !known || stops != (plain == nil || plain == "") {
				t.Fatalf("required %s stops: %v, with %v", text, stops, inputs[i])
			}
		}
	})
}

// A proof that counted on any of these answers would hold for 'helm template' only.
func TestProofsDoNotKnowTheClusterOrChance(t *testing.T) {
	x := newFixture(value.AnyInput)
	if x.Truthy(x.call("lookup", "v1", "Secret", "ns", "name")).Constant() {
		t.Error("whether lookup finds an object is known")
	}
	if first, second := x.call("randAlpha", 8), x.call("randAlpha", 8); x.Truthy(x.call("eq", first, second)).Constant() {
		t.Error("whether two random words are equal is known")
	}
	keys := x.call("keys", x.call("dict", "j", 1, "k", 2))
	if x.Equals(x.call("first", keys), "j").Constant() {
		t.Error("the first key of a map is known")
	}
}
