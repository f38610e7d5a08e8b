package funcs

import (
	"math"
	"regexp"
	"regexp/syntax"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// addCosts prices, in steps, the functions whose work or result can be far larger than their arguments.
func addCosts(r registry) {
	price := func(names string, cost func(args []any) float64) {
		r.each(names, func(f *Func) { f.op.Cost = cost })
	}
	const perByte = 1.0 / 64
	price("len index hasKey get kindOf kindIs typeOf typeIs typeIsLike first last", value.Shallow)
	price("until untilStep seq", func(args []any) (size float64) {
		for _, arg := range args {
			size = max(size, 2*magnitude(arg))
		}
		return size
	})
	price("repeat", func(args []any) float64 { return perByte * magnitude(args[0]) * length(args[1]) })
	price("indent nindent", func(args []any) float64 { return perByte * magnitude(args[0]) * (1 + count(args[1], "\n")) })
	price("replace", func(args []any) float64 { return count(args[2], args[0]) * (perByte*length(args[1]) + 0.1) })
	price("wrapWith", func(args []any) float64 { return perByte * length(args[1]) * length(args[2]) })
	price("split splitn splitList", func(args []any) float64 { return count(args[len(args)-1], args[0]) })
	price("printf", func(args []any) float64 { // a verb may be a million wide, or print an argument once more
		format, widest := value.Print(args[0]), 0.0
		if hugeWidth.MatchString(format) {
			widest = 1e6
		}
		for _, arg := range args[1:] {
			widest = max(widest, length(arg))
		}
		return perByte * count(format, "%") * widest
	})
	price("uniq", func(args []any) float64 { return length(args[0]) * length(args[0]) / 2 })
	price("without", func(args []any) float64 { return length(args[0]) * float64(len(args)) })
	price("join", func(args []any) float64 {
		items, _ := args[1].([]any)
		size := length(args[0]) * length(args[1])
		for _, item := range items {
			size += length(item)
		}
		return perByte*size + length(args[1])
	})
	r.each("regexMatch regexFind regexFindAll regexSplit regexReplaceAll regexReplaceAllLiteral", func(f *Func) { f.op.Compiles = true })
	price("regexMatch regexFind", func(args []any) float64 { return searchCost(args[0], args[1]) })
	price("regexFindAll regexSplit regexReplaceAll regexReplaceAllLiteral", func(args []any) float64 {
		cost := searchCost(args[0], args[1]) + perByte/16*length(args[1])*length(args[2])
		if pattern := value.Print(args[0]); strings.ContainsAny(pattern, "|?") && strings.ContainsAny(pattern, "*+") {
			cost *= 1 + length(args[1])/64 // each match may read on to the end of the text
		}
		return cost
	})
}

// hugeWidth matches a verb with a long width, or with one that an argument gives.
var hugeWidth = regexp.MustCompile(`%[^a-zA-Z%]*(\d{4}|\*)`)

func magnitude(v any) float64 {
	n, _ := value.AsNumber(v)
	return math.Abs(n)
}

func length(v any) float64 {
	n, _ := lenPlain(v)
	return float64(n)
}

func count(text, part any) float64 {
	return float64(strings.Count(value.Print(text), value.Print(part)))
}

// searchCost is that of one pass over a text, which grows with the pattern as it is once its repeats are spelt out.
func searchCost(pattern, text any) float64 {
	size := length(pattern)
	if source := value.Print(pattern); strings.Contains(source, "{") {
		if parsed, err := syntax.Parse(source, syntax.Perl); err == nil {
			size = spelledOut(parsed)
		}
	}
	return size * (1 + length(text)/64)
}

func spelledOut(re *syntax.Regexp) float64 {
	size := 1.0
	for _, sub := range re.Sub {
		size += spelledOut(sub)
	}
	if re.Op == syntax.OpLiteral {
		size += float64(len(re.Rune))
	}
	return size * float64(max(1, re.Min, re.Max))
}
