package funcs

import (
	"encoding/json"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

func addEncodings(r registry) {
	r.each("toYaml toYamlPretty toJson toRawJson toPrettyJson", func(f *Func) {
		f.op.Slow, f.fallible, f.op.Truthy = strings.Contains(f.Name, "Yaml"), false, alwaysTruthy
	})
	r.model("toYaml toYamlPretty", func(c *Call) value.Value {
		c.Want(c.Args[0], value.Map|value.Slice)
		return c.lift()
	})
	r.each("b64dec b32dec", func(f *Func) {
		revealing := *f.op
		revealing.Traits |= value.Templated
		f.model = func(c *Call) value.Value {
			text := c.lift()
			if t, ok := text.(*value.Term); ok && c.Mode == value.Reasonable {
				if preset, _ := c.Defaults.Eval(t); strings.Contains(value.Print(preset), "{{") {
					return c.Defer(&revealing, t.Args...)
				}
			}
			return text
		}
	})
	r.each("fromYaml fromJson fromYamlArray fromJsonArray", func(f *Func) { f.op.Traits, f.op.Slow, f.model = value.Opaque, true, modelDecode })
}

// modelDecode reads symbolic text as a guarded tree. Of JSON, which must not pass for YAML, it follows only what toJson has written.
func modelDecode(c *Call) value.Value {
	text := c.Freeze(c.Args[0])
	postponed := c.isOptionalBulk(text)
	if value.IsPlain(text) && !postponed || c.Func.fallible {
		return c.lift()
	}
	whole := value.Sealed(c.Func.op, text)
	decoded := value.Value(whole)
	if postponed {
		c.GiveUp(budget.Parsing)
	} else if strings.Contains(c.Func.Name, "Yaml") || c.isEncodedJSON(text) {
		c.Within(budget.Decoding, func() { decoded = c.YAML.Decode(whole) })
	}
	if c.Func.op.Kinds == value.Map {
		return c.Heap.ThawMap(decoded)
	}
	return c.Heap.Thaw(decoded)
}

// isOptionalBulk reports whether a text is a large file, such as a CRD, that Helm does not parse with the defaults.
func (c *Call) isOptionalBulk(text value.Value) bool {
	if plain, _ := text.(string); len(plain) <= budget.SlowText || c.Mode != value.Reasonable {
		return false
	}
	byDefault, known := c.Defaults.Holds(c.Path)
	return known && !byDefault
}

func (c *Call) isEncodedJSON(text value.Value) bool {
	is := true
	switch text := text.(type) {
	case *value.Text, *value.Choice:
		value.Parts(text, func(_ bdd.Guard, part value.Value) { is = is && c.isEncodedJSON(part) })
	case string:
		is = strings.TrimSpace(text) == "" || json.Valid([]byte(text))
	default:
		_, is = value.Printed(text, value.EncodesJSON)
	}
	return is
}
