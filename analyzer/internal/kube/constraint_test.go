package kube

import (
	"fmt"
	"slices"
	"sync"
	"testing"

	"github.com/Masterminds/semver/v3"
	"pgregory.net/rapid"
)

// anyConstraint names versions that lie close together, so that its bounds interact.
var anyConstraint = rapid.Custom(func(t *rapid.T) string {
	oneOf := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "part") }
	version := func() string {
		return oneOf("1.20", "1.21", "v1.22") + oneOf("", ".0", ".1", ".3", ".x") + oneOf("", "-0", "-gke.5", "-r")
	}
	bound := func() string { return oneOf(">=", "<", ">", "<=", "", "=", "!=", "~", "^", ">= ") + version() }
	switch oneOf("one", "and", "or", "hyphen") {
	case "and":
		return bound() + oneOf(" ", ", ") + bound()
	case "or":
		return bound() + " || " + bound()
	case "hyphen":
		return version() + " - " + version()
	}
	return bound()
}).Filter(HasEdges)

// versionGrid lists, oldest first, versions on and around all that anyConstraint names.
var versionGrid = sync.OnceValue(func() (grid []*semver.Version) {
	for _, minor := range []string{"1.19", "1.20", "1.21", "1.22", "1.23", "1.60", "2.0", "2.1"} {
		for patch := range 6 {
			for _, suffix := range []string{"", "-0", "-1", EKS, "-gke.4", "-gke.5", "-gke.6", "-r", "-rc.1"} {
				grid = append(grid, semver.MustParse(fmt.Sprintf("%s.%d%s", minor, patch, suffix)))
			}
		}
	}
	slices.SortFunc(grid, (*semver.Version).Compare)
	return grid
})

// answersTo returns a function that spells what each constraint says of a version.
func answersTo(t rapid.TB, constraints []string) func(*semver.Version) string {
	var parsed []*semver.Constraints
	for _, text := range constraints {
		c, err := semver.NewConstraint(text)
		if err != nil {
			t.Fatal(err)
		}
		parsed = append(parsed, c)
	}
	return func(v *semver.Version) (answers string) {
		for _, c := range parsed {
			answers += fmt.Sprint(c.Check(v))
		}
		return answers
	}
}

func TestAnswersChangeOnlyAtEdges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		constraint := anyConstraint.Draw(t, "constraint")
		answer, edges := answersTo(t, []string{constraint}), Edges(constraint)
		previous := map[bool]*semver.Version{} // releases and pre-releases are followed apart
		for _, v := range versionGrid() {
			isRelease := v.Prerelease() == ""
			before := previous[isRelease]
			previous[isRelease] = v
			if before != nil && answer(before) != answer(v) && !slices.ContainsFunc(edges, func(edge *semver.Version) bool {
				return (edge.Prerelease() == "") == isRelease && edge.GreaterThan(before) && !edge.GreaterThan(v)
			}) {
				t.Fatalf("%q changes between %s and %s, but its edges are %s", constraint, before, v, edges)
			}
		}
	})
}

func TestHasEdges(t *testing.T) {
	for constraint, want := range map[string]bool{
		"!=1.20-gke.5": false, ">=1.19 != v1.20.x-0": false, "!=1.20.1-gke.5": true, "!=1.20": true, ">=1.20-0": true,
	} {
		if HasEdges(constraint) != want {
			t.Errorf("%q: got %v", constraint, !want)
		}
	}
}

// The answers are those of semver 3.3, which Helm 3.18 has.
func TestAdmitsStrictly(t *testing.T) {
	for _, test := range []struct {
		constraint, version string
		want                bool
	}{
		{">=1.19-0 <1.31", "v1.30.1-eks-1", false},
		{">=1.19 <1.31-0", "v1.30.1-eks-1", false},
		{">= 1.19-0, < 1.31", "v1.30.1-eks-1", false},
		{">=1.19-0 <1.31-0", "v1.30.1-eks-1", true},
		{">= 1.19-0, < 1.31-0", "v1.30.1-eks-1", true},
		{"<1.19 || >=1.25-0", "v1.30.1-eks-1", true},
		{"<1.19-0 || >=1.25", "v1.30.1-eks-1", false},
		{"!=1.21.0", "1.22.0-eks", true},
		{">=1.19", "v1.30.1-eks-1", false},
		{"<1.19", "v1.30.1-eks-1", false},
		{"*", "v1.30.1-eks-1", false},
		{">=1.19", "v1.30.1+k3s1", true},
		{">1.21-0", "1.21.5", false},
		{">1.21.0-0", "1.21.0", true},
		{"<=1.21-0", "1.21.5", true},
		{"<=1.21.0-0", "1.21.0", false},
		{">=1.21.1-r", "1.21.1-eks", false},
		{"=>1.19", "1.20.0", true},
		{">=1.19.x-0", "1.20.0-eks", true},
		{"1.19 - 1.21", "1.21.5", true},
		{"1.19 - 1.21", "1.22.0", false},
		{"==1.19", "1.19.0", false},
	} {
		if got := AdmitsStrictly(test.constraint, semver.MustParse(test.version)); got != test.want {
			t.Errorf("%q on %s: got %v", test.constraint, test.version, got)
		}
	}
}

func TestStrictnessConcernsOnlyPrereleases(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		constraint := anyConstraint.Draw(t, "constraint")
		answer := answersTo(t, []string{constraint})
		for _, v := range versionGrid() {
			if v.Prerelease() == "" && fmt.Sprint(AdmitsStrictly(constraint, v)) != answer(v) {
				t.Fatalf("%q on %s: want %s", constraint, v, answer(v))
			}
		}
	})
}

func TestAdmittingPrereleases(t *testing.T) {
	for constraint, want := range map[string]string{
		">=1.19":            ">=1.19-0",
		">=1.19-0 <1.31.0":  ">=1.19-0 <1.31.0-0",
		"^1.20.x || ~v1.18": "^1.20.x-0 || ~v1.18-0",
		"1.19 - 1.21":       "1.19-0 - 1.21-0",
		">=1.21.1-gke.100":  ">=1.21.1-gke.100",
	} {
		if got := AdmittingPrereleases(constraint); got != want {
			t.Errorf("%q: got %q, want %q", constraint, got, want)
		}
	}
}
