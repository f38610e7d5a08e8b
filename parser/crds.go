package parser

import (
	"path"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/internal/source"
)

// isCRDFile reports whether Helm installs a file of a chart as it is.
func isCRDFile(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	return strings.HasPrefix(name, "crds/") && (extension == ".yaml" || extension == ".yml")
}

// headsOf returns a template that prints the separators of a file, and the apiVersion and kind of each document.
// The rest often runs to megabytes.
func headsOf(file *source.File) *source.Template {
	body, offset := &parse.ListNode{NodeType: parse.NodeList}, 0
	for line := range strings.Lines(file.Text) {
		if key := strings.TrimLeft(line, `"'`); line[0] != ' ' && (strings.HasPrefix(key, "---") || strings.HasPrefix(key, "apiVersion") || strings.HasPrefix(key, "kind")) {
			body.Nodes = append(body.Nodes, &parse.TextNode{NodeType: parse.NodeText, Pos: parse.Pos(offset), Text: []byte(line)})
		}
		offset += len(line)
	}
	return &source.Template{File: file, Body: body}
}
