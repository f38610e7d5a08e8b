package funcs

import (
	"fmt"
	"math/bits"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// The errors of comparisons, in Go's words.
const (
	incompatibleTypes = "incompatible types for comparison"
	invalidType       = "invalid type for comparison"
	uncomparableType  = "uncomparable type"
	nonComparableType = "non-comparable type"
)

// clash returns the error of comparing two single kinds in a Helm built with that Go, or "".
func clash(a, b value.Kind, ordered bool, goMinor int) string {
	const collection = value.Slice | value.Map
	scalars := a&value.Scalar != 0 && b&value.Scalar != 0
	switch {
	case ordered && scalars && a == b && a == value.Bool, (ordered || goMinor < kube.GoNilEqualsNil) && !scalars:
		return invalidType
	case scalars && a != b:
		return incompatibleTypes
	case scalars, a == b && a&(value.Nil|value.Other) != 0:
		return ""
	case a&collection != 0 && goMinor < kube.GoNilAgainstAnyKind:
		return uncomparableType
	case a != value.Nil && b != value.Nil && (a|b)&value.Scalar == 0:
		return nonComparableType
	case a != value.Nil && b != value.Nil:
		return incompatibleTypes
	case goMinor >= kube.GoNilAgainstScalar:
		return ""
	case b&collection != 0:
		return uncomparableType
	}
	return incompatibleTypes
}

// alwaysClash reports whether the newest Helm fails on the pair for every input.
func (c *Call) alwaysClash(a, b value.Value, ordered bool) bool {
	possible := func(v value.Value) value.Kind {
		if t, ok := v.(*value.Term); ok {
			return t.Kinds()
		}
		return c.Kinds(v)
	}
	for x := range possible(a).Singles {
		for y := range possible(b).Singles {
			if clash(x, y, ordered, kube.NewestHelm.Go) == "" {
				return false
			}
		}
	}
	return true
}

// checkComparison reports where comparing two frozen values fails.
func (c *Call) checkComparison(g bdd.Guard, left, right value.Value, ordered bool) {
	for _, a := range c.suspects(left) {
		for _, b := range c.suspects(right) {
			p := operandPair{c, c.And(g, c.And(a.Guard, b.Guard)), [2]value.Value{a.Value, b.Value}, ordered}
			if p.guard == bdd.False {
				continue
			}
			p.check()
			if c.HasLiteralNil && !ordered && c.Helms[0].Go >= kube.GoNilAgainstScalar {
				c.Host.Fault(Fault{
					Guard: c.And(p.guard, c.And(c.Is(a.Value, value.Nil), c.Is(b.Value, value.Nil)).Not()), Class: Comparison,
					Message: c.errorText(incompatibleTypes), Operands: p.values[:], Legacy: true,
				})
			}
		}
	}
}

type operandPair struct {
	*Call
	guard   bdd.Guard
	values  [2]value.Value
	ordered bool
}

// check goes through the kinds of the operand that is better known, and tests the other against each.
func (p operandPair) check() {
	kinds := [2]value.Kind{p.Kinds(p.values[0]), p.Kinds(p.values[1])}
	known := 1
	if bits.OnesCount8(uint8(kinds[0])) < bits.OnesCount8(uint8(kinds[1])) {
		known = 0
	}
	const tooOpen = 4 // kinds; two such operands are both the user's to get right
	if bits.OnesCount8(uint8(kinds[known])) > tooOpen {
		return
	}
	for kind := range kinds[known].Singles {
		fitting := func(h kube.Helm) (fit value.Kind) {
			for other := range value.AnyKind.Singles {
				if p.errorFor(known, kind, other, h.Go) == "" {
					fit |= other
				}
			}
			return fit
		}
		for i, h := range p.Helms {
			if fit := fitting(h); kinds[1-known]&^fit != 0 && (i == 0 || fit != fitting(p.Helms[i-1])) {
				alike := p.WhereHelm(func(other kube.Helm) bool { return fitting(other) == fit })
				p.report(p.And(p.And(p.guard, alike), p.Is(p.values[known], kind)), known, kind, fit, h.Go)
			}
		}
	}
}

func (p operandPair) errorFor(known int, kind, other value.Kind, goMinor int) string {
	if known == 0 {
		return clash(kind, other, p.ordered, goMinor)
	}
	return clash(other, kind, p.ordered, goMinor)
}

func (p operandPair) report(g bdd.Guard, known int, kind, fit value.Kind, goMinor int) {
	tested := p.values[1-known]
	misfits := p.Kinds(tested) &^ fit
	message := p.errorFor(known, kind, misfits&-misfits, goMinor)
	if message == incompatibleTypes && value.AllPlain(p.values[:]) && p.values[0] != nil && p.values[1] != nil {
		message += fmt.Sprintf(": %T and %T", p.values[0], p.values[1])
	}
	blame, other := p.blameKind(tested, fit), p.blame(p.values[known])
	blame.Keep, blame.Blameless = append(blame.Keep, other.Keep...), blame.Blameless || other.Blameless
	fault := Fault{
		Guard: p.And(g, p.Is(tested, fit).Not()), Class: Comparison, Message: p.errorText(message), Blame: blame, Operands: p.values[:],
	}
	p.Host.Fault(fault)
	if kind&value.Scalar != 0 {
		p.Want(tested, kind)
	}
	// Whoever supplies a number cannot be asked to know which of the two kinds the chart takes.
	if slot := value.SlotOf(tested); kind&value.Number != 0 && slot != nil && slot.Role == value.ValuesKey && misfits&value.Number != 0 &&
		(blame.Blameless || blame.Keep != nil) && !slot.Undetermined() && !other.Blameless {
		slot.Wants |= value.Number
		fault.Guard, fault.Blame = p.And(g, p.Is(tested, misfits&value.Number)), Blame{Keep: other.Keep}
		p.Host.Fault(fault)
	}
}
