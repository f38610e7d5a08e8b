package funcs

import (
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

func addEncodings(r registry) {
	encoders := map[*value.Op]bool{}
	r.each("toYaml toYamlPretty toJson toRawJson toPrettyJson", func(f *Func) {
		f.op.Slow = strings.Contains(f.Name, "Yaml")
		f.fallible, f.op.Truthy, encoders[f.op] = false, alwaysTruthy, true
	})
	r.model("toYaml toYamlPretty", func(c *Call) value.Value {
		c.Want(c.Args[0], value.Map|value.Slice)
		return c.lift()
	})
	decoder := func(names string, kind value.Kind, empty any) {
		r.each(names, func(f *Func) {
			f.op.Traits, f.op.Slow = value.Opaque, true
			f.op.Reduce = func(s *value.Space, t *value.Term) (value.Value, bool) {
				text, ok := unpadded(t.Args[0])
				if !ok || !encoders[text.Op] || strings.HasPrefix(f.Name, "fromJson") && !strings.Contains(text.Op.Name, "Json") {
					return nil, false
				}
				// Decoding undoes encoding, but for numbers, which all come back as float64.
				data := text.Args[0]
				fits, null := s.Reasonable(s.Is(data, kind)), s.Reasonable(s.Is(data, value.Nil))
				return s.Pick(s.Wild, t, s.Pick(fits, asDecoded(s, data), s.Pick(null, empty, t))), true
			}
			f.model = modelDecode
		})
	}
	decoder("fromYaml fromJson", value.Map, map[string]any{})
	decoder("fromYamlArray fromJsonArray", value.Slice, []any{})
}

// modelDecode takes the text apart only for reasonable inputs. For proofs, the result is one term.
func modelDecode(c *Call) value.Value {
	text := c.Freeze(c.Args[0])
	if value.IsPlain(text) || c.Func.fallible {
		return c.lift()
	}
	if value.IsHeavy(text) {
		return c.Thaw(value.Sealed(c.Func.op, text))
	}
	decoded := c.Lift([]value.Value{c.OnlyReasonable(text)}, func(_ bdd.Guard, args []value.Value) value.Value {
		return c.OnlyReasonable(c.Run(c.Func.op, args))
	})
	decoded = c.Pick(c.Wild, value.Sealed(c.Func.op, text), decoded)
	if c.Func.op.Kinds == value.Map {
		return c.ThawMap(decoded)
	}
	return c.Thaw(decoded)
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
