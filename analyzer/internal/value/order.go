package value

import (
	"math"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

// A family is a set of tests on one term that depend on each other, like "below 3" and "below 5".
// Its samples give every combination of answers that any value can.
type family struct {
	tests   []func(any) bool
	guards  []bdd.Guard
	samples []sample
}

// A sample has a bit for each test of its family that it passes.
type sample struct {
	value   any
	answers uint32
}

// join returns the guard for a new test. It is a free variable only where the earlier answers leave it open.
func (s *Space) join(f *family, atom *Atom, more []any) bdd.Guard {
	samples := slices.Clone(f.samples)
	for _, v := range more {
		if slices.ContainsFunc(samples, func(known sample) bool { return sameSample(known.value, v) }) {
			continue
		}
		added := sample{value: v}
		for i, test := range f.tests {
			added.answers |= uint32(bdd.Of(test(v))) << i
		}
		samples = append(samples, added)
	}
	s.Spend(len(samples))
	var possible [2]bdd.Guard // where the test can be false, and true
	seen := map[uint32]bool{}
	for i, sample := range samples {
		answer := bdd.Of(atom.Holds(sample.value))
		signature := uint32(answer) | sample.answers<<1
		samples[i].answers |= uint32(answer) << len(f.tests)
		if seen[signature] {
			continue
		}
		seen[signature] = true
		cell := bdd.True
		for i := len(f.guards) - 1; i >= 0; i-- {
			cell = s.And(cell, s.If(f.guards[i], bdd.Guard(signature>>(i+1)&1), bdd.Guard(signature>>(i+1)&1).Not()))
		}
		possible[answer] = s.Or(possible[answer], cell)
	}
	g := s.And(possible[bdd.True], s.Or(possible[bdd.False].Not(), s.newAtom(atom)))
	if len(f.tests) < budget.RelatedTests {
		f.tests, f.guards, f.samples = append(f.tests, atom.Holds), append(f.guards, g), samples
	}
	return g
}

func sameSample(a, b any) bool {
	if version, ok := a.(*semver.Version); ok {
		return version.Equal(b.(*semver.Version))
	}
	return a == b
}

type askBelow struct {
	bound   float64
	orEqual bool
}

// OpLen is the built-in len. Its Run is set where the built-in functions are.
var OpLen = &Op{Name: "len", Kinds: Int}

// Below returns the guard under which a term that is a number is less than bound, or at most bound.
func (s *Space) Below(t *Term, bound float64, orEqual bool) bdd.Guard {
	holds := func(v any) bool {
		size, ok := AsNumber(v)
		return ok && (size < bound || orEqual && size == bound)
	}
	return s.once(t, askBelow{bound, orEqual}, func(q *questions) bdd.Guard {
		empty := bdd.False
		if t.Op == OpLen {
			if !holds(0) {
				return bdd.False
			}
			if empty = s.Truthy(t.Args[0]).Not(); !holds(1) {
				return empty
			}
		}
		whole := []any{math.Floor(bound), math.Floor(bound) + 1, math.Ceil(bound) - 1}
		samples := whole
		if t.Kinds() != Int {
			samples = []any{bound, math.Nextafter(bound, math.Inf(1)), math.Nextafter(bound, math.Inf(-1))}
		}
		atom := &Atom{Subject: t, Holds: holds, Hints: whole, Asks: IsBelow, About: bound}
		if orEqual {
			atom.Asks = IsAtMost
		}
		return s.Or(empty, s.join(&q.order, atom, samples))
	})
}

func (s *Space) sizeIs(t *Term, size float64) bdd.Guard {
	return s.And(s.Below(t, size, true), s.Below(t, size, false).Not())
}

type askVersion string

// Satisfies returns the guard under which a term that is a version meets a constraint.
func (s *Space) Satisfies(t *Term, text string, constraint *semver.Constraints) bdd.Guard {
	return s.once(t, askVersion(text), func(q *questions) bdd.Guard {
		if s.versionTests[text] == nil {
			s.versionTests[text] = newVersionTest(text, constraint)
		}
		test := s.versionTests[text]
		atom := &Atom{Subject: t, Asks: MeetsConstraint, About: text, Holds: test.holds, Hints: test.hints}
		if !kube.HasEdges(text) {
			return s.newAtom(atom)
		}
		return s.join(&q.version, atom, test.samples)
	})
}

// A versionTest is a constraint with its answers so far. Charts put the same one to many terms, and semver words an error for each "no".
type versionTest struct {
	constraint     *semver.Constraints
	samples, hints []any
	answers        map[any]bool
}

func newVersionTest(text string, constraint *semver.Constraints) *versionTest {
	test := &versionTest{constraint: constraint, answers: map[any]bool{}}
	for _, edge := range append(kube.Edges(text), kube.Edges("0")...) {
		test.samples = append(test.samples, edge)
		if edge.Prerelease() == "" {
			test.hints = append(test.hints, edge.String())
		}
	}
	test.hints = slices.Clip(test.hints)
	return test
}

// holds takes a sample or a plain value.
func (t *versionTest) holds(v any) bool {
	version, isSample := v.(*semver.Version)
	text, isText := v.(string)
	if !isSample && !isText {
		return false
	}
	answer, known := t.answers[v]
	if !known {
		if isText {
			version, _ = semver.NewVersion(text)
		}
		answer = version != nil && t.constraint.Check(version)
		t.answers[v] = answer
	}
	return answer
}
