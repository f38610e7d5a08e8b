package rules

import (
	"fmt"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

var _ = register(&Rule{
	Name:     "api-deprecated",
	Summary:  "A document is emitted where its apiVersion is deprecated and the successor is served.",
	Severity: "note",
	Text:     "It works, but the API server warns about it. It is not reported beside `api-unavailable` for the same line.",
	Example: Example{
		Chart:    "kubeVersion: \">=1.21.0-0 <1.25.0-0\"\n",
		Template: "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\n",
		Mended:   "apiVersion: policy/v1\nkind: PodDisruptionBudget\n",
	},
	check: func(p *Pass) []Finding { return p.apiFindings(deprecatedAPI) },
})

// successorOf returns the API that holds the same kind in its place. A replacement of another kind is no mere change of apiVersion.
func (p *Pass) successorOf(api kube.API) (kube.API, bool) {
	successor, ok := p.Finder.Given.CustomAPIs.Lookup(api.Replacement, api.Kind)
	if !ok && api.Replacement != "" && !isBuiltIn(api) {
		return kube.API{APIVersion: api.Replacement, Kind: api.Kind, Last: kube.Never, OnByDefault: true}, true
	}
	return successor, ok
}

func isBuiltIn(api kube.API) bool {
	_, ok := kube.Lookup(api.APIVersion, api.Kind)
	return ok
}

func (p *Pass) judgeDeprecated(use *apiUse, api kube.API) *apiProblem {
	successor, ok := p.successorOf(api)
	if !ok {
		return nil
	}
	problem := p.confirmUse(use, p.WhereKube(func(k kube.Version) bool {
		return k.Release() >= api.Deprecated && api.Exists(k.Release()) && successor.Served(k.Release())
	}), deprecatedAPI)
	if problem != nil {
		problem.Severity, problem.Help = Note, "use "+successor.APIVersion
		if successor.First > 0 {
			problem.Help += fmt.Sprintf(" from 1.%d on", successor.First)
		}
		problem.Message = fmt.Sprintf("%s is emitted as %s on %s, where that is deprecated", use.Kind, use.APIVersion, problem.Versions)
		p.proposeSuccessor(&problem.Finding, use, api)
	}
	return problem
}
