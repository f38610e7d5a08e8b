// Package prove shows that code is dead. It runs a definition on any input only if no reasonable input took one of its arms.
package prove

import (
	"maps"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/internal/ahead"
	"github.com/chartvet/chartvet/internal/source"
)

// A Result lists the arms that no input takes on a supported version, and counts the definitions whose proof was too costly.
type Result struct {
	Dead    map[eval.ArmID]eval.Verdict
	GivenUp int
}

// Start begins the proofs for the arms that are wanted, on another core, and returns a function that waits for them.
// inputs is called if there is something to prove, for a space of any input that shares nothing with another.
func Start(program *eval.Program, facts *eval.Facts, wanted func(*eval.Branch, eval.ArmID) bool, inputs func() eval.Inputs) func() Result {
	var definitions []*eval.Definition
	suspects := map[*eval.Definition][]eval.ArmID{}
	for _, b := range facts.Branches {
		for i, arm := range b.Arms {
			if id := (eval.ArmID{Node: b.Node, Else: i == 1}); !arm.Taken && wanted(b, id) && !testsShape(b, facts.Shapes[b.In]) {
				if suspects[b.In] == nil {
					definitions = append(definitions, b.In)
				}
				suspects[b.In] = append(suspects[b.In], id)
			}
		}
	}
	if definitions == nil {
		return func() Result { return Result{} }
	}
	in := inputs()
	return ahead.Start(func() Result { return judgeAll(program, facts, in, definitions, suspects) })
}

func judgeAll(program *eval.Program, facts *eval.Facts, in eval.Inputs, definitions []*eval.Definition, suspects map[*eval.Definition][]eval.ArmID) Result {
	code := readCode(program)
	in.RootWrites = eval.RootWrites{Keys: code.setKeys, Any: facts.RootWrites.Any}
	maps.Copy(in.RootWrites.Keys, facts.RootWrites.Keys)
	p := prover{eval.NewProver(program, in), in.Space.Meter}
	dead := map[eval.ArmID]eval.Verdict{}
	for _, def := range definitions {
		shapes := facts.Shapes[def]
		// A call that no reasonable input makes may pass anything.
		if len(shapes) > budget.Shapes || slices.ContainsFunc(code.calls[def.Name], func(call parse.Node) bool {
			return !slices.ContainsFunc(facts.CallSites[def], func(at source.Site) bool { return at.Node == call })
		}) {
			shapes = []eval.Shape{{}}
		}
		for arm, verdict := range p.judge(def, shapes, suspects[def]) {
			if !verdict.Taken {
				dead[arm] = *verdict
			}
		}
	}
	return Result{dead, p.meter.Abandoned[budget.Proof]}
}

type prover struct {
	eval.Prover
	meter *budget.Meter
}

// judge follows the calls of a definition if it can afford to. It returns no verdicts if even the definition alone is too costly.
func (p prover) judge(def *eval.Definition, shapes []eval.Shape, arms []eval.ArmID) map[eval.ArmID]*eval.Verdict {
	for _, isolated := range []bool{false, true} {
		limit := budget.OneProof
		if isolated {
			limit = budget.LoneProof
		} else if p.meter.Spent() > budget.Proofs {
			continue
		}
		verdicts := map[eval.ArmID]*eval.Verdict{}
		for _, arm := range arms {
			verdicts[arm] = &eval.Verdict{}
		}
		if !slices.ContainsFunc(shapes, func(shape eval.Shape) bool { return !p.Examine(def, shape, verdicts, isolated, limit) }) {
			return verdicts
		}
		if arms = slices.DeleteFunc(arms, func(arm eval.ArmID) bool { return verdicts[arm].Taken }); len(arms) == 0 {
			return nil
		}
	}
	p.meter.GiveUp(budget.Proof)
	return nil
}

// code is what the text of a program says, whether it runs or not.
type code struct {
	calls   map[string][]parse.Node // by the name that they give
	setKeys map[string]bool         // which set is given as literals
}

func readCode(program *eval.Program) code {
	c := code{map[string][]parse.Node{}, map[string]bool{}}
	for _, def := range program.Definitions {
		source.Inspect(def.Body, func(node parse.Node) {
			switch node := node.(type) {
			case *parse.TemplateNode:
				c.calls[node.Name] = append(c.calls[node.Name], node)
			case *parse.CommandNode:
				if name, ok := literalArgument(node, "include", 1); ok {
					c.calls[name] = append(c.calls[name], node)
				} else if key, ok := literalArgument(node, "set", 2); ok {
					c.setKeys[key] = true
				}
			}
		})
	}
	return c
}

func literalArgument(command *parse.CommandNode, function string, position int) (string, bool) {
	if name, ok := command.Args[0].(*parse.IdentifierNode); !ok || name.Ident != function || position >= len(command.Args) {
		return "", false
	}
	literal, ok := command.Args[position].(*parse.StringNode)
	if !ok {
		return "", false
	}
	return literal.Text, true
}

// testsShape reports whether a condition asks where the argument of a helper holds the root. Another caller may pass it otherwise.
func testsShape(b *eval.Branch, shapes []eval.Shape) (tests bool) {
	holdsRoot := func(key string) bool {
		return slices.ContainsFunc(shapes, func(shape eval.Shape) bool {
			return shape.Root != nil && b.In.IsHelper() && slices.Contains(funcs.RootFields, key) ||
				slices.ContainsFunc(shape.Parts, func(part eval.ShapePart) bool { return part.Key == key && !shape.IsList })
		})
	}
	source.Inspect(b.Node.Pipe, func(node parse.Node) {
		command, ok := node.(*parse.CommandNode)
		if !ok || command.Args[0].String() == "include" || command.Args[0].String() == "dict" {
			return
		}
		for _, word := range command.Args {
			tests = tests || holdsRoot(strings.Trim(word.String(), `$."`))
		}
	})
	return tests
}
