package funcs

import (
	"errors"
	"fmt"
	"reflect"
	"text/template"

	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// builtIns are the functions of text/template, which it does not export. Those with a nil body have a model.
var builtIns = map[string]any{
	"and":      (func(any, ...any) any)(nil),
	"or":       (func(any, ...any) any)(nil),
	"not":      (func(any) bool)(nil),
	"eq":       func(a any, b ...any) bool { return equalPlain(a, b[0]) },
	"ne":       (func(any, any) bool)(nil),
	"lt":       func(a, b any) bool { return order(a, b) < 0 },
	"le":       func(a, b any) bool { return order(a, b) <= 0 },
	"gt":       func(a, b any) bool { return order(a, b) > 0 },
	"ge":       func(a, b any) bool { return order(a, b) >= 0 },
	"call":     func(any, ...any) (any, error) { return nil, errors.New("non-function") },
	"index":    indexPlain,
	"len":      lenPlain,
	"print":    fmt.Sprint,
	"printf":   fmt.Sprintf,
	"println":  fmt.Sprintln,
	"html":     template.HTMLEscaper,
	"js":       template.JSEscaper,
	"urlquery": template.URLQueryEscaper,
}

func lenPlain(v any) (int, error) {
	switch value.KindOf(v) {
	case value.Nil:
		return 0, errors.New("len of nil pointer")
	case value.String, value.Slice, value.Map:
		return reflect.ValueOf(v).Len(), nil
	}
	return 0, fmt.Errorf("len of type %T", v)
}

func indexPlain(item any, keys ...any) (any, error) {
	if item == nil {
		return nil, errors.New("index of untyped nil")
	}
	for _, key := range keys {
		var err error
		if item, err = indexOnce(item, key); err != nil {
			return nil, err
		}
	}
	return item, nil
}

func indexOnce(item, key any) (any, error) {
	collection := reflect.ValueOf(item)
	switch value.KindOf(item) {
	case value.Nil:
		return nil, errors.New("index of nil pointer")
	case value.Slice, value.String:
		if key == nil {
			return nil, errors.New("cannot index slice/array with nil")
		}
		i, _ := value.AsNumber(key)
		switch {
		case value.KindOf(key) != value.Int:
			return nil, fmt.Errorf("cannot index slice/array with type %T", key)
		case i < 0 || int(i) > collection.Len():
			return nil, fmt.Errorf("index out of range: %d", key)
		}
		return collection.Index(int(i)).Interface(), nil // panics just past the end, as the real one does
	case value.Map:
		if key == nil {
			return nil, errors.New("value is nil; should be of type string")
		}
		if _, ok := key.(string); !ok {
			return nil, fmt.Errorf("value has type %T; should be string", key)
		}
		if found := collection.MapIndex(reflect.ValueOf(key)); found.IsValid() {
			return found.Interface(), nil
		}
		return reflect.Zero(collection.Type().Elem()).Interface(), nil
	}
	return nil, errors.New("can't index item of type " + helmTypeName(reflect.Indirect(collection).Type()))
}
