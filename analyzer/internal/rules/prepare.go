package rules

import (
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
	"github.com/chartvet/chartvet/internal/ahead"
	"github.com/chartvet/chartvet/internal/chart"
)

// Prepare reads on another core, while a chart is being run, the examples and the tables that the rules will ask for.
func Prepare(c *chart.Chart) {
	c.PrepareExamples()
	ahead.Start(func() (none struct{}) {
		catalog := schema.NewCatalog()
		for _, t := range c.Templates {
			apiVersion, kind := firstValueOf("apiVersion", t.Text), firstValueOf("kind", t.Text)
			if kind != "" {
				found, _ := catalog.Of(kube.Type{APIVersion: apiVersion, Kind: kind})
				found.Field("spec")
			}
		}
		return none
	})
}

func firstValueOf(key, text string) string {
	_, rest, _ := strings.Cut("\n"+text[:min(len(text), 1<<10)], "\n"+key+": ")
	line, _, _ := strings.Cut(rest, "\n")
	return strings.TrimSpace(line)
}
