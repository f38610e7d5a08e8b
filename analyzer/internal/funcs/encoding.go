package funcs

import (
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/value"
)

func addEncodings(r registry) {
	encoders := map[*value.Op]bool{}
	r.each("toYaml toYamlPretty toJson toRawJson toPrettyJson", func(f *Func) {
		f.fallible, f.op.Truthy, encoders[f.op] = false, alwaysTruthy, true
	})
	decoder := func(names string, kind value.Kind, empty any) {
		r.each(names, func(f *Func) {
			f.op.Traits = value.Opaque
			f.op.Reduce = func(s *value.Space, t *value.Term) (value.Value, bool) {
				text, ok := unpadded(t.Args[0])
				if !ok || !encoders[text.Op] || strings.HasPrefix(f.Name, "fromJson") && !strings.Contains(text.Op.Name, "Json") {
					return nil, false
				}
				// Decoding undoes encoding, but for numbers, which all come back as float64.
				data := text.Args[0]
				exact := s.Pick(s.Is(data, kind), data, s.Pick(s.Is(data, value.Nil), empty, t))
				return s.Pick(s.Wild, t, asDecoded(s, exact)), true
			}
		})
	}
	decoder("fromYaml fromJson", value.Map, map[string]any{})
	decoder("fromYamlArray fromJsonArray", value.Slice, []any{})
}

// unpadded returns the one term that a text holds beside blank lines.
func unpadded(text value.Value) (*value.Term, bool) {
	t, ok := text.(*value.Term)
	if !ok || !value.IsConcat(t) {
		return t, ok
	}
	var only *value.Term
	for _, part := range t.Args {
		blank, isText := part.(string)
		inner, isTerm := part.(*value.Term)
		switch {
		case isText && strings.Trim(blank, "\n") == "":
		case isTerm && only == nil:
			only = inner
		default:
			return nil, false
		}
	}
	return only, only != nil
}

// asDecoded turns the integers that a chart itself put into a frozen value into float64.
func asDecoded(s *value.Space, v value.Value) value.Value {
	return s.Transform(v, func(leaf value.Value) value.Value {
		if number, ok := value.AsNumber(leaf); ok {
			return number
		}
		return leaf
	})
}
