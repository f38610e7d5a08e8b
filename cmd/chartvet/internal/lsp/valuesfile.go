package lsp

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/releases"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/symbols"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

// holdsValues reports whether a file is a values.yaml, or may be a configuration.
func holdsValues(name string) bool {
	return path.Base(name) == "values.yaml" && chart.IsFolder(folderOf(name)) || releases.MayBeConfiguration(name)
}

// inlineValues lists where a Flux HelmRelease and an Argo CD Application hold values as YAML.
var inlineValues = [][]string{
	{"spec", "values"},
	{"spec", "source", "helm", "valuesObject"},
	{"spec", "sources", symbols.Item, "helm", "valuesObject"},
}

// amongValues returns the path of a key from where the values of its YAML document start. It is empty for another key.
func amongValues(top *yaml.Node, path []string) []string {
	if !hasKey(top, "apiVersion") || !hasKey(top, "kind") {
		return path
	}
	for _, start := range inlineValues {
		if len(path) > len(start) && slices.Equal(path[:len(start)], start) {
			return path[len(start):]
		}
	}
	return nil
}

func hasKey(mapping *yaml.Node, name string) bool {
	for pair := range slices.Chunk(mapping.Content, 2) {
		if pair[0].Value == name {
			return true
		}
	}
	return false
}

// A writtenKey is a key in a values file.
type writtenKey struct {
	at     source.Span
	path   []string   // below .Values; empty if it is no value
	within *yaml.Node // its mapping
}

// keyAt finds the key at an offset, unless the file is no YAML.
func keyAt(d *document, offset int) (found writtenKey, ok bool) {
	line, _ := d.file.Position(offset)
	var walk func(n *yaml.Node, path []string)
	walk = func(n *yaml.Node, path []string) {
		if n.Kind == yaml.SequenceNode {
			for _, item := range n.Content {
				walk(item, append(path, symbols.Item))
			}
			return
		}
		for pair := range slices.Chunk(n.Content, 2) {
			key, path := pair[0], append(path, pair[0].Value)
			if key.Line == line {
				if at := d.spanOf(key); at.Start <= offset && offset < at.End {
					found, ok = writtenKey{at, slices.Clone(path), n}, true
				}
			}
			walk(pair[1], path)
		}
	}
	for decoder := yaml.NewDecoder(strings.NewReader(d.file.Text)); !ok; {
		var top yaml.Node
		if decoder.Decode(&top) != nil {
			break
		}
		if walk(top.Content[0], nil); ok {
			found.path = amongValues(top.Content[0], found.path)
		}
	}
	return found, ok
}

// spanOf returns where a key is written.
func (d *document) spanOf(key *yaml.Node) source.Span {
	start, length := d.offsetAt(key.Line, key.Column), len(key.Value)
	if key.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		length += len(`""`)
	}
	return source.Span{File: d.file, Start: start, End: min(start+length, len(d.file.Text))}
}
