package lsp

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"
	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/symbols"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
	"github.com/chartvet/chartvet/internal/terminal"
)

// A declaration is a key in a values.yaml.
type declaration struct {
	file       *source.File
	keys       []string // from the top of that file
	key, value *yaml.Node
}

// declarations returns where the root chart's templates get a key from: its own values, and then its subcharts'.
func declarations(root *chart.Chart, keys []string) (all []declaration) {
	root.Walk(func(c *chart.Chart, prefix []string) {
		if c.ValuesFile == nil || len(prefix) >= len(keys) || !slices.Equal(prefix, keys[:len(prefix)]) {
			return
		}
		var top yaml.Node
		if yaml.Unmarshal([]byte(c.ValuesFile.Text), &top) != nil || len(top.Content) == 0 {
			return
		}
		d := declaration{file: c.ValuesFile, keys: keys[len(prefix):], value: top.Content[0]}
		for _, name := range d.keys {
			if d.key, d.value = entry(d.value, name); d.key == nil {
				return
			}
		}
		all = append(all, d)
	})
	return all
}

// entry looks a key up through aliases and merges. Helm has loaded the file, so they form no cycle.
func entry(n *yaml.Node, name string) (key, value *yaml.Node) {
	if n.Kind == yaml.AliasNode {
		n = n.Alias
	}
	if n.Kind != yaml.MappingNode {
		return nil, nil
	}
	var merged []*yaml.Node
	for pair := range slices.Chunk(n.Content, 2) {
		switch {
		case pair[0].Value == name:
			key, value = pair[0], pair[1] // the last one wins
		case pair[0].Value != "<<":
		case pair[1].Kind == yaml.SequenceNode:
			merged = append(merged, pair[1].Content...)
		default:
			merged = append(merged, pair[1])
		}
	}
	for i := 0; key == nil && i < len(merged); i++ {
		key, value = entry(merged[i], name)
	}
	return key, value
}

// comment returns the key's "@param" line, or else the comments right above it and behind it.
func (d declaration) comment() string {
	if _, rest, ok := strings.Cut(d.file.Text, "# @param "+strings.Join(d.keys, ".")+" "); ok {
		return strings.TrimSpace(firstLine(rest))
	}
	var lines []string
	for n := d.key.Line - 1; n > 0 && strings.HasPrefix(d.file.Line(n).Trimmed().Text(), "#"); n-- {
		lines = slices.Insert(lines, 0, d.file.Line(n).Text())
	}
	lines = append(lines, d.key.LineComment+d.value.LineComment)
	for i, line := range lines {
		lines[i] = strings.TrimPrefix(strings.TrimPrefix(strings.TrimLeft(strings.TrimSpace(line), "#"), " "), "-- ")
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// valuesAt returns what lies at a path, which may lead through each item of a list or a map.
func valuesAt(value any, path []string) (all []any) {
	if len(path) == 0 {
		return []any{value}
	}
	table, _ := value.(map[string]any)
	if below, present := table[path[0]]; present {
		return valuesAt(below, path[1:])
	}
	if path[0] == symbols.Item {
		items, _ := value.([]any)
		for _, name := range slices.Sorted(maps.Keys(table)) {
			items = append(items, table[name])
		}
		for _, item := range items {
			all = append(all, valuesAt(item, path[1:])...)
		}
	}
	return all
}

// brief returns the type of a value, and the value too if it is a scalar.
func brief(value any) string {
	const maxWidth = 40
	switch value.(type) {
	case nil, []any, map[string]any:
		return typeName(value)
	}
	text, _ := json.Marshal(value) // it was read as JSON
	return typeName(value) + ": " + runewidth.Truncate(terminal.Safe(string(text)), maxWidth, "…")
}

// typeName uses the words of values.schema.json.
func typeName(value any) string {
	switch value.(type) {
	case nil:
		return "null"
	case bool:
		return "boolean"
	case string:
		return "string"
	case []any:
		return "array"
	case map[string]any:
		return "object"
	}
	return "number"
}
