package lsp

import (
	"path"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/releases"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/symbols"
	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/helmyaml"
	"github.com/chartvet/chartvet/internal/source"
	"github.com/chartvet/chartvet/internal/written"
)

// holdsValues reports whether a file is a values.yaml, or may be a configuration.
func holdsValues(name string) bool {
	return path.Base(name) == "values.yaml" && chart.IsFolder(folderOf(name)) || releases.MayBeConfiguration(name)
}

// inlineValues lists where a Flux HelmRelease and an Argo CD Application hold values, as YAML or as a string of it.
var inlineValues = [][]string{
	{"spec", "values"},
	{"spec", "source", "helm", "valuesObject"},
	{"spec", "source", "helm", "values"},
	{"spec", "sources", symbols.Item, "helm", "valuesObject"},
	{"spec", "sources", symbols.Item, "helm", "values"},
}

// A writtenKey is a key in a values file.
type writtenKey struct {
	at     source.Span
	path   []string      // below .Values
	within written.Value // its mapping
}

// keyAt finds the key of a value at an offset, unless the file is no YAML up to there.
func keyAt(file *source.File, offset int) (writtenKey, bool) {
	if _, err := bounded.YAMLSize([]byte(file.Text), helmyaml.MaxSize); err != nil {
		return writtenKey{}, false
	}
	documents, _ := written.Documents(file)
	for _, document := range documents {
		for _, values := range valuesIn(document) {
			if key, ok := keyBelow(values, nil, offset); ok {
				return key, true
			}
		}
	}
	return writtenKey{}, false
}

// valuesIn returns a document of values itself, and of a manifest the values that it holds.
func valuesIn(document written.Value) (all []written.Value) {
	if document.Get("apiVersion").Node == nil || document.Get("kind").Node == nil {
		return []written.Value{document}
	}
	for _, path := range inlineValues {
		for _, values := range writtenAt(document, path) {
			if values.Node.Style&yaml.LiteralStyle == 0 {
				all = append(all, values)
			} else if _, err := bounded.YAMLSize([]byte(values.Text()), helmyaml.MaxSize); err == nil {
				embedded, _ := values.Embedded()
				all = append(all, embedded...)
			}
		}
	}
	return all
}

// writtenAt returns what lies at a path, which may lead through each item of a list.
func writtenAt(v written.Value, path []string) (all []written.Value) {
	if len(path) == 0 {
		return []written.Value{v}
	}
	for _, child := range v.Children() {
		if stepTo(v, child) == path[0] {
			all = append(all, writtenAt(child, path[1:])...)
		}
	}
	return all
}

func stepTo(parent, child written.Value) string {
	if parent.Is(yaml.SequenceNode) {
		return symbols.Item
	}
	return child.Name
}

func keyBelow(v written.Value, path []string, offset int) (writtenKey, bool) {
	for _, child := range v.Children() {
		if child.Borrowed {
			continue
		}
		path := append(path, stepTo(v, child))
		if at := child.KeySpan(); v.Is(yaml.MappingNode) && at.Start <= offset && offset < at.End {
			return writtenKey{at, path, v}, true
		}
		if key, ok := keyBelow(child, path, offset); ok {
			return key, true
		}
	}
	return writtenKey{}, false
}
