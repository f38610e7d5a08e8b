package analyzer

import (
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/rules"
)

// A Rule describes one kind of finding.
type Rule struct {
	Name     string
	Summary  string
	Severity string // in words
	// Doc is Markdown without headings: the explanation, and an example.
	Doc string
}

// Rules returns all rules, by name.
func Rules() []Rule {
	var all []Rule
	for _, r := range rules.All() {
		doc := []string{r.Text}
		for _, part := range [][2]string{
			{"With this in Chart.yaml:", r.Example.Chart}, {"With these values:", r.Example.Values}, {"With this helper:", r.Example.Helpers},
			{"With this file for --values:", r.Example.Given}, {"In the old version:", r.Example.Before}, {"Reported:", r.Example.Template}, {"Mended:", r.Example.Mended},
		} {
			if part[1] != "" {
				doc = append(doc, part[0], "```yaml\n"+part[1]+"```")
			}
		}
		all = append(all, Rule{r.Name, r.Summary, r.Severity, strings.Join(doc, "\n\n")})
	}
	return all
}
