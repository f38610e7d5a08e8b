package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/analyzer"
)

// An Environment is one way in which a chart is installed. Its paths start at the working directory, and empty fields are not given.
type Environment struct {
	Name, Chart              string
	Values, APIVersions      []string
	KubeVersion, HelmVersion string
	ReleaseName, Namespace   string
}

// Environments returns those of all charts, in the file's order.
func (c *Config) Environments() []Environment { return c.environments }

// Charts returns the folders that hold the charts which releases take from a repository. They need not exist.
func (c *Config) Charts() []string { return c.charts }

func (r *reader) environments(n *yaml.Node) (all []Environment) {
	for _, item := range r.list(n, "environments") {
		var e Environment
		before := len(r.errs)
		if r.mapping(item, "an environment", "key", r.environmentFields(&e)); len(r.errs) > before {
			continue
		}
		var err error
		if e.Chart == "" {
			e.Chart, err = r.checkChart(".")
		}
		switch {
		case e.Name == "":
			r.failf(item.Line, "an environment needs a name")
		case err != nil:
			r.failf(item.Line, "an environment needs a chart, unless this file is in the chart's folder")
		case slices.ContainsFunc(all, func(other Environment) bool { return other.Name == e.Name && other.Chart == e.Chart }):
			r.failf(item.Line, "%s has two environments named %s", e.Chart, e.Name)
		}
		all = append(all, e)
	}
	return all
}

func (r *reader) environmentFields(e *Environment) fields {
	anything := func(text string) (string, error) { return text, nil }
	return fields{
		"name":        func(n *yaml.Node) { e.Name = r.scalar(n, "name", anything) },
		"chart":       func(n *yaml.Node) { e.Chart = r.scalar(n, "chart", r.checkChart) },
		"values":      func(n *yaml.Node) { e.Values = r.scalars(n, "values", r.checkValuesFile) },
		"apiVersions": func(n *yaml.Node) { e.APIVersions = r.scalars(n, "apiVersions", checkAPIName) },
		"kubeVersion": func(n *yaml.Node) { e.KubeVersion = r.scalar(n, "kubeVersion", checkKubeVersion) },
		"helmVersion": func(n *yaml.Node) { e.HelmVersion = r.scalar(n, "helmVersion", checkHelmVersion) },
		"releaseName": func(n *yaml.Node) { e.ReleaseName = r.scalar(n, "releaseName", checkReleaseName) },
		"namespace":   func(n *yaml.Node) { e.Namespace = r.scalar(n, "namespace", anything) },
	}
}

func checkReleaseName(text string) (string, error) {
	return text, checkOptions(analyzer.Options{ReleaseName: text})
}

func (r *reader) checkChart(name string) (string, error) {
	name, err := r.locate(name, "a PATH")
	if err != nil || filepath.Ext(name) == ".tgz" {
		return name, err
	}
	if _, err := os.Lstat(filepath.Join(name, "Chart.yaml")); err != nil {
		return "", fmt.Errorf("%s has no Chart.yaml", name)
	}
	return name, nil
}

func (r *reader) checkChartsFolder(name string) (string, error) {
	if name == "" {
		return "", errors.New("it is empty")
	}
	return r.locate(name, "--charts")
}
