package kube

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/Masterminds/semver/v3"
)

const versionPattern = `(\d+)(?:\.([\dxX*]+))?(?:\.([\dxX*]+))?(?:-([0-9A-Za-z][0-9A-Za-z.-]*))?`

var (
	namedVersion   = regexp.MustCompile(versionPattern)
	excludesSuffix = regexp.MustCompile(`!=\s*v?\d+(?:\.[\dxX*]+)?(?:\.[xX*])?-`)
	comparator     = regexp.MustCompile(`\S+\s+-\s+\S+|[<>=!~^]*\s*[^\s,<>=!~^]+`)
)

// HasEdges reports whether Edges is complete for a constraint. It is not for "!=1.20-rc", which excludes that suffix on every patch.
func HasEdges(constraint string) bool { return !excludesSuffix.MatchString(constraint) }

// Edges returns every version at which the answer of a constraint may change, going upward.
// Releases and pre-releases each have their own, since a constraint may admit only the former.
func Edges(constraint string) (edges []*semver.Version) {
	add := func(major, minor, patch uint64) {
		edges = append(edges, semver.New(major, minor, patch, "", ""), semver.New(major, minor, patch, "0", ""))
	}
	for _, m := range namedVersion.FindAllStringSubmatch(constraint, -1) {
		var part [3]uint64
		for i := range part {
			part[i], _ = strconv.ParseUint(m[i+1], 10, 30) // a wildcard counts as 0
		}
		add(part[0], part[1], part[2])
		add(part[0], part[1], part[2]+1)
		add(part[0], part[1]+1, 0)
		add(part[0]+1, 0, 0)
		if pre := m[4]; pre != "" {
			edges = append(edges, semver.New(part[0], part[1], part[2], pre, ""), semver.New(part[0], part[1], part[2], pre+".0", ""))
		}
	}
	return edges
}

// AdmitsStrictly answers as Helm before 3.19 does: a pre-release must pass each bound taken alone.
func AdmitsStrictly(constraint string, v *semver.Version) bool {
	return slices.ContainsFunc(strings.Split(constraint, "||"), func(group string) bool {
		for _, bound := range comparator.FindAllString(group, -1) {
			c, err := semver.NewConstraint(bound)
			if err != nil {
				return false
			}
			c.IncludePrerelease = strings.HasPrefix(strings.TrimSpace(bound), "!=")
			if !c.Check(v) {
				return false
			}
		}
		return true
	})
}

// AdmittingPrereleases returns the constraint with -0 behind each version that has no pre-release part.
func AdmittingPrereleases(constraint string) string {
	return namedVersion.ReplaceAllStringFunc(constraint, func(version string) string {
		if strings.Contains(version, "-") {
			return version
		}
		return version + "-0"
	})
}

// NamesVendor reports whether a constraint mentions a vendor's suffix on purpose.
func NamesVendor(constraint string) bool {
	return strings.Contains(constraint, "-gke") || strings.Contains(constraint, "-eks")
}
