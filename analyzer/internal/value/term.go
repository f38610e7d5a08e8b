package value

import (
	"errors"
	"reflect"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/internal/source"
)

// A Term is an input, or a function applied to frozen values that are not all plain.
// Proofs treat it as unknown, though equal terms have equal values. An Assignment evaluates it exactly.
type Term struct {
	Slot *Slot // for an input
	Op   *Op   // for an application
	Args []Value
	// Err is set on the result of a call that failed. Such a term is unknown, so nothing is built on a fault.
	Err error
	// At is where a volatile term was made.
	At source.Site

	// view tells terms apart that proofs must not take for equal, like the items of two loops over one list.
	view     uint64
	children map[string]Value
	asked    *questions
	memo
}

// An Op is a function that terms can apply.
type Op struct {
	Name  string
	Kinds Kind         // of the result
	Type  reflect.Type // of the result, if it is always the same
	// Run computes the result from plain arguments. It is nil for what cannot be computed.
	Run    func(args []any) (any, error)
	Traits Trait
	Prints Printing
	// Formats marks a function that prints its arguments as Go does, whatever they are.
	Formats bool
	// Whole keeps choices among the arguments from being taken apart.
	Whole bool
	// Slow marks a function whose every byte of text costs a step of the budget.
	Slow bool
	// Compiles marks a function that first compiles its first argument as a pattern.
	Compiles bool

	// The rest is optional.

	// Cost returns how many steps Run will take. If it is nil, that goes by the size of the arguments.
	Cost func(args []any) float64
	// Reduce simplifies an application whose arguments are no choices.
	Reduce func(s *Space, t *Term) (Value, bool)
	// Truthy and Equals answer without taking the arguments apart.
	Truthy func(s *Space, t *Term) (bdd.Guard, bool)
	Equals func(s *Space, t *Term, literal any) (bdd.Guard, bool)
	// Exact reports whether the versions of the space give every answer that real ones can.
	Exact func(s *Space, args []Value) bool
}

// A Trait says what a value rests on.
type Trait uint8

// The traits.
const (
	Free      Trait = 1 << iota // the user's values or the versions
	Unknown                     // something that is not modelled
	Opaque                      // something that is exact for a witness but closed to reasoning
	Volatile                    // chance, the clock or the order of a Go map
	Templated                   // text that holds "{{" by default
	Lookup                      // objects in the cluster
	Integers                    // which decoding would turn into floats
)

// ErrUnknown is the result of evaluating what is not modelled.
var ErrUnknown = errors.New("not modelled")

// Fresh returns an application that equals no other term.
func (s *Space) Fresh(op *Op, args ...Value) *Term {
	return &Term{Op: op, Args: args, view: s.nextSerial()}
}

// Draw is Fresh for what chance or the cluster gives. After Rewind, calls that are alike give the earlier terms again, in order.
func (s *Space) Draw(op *Op, args ...Value) *Term {
	key := Hash(&Term{Op: op, Args: args})
	if again := s.redrawn[key]; len(again) > 0 {
		s.redrawn[key] = again[1:]
		return again[0]
	}
	if s.drawn == nil {
		s.drawn = map[uint64][]*Term{}
	}
	t := s.Fresh(op, args...)
	s.drawn[key] = append(s.drawn[key], t)
	return t
}

// Rewind gives the next run the same luck as the last, so that the two can be compared.
func (s *Space) Rewind() { s.drawn, s.redrawn = nil, s.drawn }

var unknownOps = func() (ops [256]Op) {
	for k := range ops {
		ops[k] = Op{Name: "what follows a fault or a limit", Kinds: Kind(k), Traits: Unknown, Whole: true}
	}
	return ops
}()

// Unknown returns a new term of which only the possible kinds are known.
func (s *Space) Unknown(kinds Kind) *Term { return s.Fresh(&unknownOps[kinds]) }

