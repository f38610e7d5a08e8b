package value

import (
	"maps"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
)

// An Assignment is one reasonable input: two versions, and values for some slots. The rest have their defaults.
type Assignment struct {
	Kube, Helm int // indexes into the space's versions
	Settings   []Setting

	space   *Space
	touched map[*Slot]touch // made on first use
	results map[Value]result
	answers map[*Atom]answer
	changes footprint // of touched
}

type result struct {
	value any
	err   error
}

// NewAssignment returns the assignment in which every slot has its default.
func (s *Space) NewAssignment(kube, helm int) *Assignment {
	return &Assignment{Kube: kube, Helm: helm, space: s}
}

// Holds evaluates a guard. known is false if that rests on something that is not modelled.
func (a *Assignment) Holds(g bdd.Guard) (truth, known bool) { return a.space.Decide(g, a.Atom) }

// Meets reports whether a guard is known to hold.
func (a *Assignment) Meets(g bdd.Guard) bool {
	truth, _ := a.Holds(g)
	return truth
}

// An answer is what an atom comes to in an assignment. The zero answer has not been worked out.
type answer uint8

const (
	no answer = iota + 1
	yes
	open
)

// Atom evaluates one variable.
func (a *Assignment) Atom(v bdd.Var) (truth, known bool) {
	s := a.space
	switch {
	case v >= s.firstAtom:
		given := a.answer(s.atoms[v])
		return given == yes, given != open
	case s.Kube.Owns(v):
		return s.Kube.Bit(v, a.Kube), true
	}
	return s.Helm.Bit(v, a.Helm), true
}

func (a *Assignment) answer(atom *Atom) answer {
	if a.isDefaultFor(atom.Subject) {
		if atom.byDefault == 0 {
			atom.byDefault = a.space.Defaults.ask(atom)
		}
		return atom.byDefault
	}
	if slot := atom.Subject.Slot; slot != nil && atom.Asks == IsTruthy && len(a.touchOf(slot).below) > 0 {
		return yes
	}
	if atom.Subject.Slot != nil {
		return a.ask(atom)
	}
	known := a.answers[atom]
	if known == 0 {
		if known = a.ask(atom); a.answers == nil {
			a.answers = map[*Atom]answer{}
		}
		a.answers[atom] = known
	}
	return known
}

func (a *Assignment) ask(atom *Atom) answer {
	switch subject, err := a.Eval(atom.Subject); {
	case atom.Asks == Fails && err == nil:
		return no
	case atom.Asks == Fails && err != ErrUnknown: //nolint:errorlint // never wrapped
		return yes
	case err != nil:
		return open
	case atom.Holds(subject):
		return yes
	}
	return no
}

// Eval returns the plain value that a frozen one has in this assignment. The caller must not change it.
func (a *Assignment) Eval(v Value) (any, error) {
	if IsPlain(v) {
		return v, nil
	}
	if t, ok := v.(*Term); ok && t.Slot != nil && len(a.touchOf(t.Slot).below) == 0 {
		return a.term(t)
	}
	if a.isDefaultFor(v) {
		a = a.space.Defaults
	}
	r, seen := a.results[v]
	if !seen {
		a.space.Spend(budget.StepsPerPart)
		if r.value, r.err = a.compute(v); r.err != nil {
			r.value = nil
		}
		if a.results == nil {
			a.results = map[Value]result{}
		}
		a.results[v] = r
	}
	return r.value, r.err
}

func (a *Assignment) compute(v Value) (any, error) {
	switch v := v.(type) {
	case Cond:
		return a.decide(bdd.Guard(v))
	case *Choice:
		for _, alt := range v.Alts {
			if truth, _ := a.Holds(alt.Guard); truth {
				return a.Eval(alt.Value)
			}
		}
	case *Text:
		return a.text(v)
	case *List:
		return a.list(v)
	case *Record:
		return a.record(v)
	case *Term:
		return a.term(v)
	}
	return nil, ErrUnknown
}

func (a *Assignment) decide(g bdd.Guard) (bool, error) {
	truth, known := a.Holds(g)
	if !known {
		return false, ErrUnknown
	}
	return truth, nil
}

// guarded evaluates v if g holds.
func (a *Assignment) guarded(g bdd.Guard, v Value) (plain any, there bool, err error) {
	if there, err = a.decide(g); there {
		plain, err = a.Eval(v)
	}
	return plain, there && err == nil, err
}

func (a *Assignment) text(t *Text) (any, error) {
	var b strings.Builder
	for _, piece := range t.Pieces {
		plain, there, err := a.guarded(piece.Guard, piece.Value)
		if err != nil {
			return nil, err
		}
		if there {
			b.WriteString(Print(plain))
		}
		if b.Len() > budget.Text {
			return nil, ErrUnknown
		}
	}
	a.space.Spend(len(t.Pieces) + b.Len()/budget.BytesPerStep)
	return b.String(), nil
}

func (a *Assignment) list(l *List) (any, error) {
	list := []any{}
	for _, item := range l.Items {
		switch plain, there, err := a.guarded(item.Guard, item.Value); {
		case err != nil:
			return nil, err
		case there && item.Spliced:
			for _, inner := range a.space.Items(plain) {
				list = append(list, inner.Value)
			}
		case there:
			list = append(list, plain)
		}
	}
	return a.unlessHuge(list)
}

func (a *Assignment) record(r *Record) (any, error) {
	base, err := a.Eval(r.base)
	if err != nil {
		return nil, err
	}
	table := map[string]any{}
	if inherited, ok := base.(map[string]any); ok {
		maps.Copy(table, inherited)
	}
	for _, key := range r.keys {
		switch plain, there, err := a.guarded(r.entries[key].Present, r.entries[key].Value); {
		case err != nil:
			return nil, err
		case isFiles(plain):
			return nil, ErrUnknown // a whole root: printing it would spell out each byte of each file
		case there:
			table[key] = plain
		default:
			delete(table, key)
		}
	}
	a.space.Spend(len(table))
	return a.unlessHuge(table)
}

func (a *Assignment) unlessHuge(v any) (any, error) {
	if a.space.SizeOf(v) > budget.Parts {
		return nil, ErrUnknown
	}
	return v, nil
}

func (a *Assignment) term(t *Term) (any, error) {
	if t.Slot != nil {
		if plain := a.ValueOf(t.Slot); plain != nil || !t.Slot.Undetermined() {
			return plain, nil
		}
		return nil, ErrUnknown
	}
	if t.Op.Run == nil {
		return nil, ErrUnknown
	}
	args := make([]any, len(t.Args))
	for i, arg := range t.Args {
		var err error
		if args[i], err = a.Eval(arg); err != nil {
			return nil, err
		}
	}
	if t.Op.Slow && textLength(args[0]) > budget.SlowText {
		return nil, ErrUnknown
	}
	return a.space.apply(t.Op, args)
}
