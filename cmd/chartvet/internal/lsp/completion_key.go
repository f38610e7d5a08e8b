package lsp

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/symbols"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

// unfinishedKey matches a line that has the start of a key, and perhaps its colon.
var unfinishedKey = regexp.MustCompile(`^( *(?:- +)*)([\w./-]*)(:.*|\s*)$`)

// completeKey offers the keys that a mapping in a values file lacks: those with a default, and those that templates read.
func completeKey(release *chart.Release, d *document, offset int) (items []completionItem) {
	number, _ := d.file.Position(offset)
	line := d.file.Line(number)
	parts := unfinishedKey.FindStringSubmatch(line.Text())
	if parts == nil {
		return nil
	}
	start := line.Start + len(parts[1])
	end := start + len(parts[2])
	if parts[2] == "" && strings.TrimSpace(line.Text()) == "" { // the cursor says how deep the key lies
		start, end = min(offset, line.End), min(offset, line.End)
	}
	if offset < start || offset > end {
		return nil
	}
	key, ok := placeKey(d.file, start, line.End)
	if !ok {
		return nil
	}
	above := key.path[:len(key.path)-1]
	keys := keysBelow(release.Values, [][]string{above}, symbols.Of(release.Root, nil).KeysBelow(above))
	for _, entry := range key.within.Entries() {
		if !entry.Borrowed {
			delete(keys, entry.Name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		spelt, _ := yaml.Marshal(name) // a string cannot fail
		text := strings.TrimSuffix(string(spelt), "\n")
		if !strings.HasPrefix(parts[3], ":") {
			text += ": "
		}
		items = append(items, completionItem{name, completionField, keys[name], textEdit{d.between(start, end), text}})
	}
	return items
}

// placeKey asks the YAML parser where a key would lie if it took the place of the end of a line.
func placeKey(file *source.File, start, end int) (writtenKey, bool) {
	for _, rest := range []string{file.Text[end:], ""} { // what follows may be broken too
		if key, ok := keyAt(&source.File{Path: file.Path, Text: file.Text[:start] + "_:" + rest}, start); ok {
			return key, true
		}
	}
	return writtenKey{}, false
}
