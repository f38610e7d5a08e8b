package rules

import (
	"fmt"
	"slices"

	"github.com/Masterminds/semver/v3"

	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

var _ = register(&Rule{
	Name:     "prerelease-mismatch",
	Summary:  "A vendor's suffix on the cluster's version changes the answer of a constraint.",
	Severity: "warning; error if it leads to an unserved API or a failure, which is then not reported again",
	Text: `EKS and GKE report versions such as ` + "`v1.30.1-eks-1de2ab1`" + `. To semver that is a pre-release, and a constraint without a
pre-release part admits none: ` + "`>=1.21` and `<1.21`" + ` are both false there. In ` + "`kubeVersion`" + `, the same slip makes Helm refuse to install.

Constraints on other versions, such as image tags, and those that name a vendor's suffix on purpose are left alone.`,
	Example: Example{
		Template: "{{- if semverCompare \">=1.20\" .Capabilities.KubeVersion.Version }}\nappProtocol: http\n{{- end }}\n",
		Mended:   "{{- if semverCompare \">=1.20-0\" .Capabilities.KubeVersion.Version }}\nappProtocol: http\n{{- end }}\n",
	},
	check: checkPrereleases,
})

func checkPrereleases(p *Pass) []Finding {
	findings := p.misreadings(func(o *eval.Observation, f *Finding) {
		f.Message = fmt.Sprintf("%q gives the wrong answer on EKS and GKE, whose versions count as pre-releases", o.Detail)
		f.Help = prereleaseHelp(o.Detail)
		f.proposeInCall(o.At, o.Detail)
	}, funcs.SuffixChangesAnswer)
	return append(findings, p.checkKubeVersionField()...)
}

func prereleaseHelp(constraint string) string {
	if mended := kube.AdmittingPrereleases(constraint); mended != constraint {
		return fmt.Sprintf("write %q", mended)
	}
	return "end each version in -0, which admits every suffix"
}

func (p *Pass) checkKubeVersionField() []Finding {
	c := p.root()
	if c == nil || c.Library || kube.NamesVendor(c.KubeVersion) {
		return nil
	}
	constraint, err := semver.NewConstraint(c.KubeVersion)
	if err != nil {
		return nil
	}
	for _, h := range slices.Backward(p.Helms) {
		for _, k := range slices.Backward(p.Kubes) {
			admitted := constraint.Check(k.Semver())
			if h.StrictAboutPrereleases() {
				admitted = kube.AdmitsStrictly(c.KubeVersion, k.Semver())
			}
			if k.Vendor() == "" || admitted || !p.Range.Searched(k) || !constraint.Check(semver.MustParse(k.Plain())) {
				continue
			}
			f := Finding{
				Severity: Warning, At: c.KubeVersionAt, Witness: p.Finder.AnyInputOn(k, h), OnlyOnInstall: true, Help: prereleaseHelp(c.KubeVersion),
				Message: fmt.Sprintf("kubeVersion %q refuses EKS and GKE, whose versions count as pre-releases", c.KubeVersion),
			}
			f.proposePrereleases(c.KubeVersionAt, c.KubeVersion)
			return []Finding{f}
		}
	}
	return nil
}
