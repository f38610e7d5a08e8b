package cluster

import (
	"cmp"
	"fmt"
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

// A Kube is one version that a cluster may report.
type Kube struct {
	Major, Minor, Patch int
	Suffix              string // with its leading - or +
	// Hypothetical versions complete proofs but are never witnesses: future ones, and the edges of pre-release ranges.
	Hypothetical bool
}

func (k Kube) String() string { return k.Plain() + k.Suffix }

// Plain returns the version without its suffix.
func (k Kube) Plain() string {
	return "v" + strconv.Itoa(k.Major) + "." + strconv.Itoa(k.Minor) + "." + strconv.Itoa(k.Patch)
}

// Vendor returns "EKS", "GKE" or "".
func (k Kube) Vendor() string {
	switch {
	case strings.HasPrefix(k.Suffix, "-eks"):
		return "EKS"
	case strings.HasPrefix(k.Suffix, "-gke"):
		return "GKE"
	}
	return ""
}

// MinorText returns .Capabilities.KubeVersion.Minor.
func (k Kube) MinorText() string {
	if k.Vendor() != "" {
		return strconv.Itoa(k.Minor) + "+"
	}
	return strconv.Itoa(k.Minor)
}

// Release returns the minor by which the API table is read.
func (k Kube) Release() int {
	if k.Major > 1 {
		return Never - 1
	}
	return k.Minor
}

// Semver returns the version in the form that constraints test.
func (k Kube) Semver() *semver.Version {
	pre, build, _ := strings.Cut(k.Suffix, "+")
	return semver.New(uint64(k.Major), uint64(k.Minor), uint64(k.Patch), strings.TrimPrefix(pre, "-"), build)
}

// KubeOf returns the cluster that reports a version.
func KubeOf(v *semver.Version) Kube {
	k := Kube{Major: int(v.Major()), Minor: int(v.Minor()), Patch: int(v.Patch())}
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

// Kubes returns, oldest first, versions that between them give every combination of answers to the constraints.
func Kubes(constraints []string, selected KubeRange) []Kube {
	all := map[Kube]bool{{Major: 2}: true} // the value says whether it is hypothetical
	add := func(k Kube, hypothetical bool) {
		known, seen := all[k]
		all[k] = (known || !seen) && (hypothetical || k.Release() > NewestMinor)
	}
	for minor := range NewestMinor + 2 {
		add(Kube{Major: 1, Minor: minor}, false)
		// Vendors' versions get patch 1: at patch 0 they would sort below their own minor, which is rare in the field.
		add(Kube{Major: 1, Minor: minor, Patch: 1, Suffix: EKS}, false)
		add(Kube{Major: 1, Minor: minor, Patch: 1, Suffix: GKE}, false)
	}
	for _, constraint := range append([]string{selected.text}, constraints...) {
		for _, edge := range Edges(constraint) {
			k := KubeOf(edge)
			if k.Major == 0 || len(all) > maxEdges {
				continue
			}
			add(k, k.Suffix != "")
			if k.Suffix == "" && k.Patch > 0 {
				add(Kube{Major: k.Major, Minor: k.Minor, Patch: k.Patch, Suffix: EKS}, false)
			}
		}
	}
	if selected.exact != nil {
		all[*selected.exact] = selected.exact.Release() > NewestMinor
	}
	kubes := make([]Kube, 0, len(all))
	for k, hypothetical := range all {
		k.Hypothetical = hypothetical
		kubes = append(kubes, k)
	}
	slices.SortFunc(kubes, func(a, b Kube) int {
		return cmp.Or(a.Major-b.Major, a.Minor-b.Minor, a.Patch-b.Patch, strings.Compare(a.Suffix, b.Suffix))
	})
	return kubes
}

// A KubeRange is the value of --kube-version. The zero value selects every version.
type KubeRange struct {
	text       string
	constraint *semver.Constraints
	exact      *Kube
	single     bool // one minor or one version, which says nothing about the others
}

// ParseKubeRange reads one minor, one exact version or a range.
func ParseKubeRange(text string) (KubeRange, error) {
	r := KubeRange{text: strings.TrimSpace(text)}
	if r.text == "" {
		return r, nil
	}
	if v, err := semver.NewVersion(r.text); err == nil {
		r.single = true
		if k := KubeOf(v); k.Suffix != "" || strings.Count(r.text, ".") > 1 {
			r.exact = &k
		}
	}
	var err error
	if r.constraint, err = semver.NewConstraint(r.text); err != nil {
		return r, fmt.Errorf("%q is not a Kubernetes version such as 1.30 or a range such as \">=1.25 <1.32\"", text)
	}
	if !slices.ContainsFunc(Kubes(nil, r), r.Searched) {
		return r, fmt.Errorf("%q selects none of the known Kubernetes versions, 1.0 to 1.%d", text, NewestMinor)
	}
	return r, nil
}

func (r KubeRange) contains(k Kube) bool {
	if r.exact != nil {
		return k == *r.exact
	}
	k.Suffix = ""
	return r.constraint == nil || r.constraint.Check(k.Semver())
}

// Supports reports whether proofs must cover k.
func (r KubeRange) Supports(k Kube) bool { return r.single || r.contains(k) }

// Searched reports whether faults are sought on k.
func (r KubeRange) Searched(k Kube) bool {
	return !k.Hypothetical && r.contains(k) && (k.Minor >= OldestMinor || r.HasLowerBound() || !r.reaches(OldestMinor))
}

func (r KubeRange) reaches(minor int) bool { return r.contains(Kube{Major: 1, Minor: minor}) }

// HasLowerBound reports whether the range promises that its oldest version works.
func (r KubeRange) HasLowerBound() bool { return !r.reaches(0) }
