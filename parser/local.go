package parser

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"

	helmchart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/checkout"
)

// boundary returns the folder that a chart's content must come from.
func (t Target) boundary() checkout.Boundary {
	if repository, ok := checkout.Repository(t.Path); ok {
		return repository
	}
	return checkout.Folder(cmp.Or(t.foundIn, t.Path))
}

// addLocalDependencies reads the file:// dependencies that are not in charts/.
func (t *intake) addLocalDependencies(c *helmchart.Chart, dir string, depth int) error {
	for _, dependency := range c.Metadata.Dependencies {
		folder, local := strings.CutPrefix(dependency.Repository, "file://")
		if !local || hasSubchart(c, dependency.Name) {
			continue
		}
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(dir, folder)
		}
		if !filepath.IsAbs(t.Path) { // all files of an input are named alike
			folder = relative(folder)
		}
		if folder = filepath.ToSlash(filepath.Clean(folder)); !chart.IsFolder(folder) {
			continue // reported as missing
		}
		links, err := t.boundaryFor(folder)
		if _, inRepository := checkout.Repository(t.Path); err != nil && !inRepository {
			continue // it may be in an unpacked monorepo, so it is only reported as missing
		}
		if err != nil {
			from := t.originOf(c)
			at := chart.DependencyLine(cmp.Or(from.requirements, from.manifest), dependency.Name)
			return fmt.Errorf("%s:%d: %s is not read: %w; 'helm dependency build' copies it into the chart", at.File.Path, at.Line(), dependency.Repository, err)
		}
		if err := t.quotas.subcharts.spend(folder, 1); err != nil {
			return err
		}
		outer := t.links
		t.links = links
		sub, err := t.loadChart(folder, depth+1)
		if t.links = outer; err != nil {
			return fmt.Errorf("%s: dependency %s: %w", dir, dependency.Repository, err)
		}
		t.originOf(sub).unbuilt = true
		c.AddDependency(sub)
	}
	return nil
}

// boundaryFor returns where the links of a file:// dependency may lead. It fails if the dependency itself is out of bounds.
func (t *intake) boundaryFor(folder string) (checkout.Boundary, error) {
	boundary := t.boundary()
	err := boundary.Check(folder)
	if err == nil {
		return boundary, nil
	}
	// Nothing marks the top of an unpacked monorepo, but its library charts lie beside the others.
	if _, inRepository := checkout.Repository(t.Path); !inRepository && checkout.Folder(filepath.Join(t.Path, "..")).Check(folder) == nil {
		return checkout.Folder(folder), nil
	}
	return boundary, err
}
