package kube

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// A Helm is one release of Helm, with the minor of the Go that built it. The Go decides the template language.
type Helm struct {
	Major, Minor, Patch int
	Go                  int
}

func (h Helm) String() string { return fmt.Sprintf("%d.%d.%d", h.Major, h.Minor, h.Patch) }

// AtLeast reports whether h is the given minor or a later one.
func (h Helm) AtLeast(major, minor int) bool {
	return h.Major > major || h.Major == major && h.Minor >= minor
}

// The first Go minors with each behaviour.
const (
	GoNilEqualsNil      = 14
	GoMultilineActions  = 16
	GoNilAgainstScalar  = 17
	GoShortCircuit      = 18
	GoBreak             = 18
	GoNilAgainstAnyKind = 19
	GoElseWith          = 23
	GoRangeOverInt      = 24
)

// IsHelm3 reports whether templates get the Go types of Helm 3.
func (h Helm) IsHelm3() bool { return h.Major == 3 }

// KeepsNullDefaults reports whether a null in values.yaml stays as a key.
func (h Helm) KeepsNullDefaults() bool { return !h.AtLeast(4, 2) }

// NullRemovesSubchartDefault reports whether a null in a parent's values.yaml does.
func (h Helm) NullRemovesSubchartDefault() bool { return h.AtLeast(3, 14) && !h.AtLeast(4, 2) }

// StrictAboutPrereleases reports whether its constraints answer as AdmitsStrictly does.
func (h Helm) StrictAboutPrereleases() bool { return !h.AtLeast(3, 19) }

// releases lists, oldest first, the official builds at which behaviour may change.
var releases = []Helm{
	{3, 0, 0, 13}, {3, 1, 0, 13}, {3, 2, 0, 13}, {3, 3, 0, 14}, {3, 4, 0, 14}, {3, 5, 0, 15}, {3, 6, 0, 16}, LastStrictAboutNil,
	{3, 8, 0, 17}, {3, 9, 0, 17}, {3, 10, 0, 18}, {3, 11, 0, 18}, {3, 11, 3, 20}, {3, 12, 0, 20}, {3, 13, 0, 20},
	{3, 14, 0, 21}, {3, 15, 0, 22}, {3, 16, 0, 22}, {3, 17, 0, 23}, {3, 18, 0, 24}, {3, 19, 0, 24}, {3, 20, 0, 25},
	{3, 21, 0, 25}, {3, 21, 1, 26}, newestHelm3, {4, 0, 0, 25}, {4, 1, 0, 25}, {4, 2, 0, 26}, NewestHelm,
}

// Releases with a part to play.
var (
	NewestHelm         = Helm{4, 3, 2, 27}
	LastStrictAboutNil = Helm{3, 7, 0, 16}
	newestHelm3        = Helm{3, 21, 4, 26}
)

// terraformProviders maps a minor of terraform-provider-helm to the oldest Helm that it embeds.
var terraformProviders = map[string]Helm{
	"2.0": {3, 3, 4, 14}, "2.1": {3, 5, 3, 16}, "2.2": {3, 5, 3, 16}, "2.3": {3, 6, 2, 16}, "2.4": {3, 7, 1, 16},
	"2.5": {3, 8, 1, 18}, "2.6": {3, 9, 0, 18}, "2.7": {3, 9, 4, 18}, "2.8": {3, 9, 4, 18}, "2.9": {3, 11, 1, 18},
	"2.10": {3, 12, 0, 20}, "2.11": {3, 12, 0, 20}, "2.12": {3, 13, 1, 20}, "2.13": {3, 13, 2, 21}, "2.14": {3, 13, 2, 21},
	"2.15": {3, 15, 3, 22}, "2.16": {3, 15, 3, 22}, "2.17": {3, 15, 3, 22}, "3.0": {3, 17, 2, 24}, "3.1": {3, 18, 4, 24},
}

// OldestTerraform returns the oldest minor of the provider from which on all work, or "".
func OldestTerraform(works func(Helm) bool) (oldest string) {
	newestFirst := func(a, b string) int { return semver.MustParse(b).Compare(semver.MustParse(a)) }
	for _, provider := range slices.SortedFunc(maps.Keys(terraformProviders), newestFirst) {
		if !works(terraformProviders[provider]) {
			break
		}
		oldest = provider
	}
	return oldest
}

// FirstWithGo returns the oldest official release built with at least that Go minor.
func FirstWithGo(minor int) Helm {
	return releases[slices.IndexFunc(releases, func(h Helm) bool { return h.Go >= minor })]
}

// ParseHelms reads --helm-version and returns the releases that it selects, oldest first.
func ParseHelms(text string) ([]Helm, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return []Helm{newestHelm3, NewestHelm}, nil
	}
	if provider, ok := strings.CutPrefix(text, "terraform-"); ok {
		if v, err := semver.NewVersion(provider); err == nil {
			if h, ok := terraformProviders[fmt.Sprintf("%d.%d", v.Major(), v.Minor())]; ok {
				return []Helm{h}, nil
			}
		}
		return nil, fmt.Errorf("%q is not a known Terraform provider: use terraform-2.0 to terraform-2.17, terraform-3.0 or terraform-3.1", text)
	}
	text = spaceHyphens(text)
	constraint, err := semver.NewConstraint(text)
	if err != nil {
		return nil, fmt.Errorf("%q is not a Helm version such as 3.14, a range such as \">=3.7\", or terraform-2.4", text)
	}
	candidates := slices.Clone(releases)
	for _, edge := range Edges(text) { // a bound may name a patch between two listed releases
		named := Helm{Major: int(edge.Major()), Minor: int(edge.Minor()), Patch: int(edge.Patch())}
		for _, h := range releases {
			if h.Major == named.Major && h.Minor == named.Minor && (h.Patch <= named.Patch || named.Go == 0) {
				named.Go = h.Go
			}
		}
		above := Helm{Major: named.Major, Minor: named.Minor, Patch: named.Patch - 1}
		if named.Go != 0 && (strings.Contains(text, named.String()) || strings.Contains(text, ">"+above.String())) {
			candidates = append(candidates, named)
		}
	}
	candidates = slices.DeleteFunc(candidates, func(h Helm) bool { return !constraint.Check(semver.MustParse(h.String())) })
	if len(candidates) == 0 {
		return nil, fmt.Errorf("%q selects none of the known Helm versions, 3.0 to %d.%d", text, NewestHelm.Major, NewestHelm.Minor)
	}
	slices.SortFunc(candidates, func(a, b Helm) int { return semver.MustParse(a.String()).Compare(semver.MustParse(b.String())) })
	return slices.Compact(candidates), nil
}
