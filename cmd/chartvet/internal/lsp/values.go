package lsp

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/symbols"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/terminal"
	"github.com/chartvet/chartvet/internal/written"
)

// A declaration is a key in a values.yaml.
type declaration struct {
	written.Value
	keys []string // from the top of that file
}

// declarations returns where the root chart's templates get a key from: its own values, and then its subcharts'.
func declarations(root *chart.Chart, keys []string) (all []declaration) {
	root.Walk(func(c *chart.Chart, prefix []string) {
		if c.ValuesFile == nil || len(prefix) >= len(keys) || !slices.Equal(prefix, keys[:len(prefix)]) {
			return
		}
		documents, _ := written.Documents(c.ValuesFile)
		for _, document := range slices.Backward(documents) {
			if d := (declaration{document.Get(keys[len(prefix):]...), keys[len(prefix):]}); d.Node != nil {
				all = append(all, d)
			}
		}
	})
	return all
}

// comment returns the key's "@param" line, or else the comments right above it and behind it.
func (d declaration) comment() string {
	key := d.KeySpan()
	if _, rest, ok := strings.Cut(key.File.Text, "# @param "+strings.Join(d.keys, ".")+" "); ok {
		return strings.TrimSpace(firstLine(rest))
	}
	var lines []string
	for n := key.Line() - 1; n > 0 && strings.HasPrefix(key.File.Line(n).Trimmed().Text(), "#"); n-- {
		lines = slices.Insert(lines, 0, key.File.Line(n).Text())
	}
	lines = append(lines, d.LineComment())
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
