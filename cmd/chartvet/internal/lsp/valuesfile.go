package lsp

import (
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/symbols"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

// holdsValues reports whether a file is values.yaml, or another values file of a chart.
func holdsValues(root *chart.Chart, name string) bool {
	if root == nil || path.Ext(name) != ".yaml" && path.Ext(name) != ".yml" {
		return false
	}
	inChart := strings.TrimPrefix(name, folderOf(root.Manifest.Path)+"/")
	folder, _, _ := strings.Cut(inChart, "/")
	return folder != "templates" && (folder == "ci" || folder == "examples" || strings.Contains(inChart, "values"))
}

// A writtenKey is a key in a values file.
type writtenKey struct {
	at     source.Span
	path   []string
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
		walk(top.Content[0], nil)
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
