package funcs

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/logic"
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
		f.op.Truthy = func(s *value.Space, t *value.Term) (logic.Guard, bool) {
			return s.Is(t.Args[0], value.Nil).Not(), len(t.Args) == 1
		}
	})
	r["indent"].op.Truthy = func(_ *value.Space, t *value.Term) (logic.Guard, bool) {
		width, _ := t.Args[0].(int)
		return logic.True, width > 0
	}
	r.each("substr div mod divf", func(f *Func) { f.fallible = true })
	r["contains"].op.Reduce = reduceContains

	toString := r["toString"].op
	r.model("print", func(c *Call) value.Value {
		args := c.FreezeAll(c.Args)
		// Spaces go only between operands that are both no strings.
		for i := 1; i < len(args); i++ {
			if c.Is(args[i-1], value.String) != logic.True && c.Is(args[i], value.String) != logic.True {
				return c.lift()
			}
		}
		for i, arg := range args {
			args[i] = c.formatted(arg, "%v")
		}
		return value.Concat(args...)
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
func Survivor(s *value.Space, t *value.Term) (logic.Guard, bool) {
	switch t.Args[0].(type) {
	case *value.Text, *value.Choice:
		return s.Survives(t.Args[0], t.Op), true
	}
	return logic.False, false
}

// opPrintf is printf with a format that is one verb, and opFormat with one that is %s or %v.
var (
	opPrintf = &value.Op{Name: "printf", Kinds: value.String, Run: runVerb, Truthy: alwaysTruthy}
	opFormat = &value.Op{Name: "printf", Kinds: value.String, Run: runVerb, Truthy: value.TruthyStringify, Reduce: value.ReduceStringify}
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
	return value.Concat(append(parts, format)...)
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
	if needle == "{{" && s.TraitsOf(t.Args[1])&(value.Templated|value.Unknown) == 0 { // a witness never invents a template
		return value.Boolean(s.And(s.Wild, s.Truthy(t))), true
	}
	return nil, false
}

// maxItems bounds the lists that a function may build.
const maxItems = 100_000

// addSizeLimits makes a result unknown where computing it would take too much memory.
func addSizeLimits(r registry) {
	limit := func(names string, bound float64, size func(args []any) float64) {
		r.each(names, func(f *Func) {
			run := f.op.Run
			f.op.Run = func(args []any) (any, error) {
				if size(args) > bound {
					return nil, value.ErrUnknown
				}
				return run(args)
			}
		})
	}
	number := func(v any) float64 {
		n, _ := value.AsNumber(v)
		return math.Abs(n)
	}
	length := func(v any) float64 {
		n, _ := lenPlain(v)
		return float64(n)
	}
	count := func(text, part any) float64 { return float64(strings.Count(value.Print(text), value.Print(part))) }
	limit("until untilStep seq", maxItems, func(args []any) (size float64) {
		for _, arg := range args {
			size = max(size, number(arg))
		}
		return size
	})
	limit("repeat", value.MaxText, func(args []any) float64 { return number(args[0]) * length(args[1]) })
	limit("indent nindent", value.MaxText, func(args []any) float64 { return number(args[0]) * (1 + count(args[1], "\n")) })
	limit("replace", value.MaxText, func(args []any) float64 { return count(args[2], args[0]) * length(args[1]) })
	limit("join", value.MaxText, func(args []any) float64 { return length(args[0]) * length(args[1]) })
	limit("wrapWith", value.MaxText, func(args []any) float64 { return length(args[1]) * length(args[2]) })
	limit("regexReplaceAll regexReplaceAllLiteral", 16*value.MaxText, func(args []any) float64 {
		return length(args[1]) * length(args[2])
	})
}
