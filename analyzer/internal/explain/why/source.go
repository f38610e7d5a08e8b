package why

import (
	"regexp"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/explain/words"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/source"
)

var onlyStructure = regexp.MustCompile(`^\s*(\{\{-?\s*(end|else|define\s.*|/\*.*\*/)\s*-?\}\}\s*)*$`)

// holdsCode reports whether a line can print or test anything.
func holdsCode(line source.Span) bool { return !onlyStructure.MatchString(line.Text()) }

// sourceOf returns the line that tests a part: a condition around the target that names it, or else the plainest anywhere.
func (a *Asker) sourceOf(part words.Part, target source.Span) (best source.Span) {
	const elsewhere, indirect = 4, 1000
	lowest := 2 * indirect
	if at := a.firstTest(part, target); at.File != nil && at.File.Path != "" {
		if best, lowest = at.Span(), indirect; part.Atom == nil {
			return best
		}
	}
	for _, b := range a.finder.Facts.Branches {
		if b.In.File.Path == "" {
			continue
		}
		tests, others := a.weigh(b.Holds, part.Atom)
		if !tests {
			continue
		}
		at, cost := b.Site().Action(), others
		if at.File != target.File || at.Start > target.End {
			cost += elsewhere
		}
		if part.Atom != nil && part.Atom.Subject.Slot != nil && !mentions(at, part.Atom.Subject.Slot) {
			cost += indirect
		}
		if cost < lowest || cost == lowest && at.File == target.File && at.Start <= target.End {
			best, lowest = at, cost
		}
	}
	return best
}

// firstTest returns the node that first reads a part's value, or a call that tells the same versions apart.
func (a *Asker) firstTest(part words.Part, target source.Span) (at source.Site) {
	if part.Atom != nil {
		if slot := part.Atom.Subject.Slot; slot != nil && slot.ReadAt.File != nil {
			return slot.ReadAt
		}
		return part.Atom.At
	}
	s := a.finder.Space
	matter := s.And(a.finder.Searched, s.WhereKube(func(k kube.Version) bool { return k.Suffix == "" }))
	for _, test := range a.finder.Facts.VersionTests {
		agree := s.And(matter, s.If(test.Guard, part.Guard, part.Guard.Not()))
		if (agree == matter || agree == bdd.False) && (at.File == nil || test.At.File == target.File && at.File != target.File) {
			at = test.At
		}
	}
	return at
}

func mentions(at source.Span, slot *value.Slot) bool {
	return regexp.MustCompile(`[."]` + regexp.QuoteMeta(slot.Key) + `\b`).MatchString(at.Text())
}

// weigh reports whether guards test an atom, or the version if it is nil, and how many other atoms they test.
func (a *Asker) weigh(guards []bdd.Guard, atom *value.Atom) (tests bool, others int) {
	const enough = 3
	s, seen := a.finder.Space, map[bdd.Guard]bool{}
	for _, g := range guards {
		s.Support(g, seen, func(v bdd.Var) {
			if found := s.AtomOf(v); found == atom && !s.Helm.Owns(v) {
				tests = true
			} else if found != nil {
				others++
			}
		})
	}
	return tests, min(others, enough)
}
