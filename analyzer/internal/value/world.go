package value

import (
	"maps"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
)

// A World is one reasonable input: two versions, and values for some slots. The rest have their defaults.
type World struct {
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

// NewWorld returns the world in which every slot has its default.
func (s *Space) NewWorld(kube, helm int) *World {
	return &World{Kube: kube, Helm: helm, space: s}
}

// Holds evaluates a guard. known is false if that rests on something that is not modelled.
func (w *World) Holds(g bdd.Guard) (truth, known bool) { return w.space.Decide(g, w.Atom) }

// An answer is what an atom comes to in a world. The zero answer has not been worked out.
type answer uint8

const (
	no answer = iota + 1
	yes
	open
)

// Atom evaluates one variable.
func (w *World) Atom(v bdd.Var) (truth, known bool) {
	s := w.space
	switch {
	case v >= s.firstAtom:
		a := w.answer(s.atoms[v])
		return a == yes, a != open
	case s.Kube.Owns(v):
		return s.Kube.Bit(v, w.Kube), true
	}
	return s.Helm.Bit(v, w.Helm), true
}

func (w *World) answer(atom *Atom) answer {
	if w.isDefaultFor(atom.Subject) {
		if atom.byDefault == 0 {
			atom.byDefault = w.space.Defaults.ask(atom)
		}
		return atom.byDefault
	}
	if slot := atom.Subject.Slot; slot != nil && atom.Asks == IsTruthy && len(w.touchOf(slot).below) > 0 {
		return yes
	}
	if atom.Subject.Slot != nil {
		return w.ask(atom)
	}
	a := w.answers[atom]
	if a == 0 {
		if a = w.ask(atom); w.answers == nil {
			w.answers = map[*Atom]answer{}
		}
		w.answers[atom] = a
	}
	return a
}

func (w *World) ask(atom *Atom) answer {
	switch subject, err := w.Eval(atom.Subject); {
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

// Eval returns the plain value that a frozen one has in this world. The caller must not change it.
func (w *World) Eval(v Value) (any, error) {
	if IsPlain(v) {
		return v, nil
	}
	if t, ok := v.(*Term); ok && t.Slot != nil && len(w.touchOf(t.Slot).below) == 0 {
		return w.term(t)
	}
	if w.isDefaultFor(v) {
		w = w.space.Defaults
	}
	r, seen := w.results[v]
	if !seen {
		w.space.Spend(budget.StepsPerPart)
		if r.value, r.err = w.compute(v); r.err != nil {
			r.value = nil
		}
		if w.results == nil {
			w.results = map[Value]result{}
		}
		w.results[v] = r
	}
	return r.value, r.err
}

func (w *World) compute(v Value) (any, error) {
	switch v := v.(type) {
	case Cond:
		return w.decide(bdd.Guard(v))
	case *Choice:
		for _, alt := range v.Alts {
			if truth, _ := w.Holds(alt.Guard); truth {
				return w.Eval(alt.Value)
			}
		}
	case *Text:
		return w.text(v)
	case *List:
		return w.list(v)
	case *Record:
		return w.record(v)
	case *Term:
		return w.term(v)
	}
	return nil, ErrUnknown
}

func (w *World) decide(g bdd.Guard) (bool, error) {
	truth, known := w.Holds(g)
	if !known {
		return false, ErrUnknown
	}
	return truth, nil
}

// guarded evaluates v if g holds.
func (w *World) guarded(g bdd.Guard, v Value) (plain any, there bool, err error) {
	if there, err = w.decide(g); there {
		plain, err = w.Eval(v)
	}
	return plain, there && err == nil, err
}

func (w *World) text(t *Text) (any, error) {
	var b strings.Builder
	for _, piece := range t.Pieces {
		plain, there, err := w.guarded(piece.Guard, piece.Value)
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
	w.space.Spend(len(t.Pieces) + b.Len()/budget.BytesPerStep)
	return b.String(), nil
}

func (w *World) list(l *List) (any, error) {
	list := []any{}
	for _, item := range l.Items {
		switch plain, there, err := w.guarded(item.Guard, item.Value); {
		case err != nil:
			return nil, err
		case there && item.Spliced:
			for _, inner := range w.space.Items(plain) {
				list = append(list, inner.Value)
			}
		case there:
			list = append(list, plain)
		}
	}
	return w.unlessHuge(list)
}

func (w *World) record(r *Record) (any, error) {
	base, err := w.Eval(r.base)
	if err != nil {
		return nil, err
	}
	table := map[string]any{}
	if inherited, ok := base.(map[string]any); ok {
		maps.Copy(table, inherited)
	}
	for _, key := range r.keys {
		switch plain, there, err := w.guarded(r.entries[key].Present, r.entries[key].Value); {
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
	w.space.Spend(len(table))
	return w.unlessHuge(table)
}

func (w *World) unlessHuge(v any) (any, error) {
	if w.space.SizeOf(v) > budget.Parts {
		return nil, ErrUnknown
	}
	return v, nil
}

func (w *World) term(t *Term) (any, error) {
	if t.Slot != nil {
		if plain := w.ValueOf(t.Slot); plain != nil || !t.Slot.Undetermined() {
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
		if args[i], err = w.Eval(arg); err != nil {
			return nil, err
		}
	}
	if t.Op.Slow && textLength(args[0]) > budget.SlowText {
		return nil, ErrUnknown
	}
	return w.space.apply(t.Op, args)
}
