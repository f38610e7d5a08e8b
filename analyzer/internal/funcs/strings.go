package funcs

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

func addStrings(r registry) {
	r.each("toString", func(f *Func) { f.op.Reduce, f.op.Truthy = value.ReduceStringify, value.TruthyStringify })
	r.each("upper lower title untitle swapcase b64enc b32enc", func(f *Func) { f.op.Truthy = truthyAsLastArgument })
	r.each("nindent sha1sum sha256sum sha512sum adler32sum println", func(f *Func) { f.op.Truthy = alwaysTruthy })
	r.each("trim nospace", func(f *Func) {
		f.op.Truthy = Survivor
	})
	r.each("quote squote", func(f *Func) {
		f.op.Truthy = func(s *value.Space, t *value.Term) (bdd.Guard, bool) {
			return s.Is(t.Args[0], value.Nil).Not(), len(t.Args) == 1
		}
	})
	for printing, names := range map[value.Printing]string{
		value.KeepsText: "toString", value.Indents: "indent", value.IndentsOnNewLine: "nindent", value.Trims: "trim", value.TrimsEnd: "trimSuffix",
		value.EncodesYAML: "toYaml toYamlPretty", value.EncodesJSON: "toJson toRawJson", value.Quotes: "quote squote",
		value.Digests: "sha1sum sha256sum sha512sum",
	} {
		r.each(names, func(f *Func) { f.op.Prints = printing })
	}
	// Some results have a known form, which most texts lack.
	form := func(names, pattern string) {
		matcher := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?s)^(" + pattern + ")$") })
		r.each(names, func(f *Func) {
			f.op.Equals = func(_ *value.Space, _ *value.Term, text any) (bdd.Guard, bool) {
				return bdd.False, !matcher().MatchString(value.Print(text))
			}
		})
	}
	form("quote", `".*"`)
	form("squote", `'.*'`)
	form("upper", `[^a-z]*`)
	form("lower", `[^A-Z]*`)
	form("trim", `\S(.*\S)?`)
	form("nindent", `\n.*`)
	form("b64enc", `([A-Za-z0-9+/=]{4})*`)
	form("sha1sum sha256sum sha512sum", `[0-9a-f]{40,128}`)
	form("toJson toRawJson toPrettyJson", `null|true|false|[-0-9"\[{].*`)
	r["indent"].op.Truthy = func(_ *value.Space, t *value.Term) (bdd.Guard, bool) {
		width, _ := t.Args[0].(int)
		return bdd.True, width > 0
	}
	r.each("substr div mod divf", func(f *Func) { f.fallible = true })
	r.each("toString quote squote print printf println cat", func(f *Func) { f.op.Formats = true })
	r["contains"].op.Reduce = reduceContains

	toString := r["toString"].op
	r.model("print", func(c *Call) value.Value {
		args := c.FreezeAll(c.Args)
		// Spaces go only between operands that are both no strings.
		for i := 1; i < len(args); i++ {
			if c.Is(args[i-1], value.String) != bdd.True && c.Is(args[i], value.String) != bdd.True {
				return c.lift()
			}
		}
		for i, arg := range args {
			args[i] = c.formatted(arg, "%v")
		}
		return c.Concat(args...)
	})
	r.model("printf", modelPrintf)
	r.model("toString", func(c *Call) value.Value {
		if text, ok := c.Args[0].(*value.Text); ok {
			return text
		}
		return c.Defer(toString, c.Freeze(c.Args[0]))
	})
}

// Survivor is the Truthy of a function that only deletes characters, each on its own merits.
func Survivor(s *value.Space, t *value.Term) (bdd.Guard, bool) {
	switch t.Args[0].(type) {
	case *value.Text, *value.Choice:
		return s.Survives(t.Args[0], t.Op), true
	}
	return bdd.False, false
}

// opPrintf is printf with a format that is one verb, and opFormat with one that is %s or %v.
var (
	opPrintf = &value.Op{Name: "printf", Kinds: value.String, Formats: true, Run: runVerb, Truthy: alwaysTruthy}
	opFormat = &value.Op{Name: "printf", Kinds: value.String, Prints: value.KeepsText, Formats: true, Run: runVerb, Truthy: value.TruthyStringify, Reduce: value.ReduceStringify}
)

func runVerb(args []any) (any, error) { return fmt.Sprintf(args[0].(string), args[1]), nil }

func (c *Call) formatted(arg value.Value, verb string) value.Value {
	if verb != "%s" && verb != "%v" {
		return c.Defer(opPrintf, verb, arg)
	}
	if t, isTerm := arg.(*value.Term); isTerm && t.Kinds() == value.String {
		return arg
	}
	if _, isText := arg.(*value.Text); isText {
		return arg
	}
	return c.Defer(opFormat, verb, arg)
}

// modelPrintf keeps the literal parts of a simple format apart from its arguments.
func modelPrintf(c *Call) value.Value {
	args := c.FreezeAll(c.Args)
	format, known := args[0].(string)
	if !known || value.AllPlain(args) || strings.Count(format, "%") != len(args)-1 {
		return c.lift()
	}
	var parts []value.Value
	for _, arg := range args[1:] {
		i := strings.IndexByte(format, '%')
		if i == len(format)-1 || !strings.ContainsRune("svdqt", rune(format[i+1])) {
			return c.lift()
		}
		parts = append(parts, format[:i], c.formatted(arg, format[i:i+2]))
		format = format[i+2:]
	}
	return c.Concat(append(parts, format)...)
}

func reduceContains(s *value.Space, t *value.Term) (value.Value, bool) {
	needle, known := t.Args[0].(string)
	if !known {
		return nil, false
	}
	if text, ok := t.Args[1].(*value.Term); ok && value.IsConcat(text) && slices.ContainsFunc(text.Args, func(part value.Value) bool {
		literal, _ := part.(string)
		return strings.Contains(literal, needle)
	}) {
		return true, true
	}
	if needle == "{{" && s.Mode != value.AnyInput && s.TraitsOf(t.Args[1])&(value.Templated|value.Unknown) == 0 { // a witness never invents a template
		return false, true
	}
	return nil, false
}
