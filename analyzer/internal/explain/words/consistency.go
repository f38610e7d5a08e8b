package words

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// consistency returns what is known of the atoms of g beside g: that a value which is "a" is set, and is not "b".
// Words need not be right where that does not hold, which makes them much shorter.
func (w *Speaker) consistency(g bdd.Guard) bdd.Guard {
	var subjects []any
	groups := map[any][]bdd.Var{}
	w.Support(g, map[bdd.Guard]bool{}, func(v bdd.Var) {
		atom := w.AtomOf(v)
		if atom == nil || atom.Holds == nil {
			return
		}
		var subject any = value.Hash(atom.Subject)
		if slot := printedSlot(atom.Subject); slot != nil && (atom.Asks == value.IsTruthy || atom.Asks == value.IsEqual || atom.Asks == value.IsOfKind) {
			subject = slot
		}
		if groups[subject] == nil {
			subjects = append(subjects, subject)
		}
		if !slices.Contains(groups[subject], v) {
			groups[subject] = append(groups[subject], v)
		}
	})
	possible := bdd.True
	for _, subject := range subjects {
		if slot, ok := subject.(*value.Slot); ok && len(groups[subject]) > 1 && !slot.Undetermined() {
			possible = w.And(possible, w.sampled(slot, groups[subject]))
		} else {
			possible = w.And(possible, w.pinned(groups[subject]))
		}
	}
	return possible
}

// printedSlot returns the input that a term is, or is the text of.
func printedSlot(t *value.Term) *value.Slot {
	if t.Op != nil && (t.Op.Name == "print" || t.Op.Name == "toString" || t.Op.Name == "printf" && t.Args[0] == "%v") {
		if inner, ok := t.Args[len(t.Args)-1].(*value.Term); ok {
			return inner.Slot
		}
	}
	return t.Slot
}

// sampled returns the answers that some value gives to questions about its truth, its kind and its equality with literals.
func (w *Speaker) sampled(slot *value.Slot, vars []bdd.Var) (possible bdd.Guard) {
	samples := []any{slot.Default, true, false, "", "\x00", 0.0, 0.5, int64(0), int64(-1), []any{}, []any{nil}, map[string]any{}, map[string]any{"": 1}}
	for _, v := range vars {
		if atom := w.AtomOf(v); atom.Asks == value.IsEqual && atom.About != "<nil>" && atom.About != value.NoValue {
			samples = append(samples, atom.About)
		}
	}
	for i, sample := range samples {
		if i > 0 && value.KindOf(sample)&slot.Kinds == 0 {
			continue
		}
		assignment := w.Defaults.With(value.Setting{Slot: slot, Value: sample})
		var answers []bdd.Literal
		for _, v := range vars {
			if truth, known := assignment.Atom(v); known {
				answers = append(answers, bdd.Literal{Var: v, Value: truth})
			}
		}
		possible = w.Or(possible, w.Guard(answers...))
	}
	return possible
}

// pinned uses that a term which equals a literal has the literal's answer to every other question.
func (w *Speaker) pinned(vars []bdd.Var) bdd.Guard {
	possible := bdd.True
	for _, v := range vars {
		for _, other := range vars {
			if a := w.AtomOf(v); v != other && a.Asks == value.IsEqual {
				contradiction := w.Guard(bdd.Literal{Var: v, Value: true}, bdd.Literal{Var: other, Value: !w.AtomOf(other).Holds(a.About)})
				possible = w.And(possible, contradiction.Not())
			}
		}
	}
	return possible
}
