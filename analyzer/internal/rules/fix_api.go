package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/internal/source"
)

// sameFields lists the kinds of each apiVersion whose successor takes the same document to mean the same.
var sameFields = map[string][]string{
	"apiregistration.k8s.io/v1beta1":    {"APIService"},
	"autoscaling/v2beta2":               {"HorizontalPodAutoscaler"},
	"batch/v1beta1":                     {"CronJob"},
	"coordination.k8s.io/v1beta1":       {"Lease"},
	"extensions/v1beta1":                {"NetworkPolicy", "PodSecurityPolicy"},
	"networking.k8s.io/v1beta1":         {"IngressClass"},
	"node.k8s.io/v1beta1":               {"RuntimeClass"},
	"policy/v1beta1":                    {"PodDisruptionBudget"}, // but see selectsByLabel
	"rbac.authorization.k8s.io/v1beta1": {"ClusterRole", "ClusterRoleBinding", "Role", "RoleBinding"},
	"scheduling.k8s.io/v1beta1":         {"PriorityClass"},
	"storage.k8s.io/v1beta1":            {"CSIDriver", "StorageClass"},
}

var literalAPIVersion = regexp.MustCompile(`^apiVersion:\s+["']?([\w./]+)["']?\s*(?:#.*)?$`)

// proposeSuccessor swaps an apiVersion that its line spells out. One that a helper prints may serve other kinds too.
func (p *Pass) proposeSuccessor(f *Finding, use *apiUse, api kube.API) {
	successor, ok := kube.Lookup(api.Replacement, api.Kind)
	if !ok || !slices.Contains(sameFields[use.APIVersion], use.Kind) || use.Kind == "PodDisruptionBudget" && !selectsByLabel(use.at) {
		return
	}
	line := use.at
	line.End = max(line.Start, line.File.Line(line.Line()).End)
	m := literalAPIVersion.FindStringSubmatchIndex(line.Text())
	if m == nil || line.Text()[m[2]:m[3]] != use.APIVersion || slices.ContainsFunc(use.emissions, func(e emission) bool {
		return e.From.Node == nil || e.From.Node.Type() != parse.NodeText
	}) {
		return
	}
	title, text := "Use "+successor.APIVersion, successor.APIVersion
	older := p.WhereKube(func(k kube.Version) bool { return k.Release() < successor.First })
	if p.Overlap(p.anywhere(use.emissions), p.And(older, p.Finder.InUse())) {
		// Unlike APIVersions.Has, the version is right in 'helm template' too.
		title += fmt.Sprintf(" from Kubernetes 1.%d on", successor.First)
		text = fmt.Sprintf(`{{ if semverCompare ">=1.%d-0" $.Capabilities.KubeVersion.Version }}%s{{ else }}%s{{ end }}`,
			successor.First, successor.APIVersion, use.APIVersion)
	}
	f.propose(title, replaceRange(line.File, line.Start+m[2], line.Start+m[3], text))
}

var labelSelector = regexp.MustCompile(`\bselector:\s+match(?:Labels|Expressions):\s+(?:[^\s{\[]|\{\{-?\s*(?:include|template)\s)`)

// selectsByLabel reports whether the document that starts at a line has a selector that does not hang on the values.
// An empty one selects no pods in policy/v1beta1, and all in policy/v1.
func selectsByLabel(at source.Span) bool {
	document, _, _ := strings.Cut(at.File.Text[at.Start:], "\n---")
	return labelSelector.MatchString(document)
}
