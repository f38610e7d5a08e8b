package rules

import (
	"fmt"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

var _ = register(&Rule{
	Name:     "api-unavailable",
	Summary:  "A document is emitted on a Kubernetes version that does not serve its apiVersion.",
	Severity: "error; warning if the resource is opt-in and those versions have the kind under no apiVersion",
	Text: `An API that has been removed is always reported. One that does not exist yet is reported only if a lower bound in
` + "`kubeVersion` or `--kube-version`" + ` promises that version, or if another branch of the chart's own switch would have been served there.

A common cause is asking ` + "`.Capabilities.APIVersions.Has`" + ` for a group version, which may be older than the kind.
Ask for the kind: ` + "`batch/v1/CronJob`" + `.`,
	Example: Example{
		Values:   "backup: false\n",
		Template: "{{- if .Values.backup }}\napiVersion: batch/v1beta1\nkind: CronJob\n{{- end }}\n",
		Mended:   "{{- if .Values.backup }}\napiVersion: batch/v1\nkind: CronJob\n{{- end }}\n",
	},
	check: func(p *Pass) []Finding { return p.apiFindings(unavailableAPI) },
})

func (p *Pass) judgeUnavailable(use *apiUse, api kube.API) *apiProblem {
	removed := p.WhereKube(func(k kube.Version) bool { return k.Release() > api.Last })
	early := p.WhereKube(func(k kube.Version) bool { return k.Release() < api.First })
	if p.Overlap(early, p.Finder.Searched) {
		early = p.And(early, p.Or(p.Promised, p.whereRivalIsServed(use)))
	}
	bad := p.Or(removed, early)
	problem := p.confirmUse(use, bad, unavailableAPI)
	if problem == nil {
		return nil
	}
	minor := problem.Witness.Replay.Kube.Minor
	instead := kube.ServedFor(use.Kind, minor)
	if !isBuiltIn(api) {
		instead = api.Replacement
	}
	problem.Message = fmt.Sprintf("%s is emitted as %s on %s, ", use.Kind, use.APIVersion, problem.Versions)
	switch {
	case minor < api.First:
		problem.Message += fmt.Sprintf("but is served only from 1.%d", api.First)
		problem.Help = fmt.Sprintf("choose it with .Capabilities.APIVersions.Has %q, or set kubeVersion to \">=1.%d.0-0\"",
			use.APIVersion+"/"+use.Kind, api.First)
	case instead != "":
		problem.Message += fmt.Sprintf("but was removed in 1.%d", api.Last+1)
		problem.Help = "use " + instead
	default:
		problem.Message += fmt.Sprintf("but was removed in 1.%d", api.Last+1)
		problem.Help = "emit it only on versions that serve it"
		if isBuiltIn(api) {
			problem.Help += ", as " + lifetimes(use.Kind)
		}
	}
	if minor > api.Last {
		p.proposeSuccessor(&problem.Finding, use, api)
	}
	if instead == "" && p.isOptInWithoutSuccessor(use, p.And(p.And(p.anywhere(use.emissions), bad), p.Finder.Searched)) {
		problem.Severity = Warning
	}
	return problem
}

// whereRivalIsServed returns the versions that serve an apiVersion which the same values get on another version.
func (p *Pass) whereRivalIsServed(use *apiUse) bdd.Guard {
	g, values := bdd.False, p.Kube.Exists(p.anywhere(use.emissions))
	for _, rival := range use.rivals {
		if api, ok := p.Finder.Given.CustomAPIs.Lookup(rival.APIVersion, rival.Kind); ok && p.Overlap(values, p.Kube.Exists(rival.Guard)) {
			served := p.WhereKube(func(k kube.Version) bool { return api.Served(k.Release()) })
			g = p.Or(g, p.And(served, p.Kube.Exists(rival.Guard)))
		}
	}
	return g
}

func (p *Pass) isOptInWithoutSuccessor(use *apiUse, bad bdd.Guard) bool {
	for i, k := range p.Kubes {
		if p.Kube.Fix(bad, i) == bdd.False {
			continue
		}
		byDefault, _ := p.NewAssignment(i, p.Defaults.Helm).Holds(bad)
		if byDefault || slices.ContainsFunc(kube.OfKind(use.Kind), func(a kube.API) bool { return a.Served(k.Release()) }) {
			return false
		}
	}
	return true
}
