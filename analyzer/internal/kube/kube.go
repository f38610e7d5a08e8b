package kube

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
)

// Faults are sought from OldestMinor, unless a flag asks for less, to NewestMinor, the last that apis.tsv covers.
const (
	OldestMinor = 16
	NewestMinor = 37
)

// The suffixes that stand for all those of their vendors.
const (
	EKS = "-eks-1de2ab1"
	GKE = "-gke.1000000"
)

// A Version is one version that a cluster may report.
type Version struct {
	Major, Minor, Patch int
	Suffix              string // with its leading - or +
	// Hypothetical versions complete proofs but are never witnesses: future ones, and the edges of pre-release ranges.
	Hypothetical bool
}

func (k Version) String() string { return k.Plain() + k.Suffix }

// Plain returns the version without its suffix.
func (k Version) Plain() string {
	return "v" + strconv.Itoa(k.Major) + "." + strconv.Itoa(k.Minor) + "." + strconv.Itoa(k.Patch)
}

// SameNumber reports whether two versions differ at most in their suffixes.
func (k Version) SameNumber(other Version) bool {
	return k.Major == other.Major && k.Minor == other.Minor && k.Patch == other.Patch
}

// Vendor returns "EKS", "GKE" or "".
func (k Version) Vendor() string {
	switch {
	case strings.HasPrefix(k.Suffix, "-eks"):
		return "EKS"
	case strings.HasPrefix(k.Suffix, "-gke"):
		return "GKE"
	}
	return ""
}

// MinorText returns .Capabilities.KubeVersion.Minor.
func (k Version) MinorText() string {
	if k.Vendor() != "" {
		return strconv.Itoa(k.Minor) + "+"
	}
	return strconv.Itoa(k.Minor)
}

// Release returns the minor by which the API table is read.
func (k Version) Release() int {
	if k.Major > 1 {
		return Never - 1
	}
	return k.Minor
}

// Semver returns the version in the form that constraints test.
func (k Version) Semver() *semver.Version {
	pre, build, _ := strings.Cut(k.Suffix, "+")
	return semver.New(uint64(k.Major), uint64(k.Minor), uint64(k.Patch), strings.TrimPrefix(pre, "-"), build)
}

// VersionOf returns the cluster that reports a version.
func VersionOf(v *semver.Version) Version {
	k := Version{Major: int(v.Major()), Minor: int(v.Minor()), Patch: int(v.Patch())}
	if v.Prerelease() != "" {
		k.Suffix = "-" + v.Prerelease()
	}
	if v.Metadata() != "" {
		k.Suffix += "+" + v.Metadata()
	}
	return k
}

// maxEdges bounds the versions that a chart's constraints add. Proofs do not rely on a constraint that is left out.
const maxEdges = 600

// Versions returns, oldest first, versions that between them give every combination of answers to the constraints.
func Versions(constraints []string, selected Range) []Version {
	all := map[Version]bool{{Major: 2}: true} // the value says whether it is hypothetical
	add := func(k Version, hypothetical bool) {
		known, seen := all[k]
		all[k] = (known || !seen) && (hypothetical || k.Release() > NewestMinor)
	}
	for minor := range NewestMinor + 2 {
		add(Version{Major: 1, Minor: minor}, false)
		// Vendors' versions get patch 1: at patch 0 they would sort below their own minor, which is rare in the field.
		add(Version{Major: 1, Minor: minor, Patch: 1, Suffix: EKS}, false)
		add(Version{Major: 1, Minor: minor, Patch: 1, Suffix: GKE}, false)
	}
	for _, constraint := range append([]string{selected.text}, constraints...) {
		for _, edge := range Edges(constraint) {
			k := VersionOf(edge)
			if k.Major == 0 || len(all) > maxEdges {
				continue
			}
			add(k, k.Suffix != "")
			if k.Suffix == "" && k.Patch > 0 {
				add(Version{Major: k.Major, Minor: k.Minor, Patch: k.Patch, Suffix: EKS}, false)
			}
		}
	}
	if selected.exact != nil {
		all[*selected.exact] = selected.exact.Release() > NewestMinor
	}
	kubes := make([]Version, 0, len(all))
	for k, hypothetical := range all {
		k.Hypothetical = hypothetical
		kubes = append(kubes, k)
	}
	slices.SortFunc(kubes, func(a, b Version) int {
		return cmp.Or(a.Major-b.Major, a.Minor-b.Minor, a.Patch-b.Patch, strings.Compare(a.Suffix, b.Suffix))
	})
	return kubes
}

// A Range is the value of --kube-version. The zero value selects every version.
type Range struct {
	text       string
	constraint *semver.Constraints
	exact      *Version
	single     bool // one minor or one version, which says nothing about the others
}

// ParseRange reads one minor, one exact version or a range.
func ParseRange(text string) (Range, error) {
	r := Range{text: spaceHyphens(text)}
	if r.text == "" {
		return r, nil
	}
	if v, err := semver.NewVersion(r.text); err == nil {
		r.single = true
		if k := VersionOf(v); k.Suffix != "" || strings.Count(r.text, ".") > 1 {
			r.exact = &k
		}
	}
	var err error
	if r.constraint, err = semver.NewConstraint(r.text); err != nil {
		return r, fmt.Errorf("%q is not a Kubernetes version such as 1.30 or a range such as \">=1.25 <1.32\"", text)
	}
	if !slices.ContainsFunc(Versions(nil, r), r.Searched) {
		return r, fmt.Errorf("%q selects none of the known Kubernetes versions, 1.0 to 1.%d", text, NewestMinor)
	}
	return r, nil
}

var (
	twoVersions = regexp.MustCompile(`^(v?\d+\.\d+(?:\.[\dxX*]+)?)\s*-\s*(v?[1-9]\.\d+(?:\.[\dxX*]+)?)$`)
	twoMinors   = regexp.MustCompile(`^(v?\d+\.)(\d+)-([1-9]\d)$`)
)

// spaceHyphens turns 1.29-1.33 and 1.29-33 into the range 1.29 - 1.33. Semver would read them as pre-releases of 1.29.
func spaceHyphens(text string) string {
	parts := strings.Split(text, "||")
	for i, part := range parts {
		part = twoMinors.ReplaceAllString(strings.TrimSpace(part), "$1$2-$1$3")
		parts[i] = twoVersions.ReplaceAllString(part, "$1 - $2")
	}
	return strings.Join(parts, " || ")
}

func (r Range) contains(k Version) bool {
	if r.exact != nil {
		return k == *r.exact
	}
	k.Suffix = ""
	return r.constraint == nil || r.constraint.Check(k.Semver())
}

// Supports reports whether proofs must cover k.
func (r Range) Supports(k Version) bool { return r.single || r.contains(k) }

// Searched reports whether faults are sought on k.
func (r Range) Searched(k Version) bool {
	return !k.Hypothetical && r.contains(k) && (k.Minor >= OldestMinor || r.HasLowerBound() || !r.reaches(OldestMinor))
}

func (r Range) reaches(minor int) bool { return r.contains(Version{Major: 1, Minor: minor}) }

// HasLowerBound reports whether the range promises that its oldest version works.
func (r Range) HasLowerBound() bool { return !r.reaches(0) }
