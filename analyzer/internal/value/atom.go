package value

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/internal/source"
)

// An Atom is a question about a term that guards treat as a variable.
type Atom struct {
	Subject *Term
	Holds   func(any) bool
	// Hints are values worth trying for the subject's inputs. A *Slot among them is worth filling.
	Hints []any
	Asks  Question
	// About completes the question: a literal, a kind, a bound, a constraint or an element.
	About any
	// At is the node that first asked.
	At source.Site

	byDefault answer
}

// A Question is what an atom asks about its subject.
type Question uint8

// The questions. For Fails, Holds is nil.
const (
	IsTruthy Question = iota
	Fails
	IsEqual
	IsOfKind
	IsBelow
	IsAtMost
	MeetsConstraint
	HasElement
)

// questions holds the guards made so far for one term. Answers that exclude each other are
// chained, each new one implying that no earlier one holds, so that no side constraint is needed.
type questions struct {
	guards            map[any]bdd.Guard
	anyKind, anyValue bdd.Guard
	order, version    family
}

type (
	askTruthy  struct{}
	askFailure struct{}
	askValue   uint64
)

// An atomStore holds the atoms of a space.
type atomStore struct {
	atoms     []*Atom // by variable; nil for the versions
	firstAtom bdd.Var
	questions map[uint64]*questions // by the hash of their term
}

// AtomOf returns the atom behind a variable, or nil if it spells a version.
func (s *atomStore) AtomOf(v bdd.Var) *Atom { return s.atoms[v] }

// Atoms returns all atoms, oldest first.
func (s *atomStore) Atoms() []*Atom { return s.atoms[s.firstAtom:] }

func (s *atomStore) questionsOf(t *Term) *questions {
	if t.asked == nil {
		if t.asked = s.questions[Hash(t)]; t.asked == nil {
			t.asked = &questions{guards: map[any]bdd.Guard{}}
			s.questions[Hash(t)] = t.asked
		}
	}
	return t.asked
}

// once returns the guard for a question about a term, and builds it on first use.
func (s *atomStore) once(t *Term, question any, build func(*questions) bdd.Guard) bdd.Guard {
	q := s.questionsOf(t)
	g, ok := q.guards[question]
	if !ok {
		g = build(q)
		q.guards[question] = g
	}
	return g
}

// newAtom returns a new variable, or the answer if no input of the space can change it.
// What rests on lookup stays a variable, which no witness sets, so that rules can see the arms behind it.
func (s *Space) newAtom(atom *Atom) bdd.Guard {
	if s.Mode != AnyInput && s.TraitsOf(atom.Subject)&(Free|Unknown|Lookup) == 0 {
		if a := s.Defaults.answer(atom); a != open {
			if s.OnTest != nil && atom.Holds != nil {
				s.OnTest(Sealed(&Op{Kinds: Bool, Run: func(args []any) (any, error) { return atom.Holds(args[0]), nil }}, atom.Subject))
			}
			return bdd.Of(a == yes)
		}
	}
	_, g := s.NewVar()
	if s.atoms = append(s.atoms, atom); s.Where != nil {
		atom.At = s.Where()
	}
	return g
}

// Truthy returns the guard under which "if" takes v as true.
func (s *Space) Truthy(v Value) bdd.Guard {
	switch v := v.(type) {
	case bool:
		return bdd.Of(v)
	case Cond:
		return bdd.Guard(v)
	case *Choice:
		return s.where(v, s.Truthy)
	case *Text:
		return s.textTruthy(v)
	case *List:
		return s.BoundedTruthy(v, func() bdd.Guard { return s.listTruthy(v) })
	case *Record:
		return s.BoundedTruthy(v, func() bdd.Guard { return s.recordTruthy(v) })
	case *Term:
		return s.once(v, askTruthy{}, func(*questions) bdd.Guard { return s.termTruthy(v) })
	case Mutable:
		return v.Truthy()
	}
	return bdd.Of(IsTrue(v))
}

func (s *Space) termTruthy(t *Term) bdd.Guard {
	if t.Op != nil && t.Op.Truthy != nil {
		if g, ok := t.Op.Truthy(s, t); ok {
			return g
		}
	}
	if parts := s.Unfold(t); parts != Value(t) {
		return s.Truthy(parts)
	}
	switch kinds := t.Kinds(); {
	case kinds == Other:
		return bdd.True
	case kinds&^Number == 0:
		return s.sizeIs(t, 0).Not()
	}
	if s.Mode == AnyInput || t.Slot == nil {
		return s.newAtom(&Atom{Subject: t, Holds: IsTrue})
	}
	if t.Slot.Tested = true; t.Slot.Kinds == Map && IsTrue(t.Slot.Default) {
		return bdd.True // Helm merges maps, so only null would empty it
	}
	g := s.newAtom(&Atom{Subject: t, Holds: IsTrue})
	if t.Slot.Nulls != nil {
		g = s.Or(g, s.WhereHelm(kube.Helm.KeepsNullDefaults))
	}
	return g
}

// Fails returns the guard under which evaluating the term is an error.
func (s *Space) Fails(t *Term) bdd.Guard {
	return s.once(t, askFailure{}, func(*questions) bdd.Guard { return s.newAtom(&Atom{Subject: t, Asks: Fails}) })
}

