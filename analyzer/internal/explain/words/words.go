// Package words puts guards into plain, simplified words.
package words

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A Part is one test in a condition: of a value, or of the cluster's version.
type Part struct {
	Text  string
	Guard bdd.Guard
	Atom  *value.Atom // nil for the version
}

// A Condition is a guard in words.
type Condition struct {
	Text  string
	Parts []Part
	// Partial is set if the guard was too large to read. Text then gives only what decides it in one assignment,
	// worded so that it is true there.
	Partial bool
}

// A Speaker words the guards of one space, for reasonable inputs and the newest Helm.
type Speaker struct {
	*value.Space
	versions []int // those that matter, oldest first
}

// NewSpeaker returns a speaker to whom only the Kubernetes versions in the guard matter.
func NewSpeaker(s *value.Space, versions bdd.Guard) *Speaker {
	w := &Speaker{Space: s}
	for i, k := range s.Kubes {
		if !k.Hypothetical && s.Kube.Fix(versions, i) != bdd.False {
			w.versions = append(w.versions, i)
		}
	}
	return w
}

// Never is the words for a guard that does not hold.
const Never = "never"

// Past these, a condition is too large to read.
const (
	maxAlternatives = 12
	maxParts        = 12
	maxLength       = 480
)

// Say words a guard. If it is too large, it words what decides it in the assignment.
func (w *Speaker) Say(g bdd.Guard, assignment *value.Assignment) (c Condition) {
	g = w.settled(g)
	var terms [][]Part
	readable := false
	if w.Within(budget.Words, func() { terms, readable = w.alternatives(g) }) && readable {
		c.Text = factor(terms, false)
		for _, part := range slices.Concat(terms...) {
			if !slices.ContainsFunc(c.Parts, func(p Part) bool { return p.Text == part.Text }) {
				c.Parts = append(c.Parts, part)
			}
		}
		slices.SortStableFunc(c.Parts, func(a, b Part) int { return strings.Index(c.Text, a.Text) - strings.Index(c.Text, b.Text) })
		if len(c.Parts) <= maxParts && len(c.Text) <= maxLength {
			return c
		}
	}
	c = Condition{Parts: w.deciding(g, assignment), Partial: true}
	c.Parts = c.Parts[:min(len(c.Parts), maxParts)]
	c.Text = factor([][]Part{c.Parts}, false)
	return c
}

// Versions words the Kubernetes versions on which a guard can hold. It is "" if that is all of them.
func (w *Speaker) Versions(g bdd.Guard) string {
	g = w.settled(g)
	if !slices.ContainsFunc(w.versions, func(i int) bool { return w.Kube.Fix(g, i) != bdd.False }) {
		return Never
	}
	return w.sayVersions(w.Kube.Where(func(i int) bool { return w.Kube.Fix(g, i) != bdd.False }))
}

// settled takes out of a guard what a user is not expected to change.
func (w *Speaker) settled(g bdd.Guard) bdd.Guard {
	w.Within(budget.Words, func() { g = w.Expand(g) })
	return w.Restrict(g, func(v bdd.Var) (truth, known bool) {
		atom := w.AtomOf(v)
		if w.Helm.Owns(v) || atom != nil && w.TraitsOf(atom.Subject)&(value.Free|value.Lookup) == value.Lookup ||
			atom != nil && slices.ContainsFunc(w.Operands(atom.Subject), func(s *value.Slot) bool { return s.StandsForVersion }) {
			return w.Defaults.Atom(v)
		}
		return false, false
	})
}

// alternatives returns conjunctions, one of which holds wherever g does.
func (w *Speaker) alternatives(g bdd.Guard) (terms [][]Part, ok bool) {
	possible := w.consistency(g)
	var cubes [][]bdd.Literal
	seen := map[bdd.Guard]bool{}
	for _, i := range w.versions {
		if here := w.Kube.Fix(g, i); !seen[here] {
			seen[here] = true
			more, ok := w.Cover(w.And(here, possible), w.Or(here, possible.Not()), maxAlternatives)
			if cubes = append(cubes, more...); !ok {
				return nil, false
			}
		}
	}
	guards := make([]bdd.Guard, len(cubes))
	for n, cube := range cubes {
		values := w.And(w.Guard(cube...), possible)
		versions := w.Kube.Where(func(i int) bool { return slices.Contains(w.versions, i) && w.Implies(values, w.Kube.Fix(g, i)) })
		guards[n], terms = w.And(values, versions), append(terms, w.parts(cube, versions))
	}
	for n := len(terms) - 1; n >= 0; n-- { // the covers of different versions overlap
		others := bdd.False
		for _, other := range slices.Concat(guards[:n], guards[n+1:]) {
			others = w.Or(others, other)
		}
		if w.Implies(guards[n], others) {
			guards, terms = slices.Delete(guards, n, n+1), slices.Delete(terms, n, n+1)
		}
	}
	return w.joinSides(terms), len(terms) <= maxAlternatives
}

