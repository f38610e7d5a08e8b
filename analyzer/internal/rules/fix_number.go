package rules

import (
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/source"
)

// proposeConversion brings the numbers of each comparison that a finding stands for to one kind.
func (p *Pass) proposeConversion(failure *failure, f *Finding) {
	for _, operand := range failure.replayed.Operands {
		if failure.Witness.Replay.Space.Kinds(operand)&^value.Number != 0 {
			return
		}
	}
	var edits []Edit
	for i, stop := range failure.stops {
		if c, ok := p.comparisonAt(stop); ok && !slices.Contains(failure.stops[:i], stop) {
			edits = append(edits, c.convert()...)
		}
	}
	f.propose("Convert the number before comparing it", edits...)
}

// A numberComparison has two operands, which fail only because one is an integer and the other a float.
type numberComparison struct {
	ordered bool
	sides   [2]comparand
}

// A comparand is one side of a comparison, over all the ways in which that fails.
type comparand struct {
	source.Site
	kinds value.Kind
	// mayHaveFraction is unset if the kind or the schema makes it whole.
	mayHaveFraction bool
}

func (p *Pass) comparisonAt(at source.Site) (c numberComparison, ok bool) {
	command, ok := at.Node.(*parse.CommandNode)
	if !ok || len(command.Args) != 3 {
		return c, false
	}
	c.ordered = !slices.Contains([]string{"eq", "ne"}, command.Args[0].String())
	for i := range c.sides {
		c.sides[i].Site = source.Site{File: at.File, Node: command.Args[i+1]}
	}
	for _, fault := range p.Facts.Faults {
		if fault.At != at || fault.Class != funcs.Comparison {
			continue
		}
		for i, operand := range fault.Operands {
			if !p.holdsNumber(fault, operand) {
				return c, false
			}
			side, kinds, slot := &c.sides[i], p.Kinds(operand), value.SlotOf(operand)
			whole := kinds == value.Int || slot != nil && slices.Equal(slot.Schema.Types(), []string{"integer"})
			side.kinds, side.mayHaveFraction = side.kinds|kinds, side.mayHaveFraction || !whole
		}
	}
	return c, c.sides[0].kinds != 0
}

// holdsNumber reports whether converting an operand hides nothing. A conversion turns nil, and text such as "50%", into 0.
func (p *Pass) holdsNumber(fault *eval.Fault, operand value.Value) bool {
	if p.Kinds(operand)&^value.Number == 0 {
		return true
	}
	slot := value.SlotOf(operand)
	return slot != nil && slot.Untyped() && !p.Overlap(fault.Guard, p.Is(operand, value.Nil))
}

func (c numberComparison) convert() []Edit {
	other, literal := c.sides[0], c.sides[1]
	if other.Node.Type() == parse.NodeNumber {
		other, literal = literal, other
	}
	number, isLiteral := literal.Node.(*parse.NumberNode)
	switch {
	case other.Node.Type() == parse.NodeNumber:
		return nil
	case !isLiteral && c.ordered && other.isAlwaysNumber() && literal.isAlwaysNumber():
		return slices.Concat(other.toFloat(), literal.toFloat())
	case !isLiteral:
		return nil // at another call both may be text, and for eq both nil
	case !c.ordered && number.IsFloat && number.Float64 == 0: // nil is not equal to 0, but would be once converted
		return append(other.wrap("toString"), Edit{literal.Span(), `"0"`})
	case literal.kinds == value.Float:
		return other.toFloat()
	case !other.mayHaveFraction:
		return other.wrap("int")
	case number.Text == strconv.FormatInt(number.Int64, 10):
		return append(other.toFloat(), insertAfter(literal.Span(), ".0"))
	}
	return nil
}

// isAlwaysNumber reports whether the operand is a number at the calls that do not fail, too.
func (c comparand) isAlwaysNumber() bool {
	text := c.Node.String()
	return c.kinds&^value.Number == 0 && (slices.Contains(namesOf(c.Node), "Values") || c.kinds == value.Int && strings.Contains(text, " "))
}

func (c comparand) toFloat() []Edit {
	if strings.HasPrefix(c.Node.String(), "float64 ") {
		return nil
	}
	return c.wrap("float64")
}

func (c comparand) wrap(function string) []Edit {
	open := "(" + function + " "
	if c.Node.Type() == parse.NodePipe { // its span lies inside its parentheses
		open = function + " ("
	}
	return []Edit{insertBefore(c.Span(), open), insertAfter(c.Span(), ")")}
}
