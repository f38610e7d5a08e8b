package eval

import (
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// evalCondition returns where the condition of an if holds. It builds no values for and, or and not, and looks at each operand.
func (s *state) evalCondition(dot binding, node parse.Node, branch *Branch) bdd.Guard {
	pipe, isPipe := node.(*parse.PipeNode)
	if isPipe && len(pipe.Decl) == 0 && len(pipe.Cmds) == 1 {
		words := pipe.Cmds[0].Args
		name := ""
		if identifier, ok := words[0].(*parse.IdentifierNode); ok && !s.program.Functions.Replaces(identifier.Ident) {
			name = identifier.Ident
		}
		switch {
		case len(words) == 1 && words[0].Type() != parse.NodeNil:
			return s.evalCondition(dot, words[0], branch)
		case len(words) == 2 && name == "not":
			return s.evalCondition(dot, words[1], branch).Not()
		case name == "and":
			return s.evalOperands(dot, words[1:], branch, true)
		case name == "or":
			return s.evalOperands(dot, words[1:], branch, false).Not()
		}
	}
	v, _ := s.evalWord(dot, node, command{node: node})
	truth := s.Truthy(v)
	if s.Mode == value.Reasonable {
		s.noteOperand(node, v, truth, branch)
		s.noteSwitch(node, v)
		s.notePrintedFalse(node, v)
	}
	return truth
}

// evalOperands returns where all the operands have the wanted truth.
func (s *state) evalOperands(dot binding, operands []parse.Node, branch *Branch, wanted bool) bdd.Guard {
	all := bdd.True
	for _, operand := range operands {
		s.whileOpen(operand, all, func() {
			truth := s.evalCondition(dot, operand, branch)
			if !wanted {
				truth = truth.Not()
			}
			all = s.And(all, truth)
		})
	}
	return all
}

func (s *state) noteOperand(node parse.Node, v value.Value, truth bdd.Guard, branch *Branch) {
	operand := s.operands[node]
	if s.reach(truth.Not()) != bdd.False {
		if operand != nil {
			operand.Varies = true
		} else if _, isText := v.(*value.Text); isText {
			s.operands[node] = &Operand{Varies: true}
		}
		return
	}
	if s.reach(truth) == bdd.False {
		return
	}
	if operand == nil {
		operand = &Operand{Site: s.site(node), Branch: branch}
		s.operands[node] = operand
		s.facts.Operands = append(s.facts.Operands, operand)
	}
	if text, ok := v.(*value.Text); ok && operand.Printed == "" {
		s.findPrintedNo(operand, text)
	}
}

// notePrintedFalse observes where a text that is tested is the word false, which counts as true.
func (s *state) notePrintedFalse(node parse.Node, v value.Value) {
	text, ok := v.(*value.Text)
	if !ok {
		return
	}
	for i, piece := range text.Pieces {
		g := bdd.False
		if word, _ := piece.Value.(string); strings.TrimSpace(word) == "false" {
			g = piece.Guard
		} else if s.Kinds(piece.Value) == value.Bool {
			g = s.And(piece.Guard, s.Truthy(piece.Value).Not())
		}
		for j := 0; j < len(text.Pieces) && g != bdd.False; j++ {
			if word, isText := text.Pieces[j].Value.(string); j != i && (!isText || strings.TrimSpace(word) != "") {
				g = s.And(g, text.Pieces[j].Guard.Not())
			}
		}
		if s.node = node; g != bdd.False {
			s.Observe(funcs.Observation{Guard: g, What: funcs.TestedTextIsFalse, Value: &value.Text{Pieces: text.Pieces[i : i+1]}})
		}
	}
}

// findPrintedNo looks for a way in which a helper says no with text that is not empty.
func (s *state) findPrintedNo(operand *Operand, text *value.Text) {
	for _, alt := range value.Alts(s.Unfold(text)) {
		printed, ok := alt.Value.(string)
		if word := strings.TrimSpace(printed); !ok || word != "" && word != "false" || s.reach(alt.Guard) == bdd.False {
			continue
		}
		operand.Printed = printed
		for _, piece := range text.Pieces {
			if literal, _ := piece.Value.(string); s.Overlap(piece.Guard, alt.Guard) && (operand.From.File == nil || strings.Contains(literal, "false")) {
				operand.From = piece.At
			}
		}
		return
	}
}
