package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/Masterminds/semver/v3"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/internal/source"
)

// proposeInCall adds -0 to a constraint that a call of semverCompare gives as a literal.
func (f *Finding) proposeInCall(call source.Site, constraint string) {
	if command, ok := call.Node.(*parse.CommandNode); ok && len(command.Args) > 1 && call.Span() == f.At {
		if literal, ok := command.Args[1].(*parse.StringNode); ok {
			f.proposePrereleases(source.Site{File: call.File, Node: literal}.Span(), constraint)
		}
	}
}

// proposePrereleases adds -0 to a constraint that a span holds with no escapes.
func (f *Finding) proposePrereleases(within source.Span, constraint string) {
	mended := kube.AdmittingPrereleases(constraint)
	if mended == constraint || !agreeOnReleases(constraint, mended) {
		return
	}
	// YAML reads 1.20 as "1.2", which is only a part of what is written.
	whole := regexp.MustCompile("(?:^|[\\s\"'`])(" + regexp.QuoteMeta(strings.ToValidUTF8(constraint, "")) + ")(?:$|[\\s\"'`])")
	if m := whole.FindStringSubmatchIndex(within.Text()); m != nil {
		f.propose(fmt.Sprintf("Write %q", mended), replaceRange(within.File, within.Start+m[2], within.Start+m[3], mended))
	}
}

// agreeOnReleases reports whether two constraints answer alike for every plain version. "<=1.21.0" and "<=1.21.0-0" do not.
func agreeOnReleases(a, b string) bool {
	first, errA := semver.NewConstraint(a)
	second, errB := semver.NewConstraint(b)
	return errA == nil && errB == nil && !slices.ContainsFunc(kube.Edges(a), func(v *semver.Version) bool {
		return v.Prerelease() == "" && first.Check(v) != second.Check(v)
	})
}