// Equals returns the guard under which v is the plain value literal.
func (s *Space) Equals(v Value, literal any) bdd.Guard {
	kind := KindOf(literal)
	switch {
	case IsPlain(v):
		return bdd.Of(SamePlain(v, literal))
	case IsTable(v):
		return s.tableEquals(v.(*Choice), literal)
	case kind == Nil:
		return s.Is(v, Nil)
	case kind == Bool || kind == String && literal == "":
		if IsTrue(literal) {
			return s.And(s.Truthy(v), s.Is(v, kind))
		}
		return s.And(s.Truthy(v).Not(), s.Is(v, kind))
	}
	switch v := s.Freeze(v).(type) {
	case Cond:
		return bdd.False
	case *Choice:
		return s.where(v, func(alt Value) bdd.Guard { return s.Equals(alt, literal) })
	case *Text:
		return s.Equals(s.Unfold(v), literal)
	case *Term:
		return s.once(v, askValue(Hash(literal)), func(q *questions) bdd.Guard { return s.termEquals(v, q, literal) })
	case *List, *Record:
		return s.And(s.Is(v, kind), s.Equals(s.Opaque(v), literal))
	default:
		return s.Equals(v, literal)
	}
}

// tableEquals allows for the versions that the table lacks.
func (s *Space) tableEquals(table *Choice, literal any) bdd.Guard {
	exact := s.where(table, func(row Value) bdd.Guard { return s.Equals(row, literal) })
	if exact != bdd.False || s.Mode != AnyInput {
		return exact
	}
	return s.Equals(s.Opaque(table), literal)
}

func (s *Space) termEquals(t *Term, q *questions, literal any) bdd.Guard {
	kind := KindOf(literal)
	if t.Kinds()&kind == 0 {
		return bdd.False
	}
	if t.Op != nil && t.Op.Equals != nil {
		if g, ok := t.Op.Equals(s, t, literal); ok {
			return g
		}
	}
	if parts := s.Unfold(t); parts != Value(t) {
		return s.Equals(parts, literal)
	}
	if size, ok := AsNumber(literal); ok && t.Kinds() == kind {
		return s.sizeIs(t, size)
	}
	if !IsTrue(literal) {
		return s.And(s.Truthy(t).Not(), s.Is(t, kind))
	}
	if t.Slot != nil && kind&Scalar != 0 && !slices.Contains(t.Slot.Literals, literal) {
		t.Slot.Literals = append(t.Slot.Literals, literal)
	}
	if s.Kinds(t)&kind == 0 {
		return bdd.False
	}
	g := s.Truthy(t)
	g = s.And(g, s.newAtom(&Atom{Subject: t, Holds: func(v any) bool { return SamePlain(v, literal) }, Hints: []any{literal}, Asks: IsEqual, About: literal}))
	g = s.And(g, q.anyValue.Not())
	q.anyValue = s.Or(q.anyValue, g)
	return g
}

// Is returns the guard under which v has one of the kinds.
func (s *Space) Is(v Value, kinds Kind) bdd.Guard {
	switch v := v.(type) {
	case *Choice:
		return s.where(v, func(alt Value) bdd.Guard { return s.Is(alt, kinds) })
	case *Term:
		return s.termIs(v, kinds)
	case Mutable:
		return s.Is(v.Origin(), kinds)
	}
	return bdd.Of(s.Kinds(v)&kinds != 0)
}

func (s *Space) termIs(t *Term, kinds Kind) bdd.Guard {
	if possible := s.Kinds(t); possible&kinds == 0 || possible&^kinds == 0 {
		return bdd.Of(possible&kinds != 0)
	}
	if parts := s.Unfold(t); parts != Value(t) {
		return s.Is(parts, kinds)
	}
	g := bdd.False
	for kind := range (kinds & s.Kinds(t)).Singles {
		g = s.Or(g, s.once(t, kind, func(q *questions) bdd.Guard { return s.termIsOne(t, q, kind) }))
	}
	return g
}

func (s *Space) termIsOne(t *Term, q *questions, kind Kind) bdd.Guard {
	var g bdd.Guard
	if kind == Nil {
		g = s.Truthy(t).Not()
	} else {
		g = s.And(s.Is(t, Nil).Not(), q.anyKind.Not())
	}
	if s.Kinds(t)&^Nil != kind {
		g = s.And(g, s.newAtom(&Atom{Subject: t, Holds: func(v any) bool { return KindOf(v) == kind }, Asks: IsOfKind, About: kind}))
	}
	if kind != Nil {
		q.anyKind = s.Or(q.anyKind, g)
	}
	return g
}

// Kinds returns the kinds that v can have. It makes no atoms, so it is cheap.
func (s *Space) Kinds(v Value) (kinds Kind) {
	switch v := v.(type) {
	case Cond:
		return Bool
	case *Text:
		return String
	case *List:
		return Slice
	case *Record:
		return Map
	case *Choice:
		for _, alt := range v.Alts {
			kinds |= s.Kinds(alt.Value)
		}
		return kinds
	case *Term:
		if v.Slot != nil && s.Mode != AnyInput {
			return v.Slot.Kinds
		}
		return v.Kinds()
	case Mutable:
		return s.Kinds(v.Origin())
	}
	return KindOf(v)
}
