package rules

import (
	"fmt"

	"github.com/chartvet/chartvet/internal/chart"
)

var _ = register(&Rule{
	Name:     "missing-dependency",
	Summary:  "A dependency is declared but is not in charts/.",
	Severity: "note",
	Text: `Its values and templates count as unknown, and the rest of the chart is analysed.
Conditions that rest on them stay undecided, so fetching the dependencies first gives more findings.`,
	Example: Example{
		Chart:    "dependencies:\n  - name: common\n    version: 2.x.x\n    repository: https://charts.example.com\n",
		Template: "name: {{ include \"common.names.fullname\" . }}\n",
	},
	check: checkMissingDependencies,
})

func checkMissingDependencies(p *Pass) (findings []Finding) {
	if p.root() == nil {
		return nil
	}
	p.root().Walk(func(c *chart.Chart, _ []string) {
		for _, missing := range c.Missing {
			findings = append(findings, Finding{
				Severity: Note, At: missing.At, Help: "run 'helm dependency build' first",
				Message: fmt.Sprintf("dependency %q is not in charts/, so its values and templates are unknown", missing.Name),
			})
		}
	})
	return findings
}