// joinSides makes one alternative of two that differ only in the side of a bound: "n > 0" and "n < 0" become "n is not 0".
func (w *Speaker) joinSides(terms [][]Part) [][]Part {
	for i := range terms {
		for n, part := range terms[i] {
			subject, bound, found := strings.Cut(part.Text, " > ")
			isOtherSide := func(p Part) bool { return p.Text == subject+" < "+bound }
			j := slices.IndexFunc(terms, func(other []Part) bool {
				return found && len(other) == len(terms[i]) && slices.ContainsFunc(other, isOtherSide) && !slices.ContainsFunc(other, func(p Part) bool {
					return !isOtherSide(p) && !slices.Contains(terms[i], p)
				})
			})
			if j >= 0 {
				terms[i][n] = Part{subject + " is not " + bound, w.Or(part.Guard, terms[j][slices.IndexFunc(terms[j], isOtherSide)].Guard), part.Atom}
				return w.joinSides(slices.Delete(terms, j, j+1))
			}
		}
	}
	return terms
}

func (w *Speaker) parts(cube []bdd.Literal, versions bdd.Guard) (parts []Part) {
	for _, l := range cube {
		parts = append(parts, Part{sayAtom(w.AtomOf(l.Var), l.Value), w.Guard(l), w.AtomOf(l.Var)})
	}
	if text := w.sayVersions(versions); text != "" {
		parts = slices.Insert(parts, 0, Part{Text: text, Guard: versions})
	}
	return parts
}

// deciding returns few parts, all true in the assignment, that settle g as the assignment does.
func (w *Speaker) deciding(g bdd.Guard, assignment *value.Assignment) []Part {
	if holds, _ := assignment.Holds(g); !holds {
		g = g.Not()
	}
	var cube []bdd.Literal
	here := w.Kube.Fix(g, assignment.Kube)
	for rest := here; !rest.Constant(); {
		v, low, high := w.Split(rest)
		truth, _ := assignment.Atom(v)
		if cube, rest = append(cube, bdd.Literal{Var: v, Value: truth}), low; truth {
			rest = high
		}
	}
	for n := len(cube) - 1; n >= 0; n-- {
		if fewer := slices.Delete(slices.Clone(cube), n, n+1); w.Implies(w.Guard(fewer...), here) {
			cube = fewer
		}
	}
	values := w.Guard(cube...)
	return w.parts(cube, w.Kube.Where(func(i int) bool { return i == assignment.Kube || w.Implies(values, w.Kube.Fix(g, i)) }))
}

// factor words alternatives, and says only once what several of them share. nested is set inside an "and".
func factor(terms [][]Part, nested bool) string {
	switch {
	case len(terms) == 0:
		return Never
	case slices.ContainsFunc(terms, func(term []Part) bool { return len(term) == 0 }):
		return "always"
	}
	has := func(term []Part, text string) bool {
		return slices.ContainsFunc(term, func(p Part) bool { return p.Text == text })
	}
	commonest, count := "", 0
	for _, part := range slices.Concat(terms...) {
		if n := len(slices.DeleteFunc(slices.Clone(terms), func(term []Part) bool { return !has(term, part.Text) })); n > count {
			commonest, count = part.Text, n
		}
	}
	var with, without [][]Part
	for _, term := range terms {
		if has(term, commonest) {
			with = append(with, slices.DeleteFunc(slices.Clone(term), func(p Part) bool { return p.Text == commonest }))
		} else {
			without = append(without, term)
		}
	}
	text := commonest
	if rest := factor(with, true); rest != "always" {
		text += " and " + rest
	}
	if without == nil {
		return text
	}
	others, or := factor(without, false), " or "
	if strings.Contains(text+others, " and ") {
		or = ", or "
	}
	if nested {
		return "(" + text + or + others + ")"
	}
	return text + or + others
}
