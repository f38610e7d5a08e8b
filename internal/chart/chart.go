// Package chart describes a loaded chart without Helm's types, so that the analyzer does not depend on Helm.
package chart

import "github.com/chartvet/chartvet/internal/source"

// A Release is a tree of charts with its values merged, ready to run.
type Release struct {
	Root   *Chart
	Values map[string]any
}

// A Chart is one chart of a release. A chart that is used under two aliases appears twice.
type Chart struct {
	Name      string // the alias, if it has one
	BasePath  string // of its templates, as Helm names them
	Library   bool
	Templates []Template
	// CRDs are the files below crds/, of which only the lines that give each document's type are read.
	CRDs  []Template
	Files map[string][]byte

	// Metadata is .Chart as Helm 4 has it, and Struct as Helm 3 does.
	Metadata map[string]any
	Struct   any

	Manifest     *source.File   // Chart.yaml
	Requirements *source.File   // requirements.yaml; nil if there is none
	ValuesFile   *source.File   // nil if there is none
	Schema       *source.File   // values.schema.json; nil if there is none
	Defaults     map[string]any // its own values.yaml, nulls included

	// Trials returns the values that the chart is tested with or shows as examples, in ci/ and examples/.
	Trials func() []map[string]any

	KubeVersion   string
	KubeVersionAt source.Span

	Subcharts []*Chart
	Missing   []Dependency

	// The rest is set for subcharts.
	ThirdParty bool
	Conditions []string
	Tags       []string
	// Imports are the keys that the parent takes from it through import-values, at their places among the parent's.
	Imports []map[string]any
	// Unbuilt is set if it is a file:// dependency that is not in charts/, where Helm needs it.
	Unbuilt bool

	outline func() *outline // of values.yaml; nil until it is asked for
}

// A Template is a file below templates/.
type Template struct {
	Name string // as Helm names it: "parent/charts/child/templates/a.yaml"
	*source.Template
}

// A Dependency is declared by a chart but is not there.
type Dependency struct {
	Name, Key, Repository string // Key is where its values go
	At                    source.Span
}

// Walk calls visit for c and each chart below it, with the path of its values.
func (c *Chart) Walk(visit func(c *Chart, valuesPath []string)) { c.walk(nil, visit) }

func (c *Chart) walk(path []string, visit func(*Chart, []string)) {
	visit(c, path)
	for _, sub := range c.Subcharts {
		sub.walk(append(path[:len(path):len(path)], sub.Name), visit)
	}
}

// The release that 'helm template' pretends to install.
const (
	ReleaseName      = "release-name"
	ReleaseNamespace = "default"
)
