package value_test

import (
	"errors"
	"reflect"
	"testing"
	"text/template"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

func TestValuesEvaluateAsPlainOnes(t *testing.T) {
	forAll(t, func(w world) {
		x := w.draw(3)
		w.agree("the value", x.Value, x.plain)
		w.agree("the unfolded value", w.Unfold(x.Value), x.plain)
	})
}

func TestTruthIsThatOfTemplates(t *testing.T) {
	forAll(t, func(w world) {
		x := w.draw(3)
		w.agree("its truth", value.Boolean(w.Truthy(x.Value)), func(i int) any {
			truth, _ := template.IsTrue(x.plain(i))
			return truth
		})
	})
}

// Each answer is chained to the earlier ones, so the order of the questions is drawn too.
func TestQuestionsAboutOneValue(t *testing.T) {
	forAll(t, func(w world) {
		x := w.draw(2)
		for range 4 {
			literal := oneOf[any](w, "x", "y", "xy", "xx", "", nil, true, false, 0.0, 1.0, []any{"x"}, table{"k": "x"})
			w.agree("equality", value.Boolean(w.Equals(x.Value, literal)), func(i int) any { return reflect.DeepEqual(x.plain(i), literal) })
			w.agree("the kind", value.Boolean(w.Is(x.Value, value.KindOf(literal))), func(i int) any {
				return reflect.TypeOf(x.plain(i)) == reflect.TypeOf(literal)
			})
		}
	})
}

func TestConcatJoinsStrings(t *testing.T) {
	forAll(t, func(w world) {
		a, b := w.draw(1, value.String), w.draw(1, value.String)
		both, plain := w.Concat(a.Value, b.Value), func(i int) any { return a.plain(i).(string) + b.plain(i).(string) }
		w.agree("the text", both, plain)
		literal := plain(oneOf(w, 0, 1, 2, 3))
		w.agree("equality", value.Boolean(w.Equals(both, literal)), func(i int) any { return plain(i) == literal })
	})
}

func TestBoundsOrderNumbers(t *testing.T) {
	forAll(t, func(w world) {
		port := w.input("port")
		for range 4 {
			bound, orEqual := oneOf(w, -1, 0, 1, 1.5, 2), oneOf(w, false, true)
			w.agree("the comparison", value.Boolean(w.Below(port.Value.(*value.Term), bound, orEqual)), func(i int) any {
				return port.plain(i).(float64) < bound || orEqual && port.plain(i) == bound
			})
		}
	})
}

func TestFieldsAreThoseOfGoMaps(t *testing.T) {
	forAll(t, func(w world) {
		m, key := w.draw(3, value.Map), oneOf(w, keys...)
		w.agree("the field", w.Field(m.Value, key), func(i int) any { return m.plain(i).(table)[key] })
		w.agree("its presence", value.Boolean(w.Has(m.Value, key)), func(i int) any {
			_, present := m.plain(i).(table)[key]
			return present
		})
	})
}

func TestLiftCallsForEachCombination(t *testing.T) {
	pair := &value.Op{Name: "pair", Kinds: value.Slice, Run: func(args []any) (any, error) { return []any{args[0], args[1]}, nil }}
	forAll(t, func(w world) {
		a, b := w.draw(2), w.draw(2)
		lifted := w.Lift([]value.Value{a.Value, b.Value}, func(_ bdd.Guard, args []value.Value) value.Value { return w.Run(pair, args) })
		w.agree("the pair", lifted, func(i int) any { return []any{a.plain(i), b.plain(i)} })
	})
}

// The values are built twice, so that equal ones are not the same objects.
func TestHashGoesByStructure(t *testing.T) {
	s, root := newSpace(value.AnyInput), value.NewSlot(value.ValuesKey, ".Values", inputs[0], nil)
	name, args, a := root.Child("name").Term(), root.Child("args").Term(), s.Truthy(root.Child("a").Term())
	record := func(key string, g bdd.Guard) value.Value {
		return s.NewRecord(nil, map[string]value.Entry{key: {Present: g, Value: name}}, false)
	}
	build := func() []value.Value {
		return []value.Value{
			nil, "", "1", 1, 1.0, true, []any{}, table{}, []any{"x", "y"}, []any{"y", "x"}, table{"j": "k"}, table{"k": "j"},
			name, args, value.Boolean(a), value.Boolean(a.Not()), s.Pick(a, "x", "y"), s.Pick(a, "y", "x"), s.Pick(a.Not(), "x", "z"),
			s.Concat(name, "x"), s.Concat("x", name), s.Defer(value.OpPrint, args), s.Defer(value.OpLen, args), s.Defer(value.OpLen, name),
			value.ListOf([]value.Value{args}), value.NewList(s.Items(args)), record("j", a), record("k", a), record("k", bdd.True),
		}
	}
	for i, first := range build() {
		for j, second := range build() {
			if equal := value.Hash(first) == value.Hash(second); equal != (i == j) {
				t.Errorf("values %d and %d have equal hashes: %v", i, j, equal)
			}
			if i != j && value.Identical(first, second) {
				t.Errorf("values %d and %d pass for identical", i, j)
			}
		}
	}
}

func TestOnlyEqualTermsShareGuards(t *testing.T) {
	s, name := newSpace(value.AnyInput), value.NewSlot(value.ValuesKey, ".Values", inputs[0], nil).Child("name").Term()
	op := &value.Op{Name: "f", Kinds: value.String}
	if first, second := s.Defer(op, name), s.Defer(op, name); s.Truthy(first) != s.Truthy(second) {
		t.Error("one application has two guards")
	}
	if first, second := s.Fresh(op, name), s.Fresh(op, name); s.Truthy(first) == s.Truthy(second) {
		t.Error("two fresh terms have one guard")
	}
}

func TestUnknownSpreadsOnlyWhereItIsUsed(t *testing.T) {
	s, a := newSpace(value.Reasonable), value.NewSlot(value.ValuesKey, ".Values", inputs[0], nil).Child("a")
	unknown := s.Unknown(value.String)
	maybe := s.Pick(s.Truthy(a.Term()), unknown, "x")
	for i, v := range []value.Value{maybe, s.Concat("y", maybe), value.ListOf([]value.Value{maybe}), value.Boolean(s.Truthy(maybe))} {
		_, off := s.Defaults.Eval(v)
		_, on := s.Defaults.With(value.Setting{Slot: a, Value: true}).Eval(v)
		if off != nil || !errors.Is(on, value.ErrUnknown) {
			t.Errorf("value %d gives the errors %v and %v", i, off, on)
		}
	}
}

func TestRefutationsAreKeptOnlyWhereTheGuardIsFalse(t *testing.T) {
	forAll(t, func(w world) {
		g := w.Truthy(w.draw(3).Value)
		var refutation value.Refutation
		byDefault, _ := w.Defaults.Holds(g)
		if kept := w.Defaults.Keeps(&refutation, g); kept == byDefault {
			w.t.Fatalf("the guard is %v with the defaults, and Keeps is %v", byDefault, kept)
		}
		for _, in := range w.assignments {
			for _, setting := range in.Settings {
				one := w.Defaults.With(setting)
				if holds, _ := one.Holds(g); one.Keeps(&refutation, g) && (holds || !one.RulesOut(g)) {
					w.t.Fatalf("the refutation is kept with %v set to %v", setting.Slot, setting.Value)
				}
			}
		}
	})
}
