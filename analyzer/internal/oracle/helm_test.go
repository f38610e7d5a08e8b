package oracle

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"helm.sh/helm/v4/pkg/chart/common"
	valuesutil "helm.sh/helm/v4/pkg/chart/common/util"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/engine"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/run"
)

// An outcome is the text of each file by Helm's name for it, or else why there is none.
type outcome struct {
	output map[string]string
	stop   *stop
}

// on returns the default input for a version of Kubernetes.
func on(minor int) run.Input {
	return run.Input{Kube: kube.Version{Major: 1, Minor: minor}, Helm: kube.NewestHelm}
}

// loadHelm reads a chart as it would be after 'helm dependency build', as far as that needs no network.
func loadHelm(dir string) (*helmchart.Chart, error) {
	c, err := loader.Load(dir)
	if err != nil {
		return nil, err
	}
	for _, d := range c.Metadata.Dependencies {
		if folder, local := strings.CutPrefix(d.Repository, "file://"); local && !holds(c, d) {
			if sub, err := loadHelm(filepath.Join(dir, folder)); err == nil {
				c.AddDependency(sub)
			}
		}
	}
	return c, nil
}

func holds(c *helmchart.Chart, d *helmchart.Dependency) bool {
	return slices.ContainsFunc(c.Dependencies(), func(sub *helmchart.Chart) bool { return sub.Name() == d.Name })
}

func lacksDependency(c *helmchart.Chart) bool {
	return slices.ContainsFunc(c.Metadata.Dependencies, func(d *helmchart.Dependency) bool { return !holds(c, d) }) ||
		slices.ContainsFunc(c.Dependencies(), lacksDependency)
}

// render runs Helm's engine, with extra functions. Helm prunes subcharts in place, so a chart that has any serves only once.
func render(c *helmchart.Chart, in run.Input, extra template.FuncMap) (outcome, error) {
	if err := chartutil.ProcessDependencies(c, in.Changes); err != nil {
		return outcome{}, err
	}
	release := common.ReleaseOptions{Name: "release-name", Namespace: "default", Revision: 1, IsInstall: !in.Upgrade, IsUpgrade: in.Upgrade}
	const skipSchema = true // it is no part of rendering, and Helm would download what it refers to
	root, err := valuesutil.ToRenderValuesWithSchemaValidation(c, in.Changes, release, capabilitiesOf(in), skipSchema)
	if err != nil {
		return outcome{}, err
	}
	functions := template.FuncMap{"keys": sortedKeys, "values": sortedValues}
	maps.Copy(functions, extra)
	output, err := engine.Engine{CustomTemplateFuncs: functions}.RenderWithContext(context.Background(), c, root)
	if err != nil {
		return outcome{stop: readStop(err.Error())}, nil
	}
	return outcome{output: output}, nil
}

func capabilitiesOf(in run.Input) *common.Capabilities {
	reported := common.KubeVersion{Version: in.Kube.String(), Major: strconv.Itoa(in.Kube.Major), Minor: in.Kube.MinorText()}
	c := &common.Capabilities{KubeVersion: reported, APIVersions: slices.Concat(kube.Discovery(in.Kube.Release()), in.APIVersions)}
	build := in.Helm.BuildInfo()
	c.HelmVersion.Version, c.HelmVersion.GitTreeState, c.HelmVersion.GoVersion = build.Version, build.GitTreeState, build.GoVersion
	return c
}

// sortedKeys and sortedValues pick one of the orders that sprig leaves to chance, so that outputs can be compared.
func sortedKeys(dicts ...map[string]any) []string {
	keys := []string{}
	for _, dict := range dicts {
		keys = append(keys, slices.Sorted(maps.Keys(dict))...)
	}
	return keys
}

func sortedValues(dict map[string]any) []any {
	values := []any{}
	for _, key := range sortedKeys(dict) {
		values = append(values, dict[key])
	}
	return values
}
