package funcs

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/heap"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A Class is one way in which rendering stops.
type Class uint8

// The classes.
const (
	Refusal Class = iota // fail or required
	Comparison
	NilDereference
	InvalidCall
	UndefinedTemplate
)

// A Fault stops rendering where its guard holds.
type Fault struct {
	Guard   bdd.Guard
	Class   Class
	Message string // as Helm words it, where the inputs are fixed
	Blame
	// Operands are the values of a comparison, or the value that has no such field.
	Operands []value.Value
	// Legacy marks a fault of Helm versions older than those selected. It stops nothing.
	Legacy bool
}

// Blame says when a fault is the chart's and not the user's.
type Blame struct {
	// Blameless is set if it never is: it needs bad input, or comes from a missing dependency.
	Blameless bool
	// Keep lists the inputs that must have their defaults.
	Keep []*value.Slot
	// Subject is the input that has the wrong kind, if it is one.
	Subject *value.Slot
}

// An ObservationKind is something that does not stop rendering but that a rule wants to know of.
type ObservationKind uint8

// The kinds of observation.
const (
	SuffixChangesAnswer  ObservationKind = iota // Detail is the constraint
	MinorOrderedAsText                          // Detail is what it is compared with
	MinorLosesNumber                            // Detail is the function
	KeyOrderIsRandom                            // Detail is the function
	SwitchIsIgnored                             // Detail is the map
	SwitchIsDefaulted                           // Value is what Slot gets in place of false or 0
	FallbackIsNeverTaken                        // Slot is the fallback, and Value what it is for
	KeysAreShifted                              // in a dict
	TestedTextIsFalse
	ValueIsDrawn // by chance or from the clock. Detail is the function
	WatchedLineRuns
	WatchedValueIsRead
)

// IsMisreading reports whether it is a wrong reading of the cluster's version.
func (k ObservationKind) IsMisreading() bool { return k <= MinorLosesNumber }

// An Observation happens where its guard holds.
type Observation struct {
	Guard  bdd.Guard
	What   ObservationKind
	Detail string
	// Slot is the input that it is about, and Value another that has a part in it. Either may be nil.
	Slot  *value.Slot
	Value value.Value
}

// Expect reports a fault where g holds and v has none of the kinds.
func (e *Env) Expect(g bdd.Guard, v value.Value, kinds value.Kind, class Class, describe func(leaf value.Value) string) {
	if g == bdd.False || e.Kinds(v)&^kinds == 0 {
		return
	}
	for _, alt := range e.suspects(v) {
		if e.Kinds(alt.Value)&^kinds == 0 {
			continue
		}
		e.Want(alt.Value, kinds)
		e.Host.Fault(Fault{
			Guard: e.And(e.And(g, alt.Guard), e.Is(alt.Value, kinds).Not()), Class: class,
			Message: describe(alt.Value), Blame: e.blameKind(alt.Value, kinds), Operands: []value.Value{alt.Value},
		})
	}
}

// suspects returns the alternatives of v, with maps opened. Proofs look for no faults, and get none.
// It leaves out those whose kind is not modelled.
func (e *Env) suspects(v value.Value) (all []value.Alt) {
	if e.Mode == value.AnyInput {
		return nil
	}
	for _, outer := range value.Alts(v) {
		if o, ok := outer.Value.(*heap.Map); ok {
			outer.Value = o.Origin()
		}
		for _, alt := range value.Alts(outer.Value) {
			if t, ok := alt.Value.(*value.Term); !ok || t.Slot != nil || t.Kinds() != value.AnyKind || e.TraitsOf(t)&value.Unknown == 0 {
				all = append(all, value.Alt{Guard: e.And(outer.Guard, alt.Guard), Value: alt.Value})
			}
		}
	}
	return all
}

// Want notes which kinds the chart needs of an input.
func (e *Env) Want(leaf value.Value, kinds value.Kind) {
	if slot := value.SlotOf(leaf); slot != nil {
		if kinds &^= value.Nil; slot.Wants&kinds == 0 {
			slot.Wants |= kinds
		}
	}
}

// blameKind is blame for a value that needs one of the kinds. If its default has one, only the user can get it wrong.
func (e *Env) blameKind(leaf value.Value, kinds value.Kind) Blame {
	b := e.blame(leaf)
	if slot := value.SlotOf(leaf); slot != nil && !slot.Misplaced && (b.Keep != nil || isPlaceholder(slot)) && value.KindOf(slot.Default)&kinds != 0 {
		b.Blameless = true
	}
	// Deep inside a configuration that the user supplies whole, an example shows only a part of what is needed.
	if slot := b.Subject; slot != nil && kinds != value.Map && slot.IsLeftOutByExample() && slot.Parent.Default == nil && slot.Parent.Index < 0 {
		b.Blameless = true
	}
	return b
}

// blame says whose fault it is if a value has the wrong kind.
func (e *Env) blame(leaf value.Value) Blame {
	slot := value.SlotOf(leaf)
	if slot == nil {
		if t, ok := leaf.(*value.Term); ok && t.Op.Type == nil && t.Kinds()&(t.Kinds()-1) != 0 {
			return e.blameOperands(t)
		} else if ok && value.IsMerge(t) { // it is a map only if the user makes maps of keys that have no type
			return Blame{Keep: slices.DeleteFunc(e.Operands(t), func(slot *value.Slot) bool { return !slot.Untyped() })}
		}
		return Blame{}
	}
	b := Blame{Subject: slot}
	switch {
	case slot.Misplaced:
	case slot.Undetermined():
		b.Blameless = true
	case slot.IsLeftOutByExample():
		b.Keep = []*value.Slot{slot}
	case slot.Invented:
		b.Blameless = true
	case isCollectionAsShown(slot):
	case isPlaceholder(slot):
		// Whoever fills in a structure fills it in properly, so only leaving all of it empty counts.
		for slot.Parent != nil && slot.Parent.Parent != nil && isPlaceholder(slot.Parent) {
			slot = slot.Parent
		}
		b.Keep = []*value.Slot{slot}
	}
	return b
}

// isCollectionAsShown reports whether a user would fill a slot with a map or a list: its example is one, or its empty default if it has none.
func isCollectionAsShown(slot *value.Slot) bool {
	kind := value.KindOf(slot.Default)
	if example := slot.Shows(); example != nil {
		return kind == value.KindOf(example) && kind&(value.Map|value.Slice) != 0
	}
	return kind&(value.Map|value.Slice) != 0 && slot.Kinds == kind
}

// isPlaceholder reports whether a default is empty, and so says little about what users put there.
func isPlaceholder(slot *value.Slot) bool {
	return !value.IsTrue(slot.Default) && value.KindOf(slot.Default)&(value.Bool|value.Number) == 0
}

// blameOperands says whose fault it is if something computed from inputs is wrong.
func (e *Env) blameOperands(t *value.Term) (b Blame) {
	for _, slot := range e.Operands(t) {
		b.Blameless = b.Blameless || slot.Invented || slot.Undetermined()
		if slot.Kinds != value.Bool {
			b.Keep = append(b.Keep, slot)
		}
	}
	if len(b.Keep) == 1 {
		b.Subject = b.Keep[0]
	}
	return b
}
