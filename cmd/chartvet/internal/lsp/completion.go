package lsp

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/symbols"
	"github.com/chartvet/chartvet/internal/chart"
)

var completionTriggers = []string{".", "$", `"`}

// complete does not wait for the analysis: it lays the document over the chart as that was last read.
func (w *workspace) complete(ctx context.Context, d *document, params documentParams) (any, error) {
	loaded := w.lastLoaded(ctx, d.file.Path)
	if loaded == nil {
		return nil, nil
	}
	release, err := loaded.at(params.Position)
	if err != nil {
		return nil, nil //nolint:nilerr // a diagnostic says why, and an error would pop up at each key
	}
	offset := d.offset(params.Position)
	if gap := symbols.GapAt(release.Root, d.file, offset); gap.Kind != 0 {
		return completeName(release, d, gap), nil
	}
	if release.Root != nil && holdsValues(d.file.Path) {
		return completeKey(release, d, offset), nil
	}
	return nil, nil
}

func completeName(release *chart.Release, d *document, gap symbols.Gap) (items []completionItem) {
	add := func(name string, kind int, detail string) {
		items = append(items, completionItem{name, kind, detail, textEdit{d.between(gap.Start, gap.End), name}})
	}
	switch gap.Kind {
	case symbols.Field, symbols.QuotedKey:
		keys := keysBelow(release.Values, gap.Below, gap.Names)
		for _, name := range slices.Sorted(maps.Keys(keys)) {
			if symbols.IsField(name) || gap.Kind == symbols.QuotedKey && !strings.ContainsAny(name, "\"\\\r\n") {
				add(name, completionField, keys[name])
			}
		}
	case symbols.Variable:
		for _, name := range gap.Names {
			add(name, completionVariable, "")
		}
	case symbols.Helper:
		for _, name := range gap.Names {
			add(name, completionFunction, "")
		}
	case symbols.Function:
		for word := range strings.FieldsSeq("block break continue define else end if range template with") {
			add(word, completionKeyword, "")
		}
		if release.Root != nil { // elsewhere, the program that runs the template chooses them
			for _, f := range functions() {
				add(f.Name, completionFunction, f.Signature)
			}
		}
	}
	return items
}

var functions = sync.OnceValue(analyzer.Functions)

// keysBelow returns the keys of the defaults at some paths, each with a few words on its value, and other names with none.
func keysBelow(values map[string]any, paths [][]string, others []string) map[string]string {
	keys := map[string]string{}
	for _, name := range others {
		keys[name] = ""
	}
	for _, path := range paths {
		for _, value := range valuesAt(values, path) {
			table, _ := value.(map[string]any)
			for name, below := range table {
				if keys[name] == "" {
					keys[name] = brief(below)
				}
			}
		}
	}
	return keys
}
