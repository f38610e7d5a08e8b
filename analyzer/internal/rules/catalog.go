package rules

import (
	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/internal/chart"
)

// readCatalog returns the types of all kinds. The chart's own definitions win over those that the user gives.
func (p *Pass) readCatalog() *schema.Catalog {
	catalog := schema.NewCatalog()
	if p.Program.TakesData() {
		return catalog
	}
	p.root().Walk(func(c *chart.Chart, _ []string) {
		for _, crd := range c.CRDs {
			catalog.Add(crd.Text)
		}
	})
	p.Try(budget.Reading, budget.Tree, func() { p.addRenderedDefinitions(catalog) })
	for _, text := range p.Finder.Given.CRDs {
		catalog.Add(text)
	}
	return catalog
}

// addRenderedDefinitions adds the templates that define a kind which the chart emits. The others may be large, and are not laid out.
func (p *Pass) addRenderedDefinitions(catalog *schema.Catalog) {
	r, added := p.Objects().Release(p.Space, nil, p.Finder.Given.Namespace), map[*objects.File]bool{}
	for _, d := range r.OfKind("CustomResourceDefinition") {
		used := d.Get("spec", "names", "kind").Where(func(kind string) bool { return r.OfKind(kind) != nil })
		if added[d.File] || used == bdd.False {
			continue
		}
		if a := p.sketcher().Sketch(used); a != nil {
			added[d.File] = true
			catalog.Add(manifest.Lay(p.Space, a, d.File.Text, d.File.Guard).Text)
		}
	}
}
