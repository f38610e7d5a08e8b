package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/internal/source"
)

var _ = register(&Rule{
	Name:     "api-unknown",
	Summary:  "An apiVersion is missing, empty, run together or misspelt, or never held this built-in kind.",
	Severity: "error",
	Text: `No cluster accepts the document, yet ` + "`helm template` and `helm lint`" + ` do. Custom groups and OpenShift's legacy ` + "`v1`" + ` kinds are fine.
A list is judged by its items. An apiVersion that comes from values is judged only at its default.`,
	Example: Example{
		Template: "apiVersion: apps/v1\nkind: Ingress\n",
		Mended:   "apiVersion: networking.k8s.io/v1\nkind: Ingress\n",
	},
	check: func(p *Pass) []Finding { return p.apiFindings(unknownAPI) },
})

var (
	customAPIVersion = regexp.MustCompile(`^[a-z0-9-]+(\.[a-z0-9-]+)+/[a-z][a-z0-9-]*$`)
	anyAPIVersion    = regexp.MustCompile(`^([a-z0-9.-]+/)?v\d+((alpha|beta)\d+)?$`)
	// openShiftKinds share a name with a built-in kind, and were once served under v1.
	openShiftKinds = []string{"Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"}
)

func (p *Pass) judgeUnknown(use *apiUse) *apiProblem {
	complaint := complainAbout(use)
	if complaint == "" {
		return nil
	}
	problem := p.confirmUse(use, bdd.True, unknownAPI)
	if problem == nil {
		return nil
	}
	problem.Message = use.Kind + " " + complaint
	if len(use.rivals) > 0 {
		problem.Message += ", on " + problem.Versions
	}
	problem.Help = "give an apiVersion that holds " + use.Kind
	if successor := kube.ServedFor(use.Kind, problem.Witness.Replay.Kube.Minor); successor != "" {
		problem.Help = "use " + successor
	} else if kube.OfKind(use.Kind) != nil {
		problem.Help = "emit it only on versions that serve it, as " + lifetimes(use.Kind)
	}
	if use.emissions[0].NoKey {
		describeCommentedOut(&problem.Finding)
	}
	return problem
}

var trimmedAPIVersion = regexp.MustCompile(`(?m)^\s*#.*(?:\s*\{\{-.*)*?\s*(\{\{.*-\}\})\s*apiVersion:.*\s*\z`)

// describeCommentedOut matches a comment, an action that ends in a trim marker, and the apiVersion before the kind.
func describeCommentedOut(f *Finding) {
	const lookBack = 1000
	start := max(0, f.At.Start-lookBack)
	if m := trimmedAPIVersion.FindStringSubmatchIndex(f.At.File.Text[start:f.At.Start]); m != nil {
		f.Help = "remove the - from the -}} above: it pulls the apiVersion into the comment before it"
		f.Relate(source.Span{File: f.At.File, Start: start + m[2], End: start + m[3]}, "this trims the line break")
	}
}

// complainAbout says what is wrong with a type that is not built in, or returns "".
func complainAbout(use *apiUse) string {
	group, holders := kube.GroupOf(use.APIVersion), kube.OfKind(use.Kind)
	switch {
	case use.emissions[0].NoKey:
		return "is emitted without an apiVersion"
	case use.APIVersion == "":
		return "is emitted with an empty apiVersion"
	case use.APIVersion == "v1" && slices.Contains(openShiftKinds, use.Kind):
		return ""
	case kube.BuiltInGroup(group) && anyAPIVersion.MatchString(use.APIVersion):
		if holders == nil || kube.IsOfSubresource(use.Kind) { // newer than the table, or custom in a shared group
			return ""
		}
		return fmt.Sprintf("is emitted as %s, which never held that kind", use.APIVersion)
	case kube.BuiltInGroup(group) && holders != nil, !customAPIVersion.MatchString(use.APIVersion):
		return fmt.Sprintf("is emitted as %q, which is no apiVersion", use.APIVersion)
	}
	for _, api := range holders {
		if intended := kube.GroupOf(api.APIVersion); strings.Contains(intended, ".") && isSlipFor(group, intended) {
			return fmt.Sprintf("is emitted as %s, whose group is misspelt", use.APIVersion)
		}
	}
	return ""
}

// isSlipFor leaves out x-k8s.io, under which real projects reuse the names of built-in groups.
func isSlipFor(group, intended string) bool {
	return !strings.HasSuffix(group, ".x-k8s.io") && nearest(group, []string{intended}) != ""
}

// lifetimes lists the apiVersions that stock clusters have served a kind under.
func lifetimes(kind string) string {
	var all []string
	for _, api := range kube.OfKind(kind) {
		if api.Last != kube.Never {
			all = append(all, fmt.Sprintf("%s (1.%d to 1.%d)", api.APIVersion, api.First, api.Last))
		} else {
			all = append(all, fmt.Sprintf("%s (from 1.%d)", api.APIVersion, api.First))
		}
	}
	return strings.Join(all, " or ")
}