// Failed returns the result of a call that failed.
func (s *Space) Failed(err error) *Term {
	t := s.Unknown(AnyKind)
	t.Err = err
	return t
}

// Blind is Unknown with a reason that reports can give.
func (s *Space) Blind(kinds Kind, reason string) *Term {
	return s.Fresh(&Op{Name: reason, Kinds: kinds, Traits: Unknown, Whole: true})
}

// Kinds returns the kinds that the term can have under any input.
func (t *Term) Kinds() Kind {
	if t.Slot != nil {
		return t.Slot.Always
	}
	return t.Op.Kinds
}

// Defer applies a function to frozen values, but leaves symbolic ones alone until something asks about the result.
func (s *Space) Defer(op *Op, args ...Value) Value {
	if AllPlain(args) && op.Run != nil {
		return s.Run(op, args)
	}
	return &Term{Op: op, Args: args}
}

// Operands returns the inputs whose content flows into a frozen value.
func (s *Space) Operands(v Value) []*Slot {
	t, isTerm := v.(*Term)
	m := memoOf(v)
	switch {
	case m == nil:
		return nil
	case isTerm && t.Slot != nil:
		return []*Slot{t.Slot}
	case isTerm && len(t.Args) > 0 && AllPlain(t.Args[1:]): // the many fields of one large value share a walk
		return s.Operands(t.Args[0])
	case m.operands == nil:
		s.walks++
		w := walker{space: s}
		w.value(v)
		m.operands = &w.slots
	}
	return slices.Clone(*m.operands)
}

// Influences returns the inputs that can change a frozen value, and the constants that it is built from.
func (s *Space) Influences(v Value) (slots []*Slot, constants []any) {
	if t, ok := v.(*Term); ok && t.Slot != nil {
		return []*Slot{t.Slot}, nil
	}
	s.walks++
	w := walker{space: s, guards: map[bdd.Guard]bool{}}
	w.value(v)
	return w.slots, w.constants
}

type walker struct {
	space     *Space
	guards    map[bdd.Guard]bool // nil to leave guards out
	slots     []*Slot
	constants []any
}

// first reports whether the walk comes to a value for the first time. All terms of one slot count as one.
func (w *walker) first(v Value) bool {
	if t, ok := v.(*Term); ok && t.Slot != nil {
		v = t.Slot.Term()
	}
	m := memoOf(v)
	if m == nil {
		return true
	}
	first := m.walk != w.space.walks
	m.walk = w.space.walks
	return first
}

func (w *walker) value(v Value) {
	if IsPlain(v) {
		if KindOf(v)&(String|Number) != 0 {
			w.constants = append(w.constants, v)
		}
		return
	}
	if !w.first(v) {
		return
	}
	w.space.Spend(1)
	if t, ok := v.(*Term); ok && t.Slot != nil {
		w.slots = append(w.slots, t.Slot)
	}
	Parts(v, func(g bdd.Guard, part Value) {
		w.value(part)
		if w.guards != nil {
			w.space.Support(g, w.guards, func(v bdd.Var) {
				if atom := w.space.atoms[v]; atom != nil {
					w.value(atom.Subject)
				}
			})
		}
	})
}

// Parts calls visit for each value that a frozen one is directly made of, with the guard under which it counts.
func Parts(v Value, visit func(bdd.Guard, Value)) {
	switch v := v.(type) {
	case Cond:
		visit(bdd.Guard(v), true)
	case *Choice:
		for _, alt := range v.Alts {
			visit(alt.Guard, alt.Value)
		}
	case *Text:
		for _, piece := range v.Pieces {
			visit(piece.Guard, piece.Value)
		}
	case *List:
		for _, item := range v.Items {
			visit(item.Guard, item.Value)
		}
	case *Record:
		visit(bdd.True, v.base)
		for _, key := range v.keys {
			visit(v.entries[key].Present, v.entries[key].Value)
		}
	case *Term:
		for _, arg := range v.Args {
			visit(bdd.True, arg)
		}
	}
}
