// Package chart describes a loaded chart without Helm's types, so that only the parser depends on Helm.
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
	Metadata  map[string]any
	Library   bool
	Templates []Template
	Files     map[string][]byte
	Schema    []byte

	Manifest     *source.File   // Chart.yaml
	Requirements *source.File   // requirements.yaml; nil if there is none
	ValuesFile   *source.File   // nil if there is none
	Defaults     map[string]any // its own values.yaml, nulls included

	KubeVersion   string
	KubeVersionAt source.Span

	Subcharts []*Chart
	Missing   []Dependency

	// The rest is set for subcharts.
	ThirdParty bool
	Conditions []string
	Tags       []string

	commented map[string]bool // the dotted paths that comments show; made on first use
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

// At returns what lies at a path in a tree of values.
func At(values any, path ...string) (value any, present bool) {
	for _, key := range path {
		table, _ := values.(map[string]any)
		if values, present = table[key]; !present {
			return nil, false
		}
	}
	return values, true
}
