package lsp

import (
	"maps"
	"reflect"
	"slices"
	"strings"
)

// publish sends the diagnostics of each file for which they, or the text they belong to, are new.
// The caller holds the workspace's lock.
func (w *workspace) publish() {
	all := map[string][]diagnostic{}
	for name := range w.published {
		all[name] = nil
	}
	for name := range w.owners {
		all[name] = nil
	}
	var busy []*unit
	for _, root := range slices.Sorted(maps.Keys(w.units)) {
		u := w.units[root]
		if !u.run.finished() {
			busy = append(busy, u)
		}
		for name, diagnostics := range u.diagnostics {
			all[name] = union(all[name], diagnostics)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(all)) {
		// Charts can share a file. What one has yet to say again would be placed in an older text.
		if !slices.ContainsFunc(busy, func(u *unit) bool { return u.reads(name) }) {
			w.publishFile(name, all[name])
		}
	}
}

func (w *workspace) publishFile(name string, diagnostics []diagnostic) {
	params := publishParams{URI: w.spelling(name), Diagnostics: append([]diagnostic{}, diagnostics...)} // null would clear nothing
	buffer := w.buffers[name]
	if buffer != nil {
		params.Version = buffer.version
	}
	last, known := w.published[name]
	if w.published[name] = params; buffer == nil && len(diagnostics) == 0 {
		delete(w.published, name)
	}
	if known && reflect.DeepEqual(last, params) {
		return
	}
	if !w.client.TextDocument.PublishDiagnostics.VersionSupport {
		params.Version = nil
	}
	w.client.notify("textDocument/publishDiagnostics", params)
}

// union leaves out what another chart has said, whose witness differs but not its first line.
func union(said, more []diagnostic) []diagnostic {
	earlier := said
	for _, d := range more {
		if !slices.ContainsFunc(earlier, d.saysTheSame) {
			said = append(said, d)
		}
	}
	return said
}

func (d diagnostic) saysTheSame(other diagnostic) bool {
	return d.Range == other.Range && d.Code == other.Code && firstLine(d.Message) == firstLine(other.Message)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
