package valueschema

import (
	"errors"
	"regexp"
	"regexp/syntax"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
)

// errCostly ends a validation by a panic, as the library has no other way.
var errCostly = errors.New("the schema is too costly")

// A meter counts a validator's work. Thirty definitions that each refer twice to the next would take a billion steps.
type meter struct{ steps, stepsInAll, instructions int }

func (m *meter) attach(compiler *jsonschema.Compiler) {
	compiler.UseRegexpEngine(m.compilePattern)
	compiler.AssertVocabs()
	compiler.RegisterVocabulary(&jsonschema.Vocabulary{
		URL: "urn:chartvet:meter",
		Compile: func(_ *jsonschema.CompilerContext, keywords map[string]any) (jsonschema.SchemaExt, error) {
			steps := 1
			for _, argument := range keywords {
				list, _ := argument.([]any)
				steps += len(list)
			}
			return toll{m, steps}, nil
		},
	})
}

func (m *meter) spend(steps int) {
	m.steps, m.stepsInAll = m.steps+steps, m.stepsInAll+steps
	if m.exhausted() {
		panic(errCostly)
	}
}

func (m *meter) exhausted() bool {
	return m.steps > budget.Validation || m.stepsInAll > budget.Validations
}

// outOfSteps takes the result of recover, and lets any other panic go on.
func outOfSteps(recovered any) bool {
	if err, _ := recovered.(error); recovered != nil && !errors.Is(err, errCostly) {
		panic(recovered)
	}
	return recovered != nil
}

// A toll is paid each time that a subschema is applied.
type toll struct {
	*meter
	price int
}

func (t toll) Validate(_ *jsonschema.ValidatorContext, v any) {
	table, _ := v.(map[string]any)
	list, _ := v.([]any)
	t.spend(t.price + (len(table)+len(list))/8)
}

type meteredPattern struct {
	*regexp.Regexp
	meter        *meter
	instructions int
}

func (m *meter) compilePattern(pattern string) (jsonschema.Regexp, error) {
	tree, err := syntax.Parse(pattern, syntax.Perl)
	if err != nil {
		return nil, err
	}
	size := instructions(tree)
	if m.instructions += size; m.instructions > budget.PatternInstructions {
		return nil, errCostly
	}
	compiled, err := regexp.Compile(pattern)
	return meteredPattern{compiled, m, size}, err
}

// MatchString never backtracks, but may try each instruction at each byte.
func (p meteredPattern) MatchString(text string) bool {
	p.meter.spend(1 + p.instructions*len(text)/budget.MatchesPerStep)
	return p.Regexp.MatchString(text)
}

func instructions(tree *syntax.Regexp) int {
	size := 1 + len(tree.Rune)/2
	for _, sub := range tree.Sub {
		size += instructions(sub)
	}
	return min(size*max(1, tree.Min, tree.Max), budget.PatternInstructions+1)
}
