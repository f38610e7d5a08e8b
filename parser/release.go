package parser

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	helmapi "helm.sh/helm/v4/pkg/chart"
	"helm.sh/helm/v4/pkg/chart/common"
	valuesutil "helm.sh/helm/v4/pkg/chart/common/util"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"

	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

// The functions and methods in this file serve the analyzer. Their results have internal types.

// Plain returns the template if the input is one, and nil for a chart.
func (in *Input) Plain() *source.Template { return in.template }

// IsLibrary reports whether the input is a chart that only holds helpers for others.
func (in *Input) IsLibrary() bool { return in.root != nil && in.root.Metadata.Type == "library" }

// WholeRelease merges values into the chart as Helm does, but keeps the subcharts that they switch off.
func (in *Input) WholeRelease(values map[string]any) (*chart.Release, error) {
	_, release, err := in.release(values, false)
	return release, err
}

// OfflineAPIs lists the APIs that 'helm template' claims for every Kubernetes version.
func OfflineAPIs() []string { return slices.Clone(common.DefaultVersionSet) }

func (in *Input) release(values map[string]any, prune bool) (*helmchart.Chart, *chart.Release, error) {
	c := clone(in.root, prune)
	// Processing copies all values several times, so it is left out where it has nothing to do.
	if needsProcessing(c) {
		if err := chartutil.ProcessDependencies(c, values); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", in.Path, err)
		}
	}
	merged, err := valuesutil.CoalesceValues(c, values)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", in.Path, err)
	}
	root, err := in.describe(c, in.root, false)
	return c, &chart.Release{Root: root, Values: merged}, err
}

func needsProcessing(c *helmchart.Chart) bool {
	return slices.ContainsFunc(c.Dependencies(), func(sub *helmchart.Chart) bool {
		return sub.Metadata.Type != "library" || needsProcessing(sub)
	}) || len(c.Dependencies()) > 0 && slices.ContainsFunc(c.Metadata.Dependencies, func(d *helmchart.Dependency) bool {
		return hasSubchart(c, d.Name) && (d.Alias != "" || d.Condition != "" || d.ImportValues != nil)
	})
}

// clone copies the parts of a chart that Helm changes when it processes dependencies.
func clone(c *helmchart.Chart, keepSwitches bool) *helmchart.Chart {
	copied, metadata := *c, *c.Metadata
	copied.Metadata, metadata.Dependencies = &metadata, nil
	for _, d := range c.Metadata.Dependencies {
		dependency := *d
		if !keepSwitches {
			dependency.Condition, dependency.Tags = "", nil
		}
		metadata.Dependencies = append(metadata.Dependencies, &dependency)
	}
	copied.SetDependencies()
	for _, sub := range c.Dependencies() {
		copied.AddDependency(clone(sub, keepSwitches))
	}
	return &copied
}

// describe converts a processed chart. loaded is the same chart as it was read.
func (in *Input) describe(c, loaded *helmchart.Chart, thirdParty bool) (*chart.Chart, error) {
	accessor, err := helmapi.NewAccessor(c)
	if err != nil {
		return nil, err
	}
	from := in.originOf(c)
	out := &chart.Chart{
		Name: c.Name(), Metadata: accessor.MetadataAsMap(), Library: accessor.IsLibraryChart(), ThirdParty: thirdParty,
		Files: map[string][]byte{}, Schema: from.schema, Defaults: from.defaults, Unbuilt: from.unbuilt, Trials: from.trials,
		Manifest: from.manifest, Requirements: from.requirements, ValuesFile: from.values,
		KubeVersion: c.Metadata.KubeVersion, BasePath: path.Join(c.ChartFullPath(), "templates"),
	}
	out.Metadata["IsRoot"] = c.IsRoot()
	out.Struct = struct {
		helmchart.Metadata
		IsRoot bool
	}{*c.Metadata, c.IsRoot()}
	if out.KubeVersion != "" {
		out.KubeVersionAt = chart.KeyLine(from.manifest, "kubeVersion")
	}
	for _, f := range c.Files {
		if out.Files[f.Name] = f.Data; from.crds[f.Name] != nil {
			out.CRDs = append(out.CRDs, chart.Template{Name: path.Join(c.ChartFullPath(), f.Name), Template: from.crds[f.Name]})
		}
	}
	for _, f := range c.Templates {
		if parsed := in.templates[f]; parsed != nil {
			out.Templates = append(out.Templates, chart.Template{Name: path.Join(c.ChartFullPath(), f.Name), Template: parsed})
		}
	}
	for _, d := range loaded.Metadata.Dependencies {
		if !hasSubchart(loaded, d.Name) {
			at := chart.DependencyLine(cmp.Or(from.requirements, from.manifest), d.Name)
			out.Missing = append(out.Missing, chart.Dependency{Name: d.Name, Key: cmp.Or(d.Alias, d.Name), Repository: d.Repository, At: at})
		}
	}
	for _, sub := range c.Dependencies() {
		described, err := in.describeSubchart(sub, loaded, thirdParty)
		if err != nil {
			return nil, err
		}
		out.Subcharts = append(out.Subcharts, described)
	}
	return out, nil
}

func (in *Input) describeSubchart(sub, loadedParent *helmchart.Chart, thirdParty bool) (*chart.Chart, error) {
	manifest, siblings := rawFile(sub, chart.ManifestName), loadedParent.Dependencies()
	loaded := siblings[slices.IndexFunc(siblings, func(c *helmchart.Chart) bool { return rawFile(c, chart.ManifestName) == manifest })]
	declared := &helmchart.Dependency{}
	for _, d := range loadedParent.Metadata.Dependencies {
		if cmp.Or(d.Alias, d.Name) == sub.Name() {
			declared = d
		}
	}
	local := strings.HasPrefix(declared.Repository, "file://")
	thirdParty = thirdParty || !local && (declared.Repository != "" || in.origins[manifest].packaged)
	out, err := in.describe(sub, loaded, thirdParty)
	if err != nil {
		return nil, err
	}
	out.Tags, out.Imports = declared.Tags, importsOf(declared, sub.Values)
	out.Conditions = strings.FieldsFunc(strings.TrimSpace(declared.Condition), func(r rune) bool { return r == ',' })
	return out, nil
}

// importsOf returns the tables that a parent takes from the values of a dependency.
func importsOf(d *helmchart.Dependency, values map[string]any) (tables []map[string]any) {
	for _, entry := range d.ImportValues {
		child, parent := fmt.Sprint("exports.", entry), ""
		if pair, ok := entry.(map[string]any); ok {
			child, parent = fmt.Sprint(pair["child"]), fmt.Sprint(pair["parent"])
		}
		if table, ok := chart.At(values, strings.Split(child, ".")...); ok {
			tables = append(tables, chart.Nest(strings.FieldsFunc(parent, func(r rune) bool { return r == '.' }), table))
		}
	}
	return tables
}
