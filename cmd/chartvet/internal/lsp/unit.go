package lsp

import (
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/chartvet/chartvet/internal/chart"
)

// A unit is what is analysed as one: a chart, a plain template or a configuration.
type unit struct {
	root  string
	plain bool
	// configuration is set if root is a file that may hold values or releases. Such a unit is plain too, as it is no chart.
	configuration bool

	// These belong to the workspace's lock.
	run         *run
	disk        int      // counts the changes on disk
	edited      string   // the file of the last edit
	sources     []string // the root, file:// dependencies and configured values files
	failed      bool
	released    bool // no buffer was open in it, so only the diagnostics were kept
	diagnostics map[string][]diagnostic
	late        map[string]lateDiagnostics // by buffer

	loaded atomic.Pointer[loadedCharts] // the last state that could be read

	// work lets one run or query at a time use the loader and the snapshots, which share the loaded chart.
	work   sync.Mutex
	loader loader
}

func newUnit(root string, plain bool) *unit {
	return &unit{root: root, plain: plain, sources: []string{root}}
}

// rootOf returns the nearest chart above a file, or else the file itself if it is named like a Go template.
// Other files are left alone: much YAML has braces that are not Go's.
func rootOf(name string) (root string, plain bool) {
	for below, dir := name, folderOf(name); dir != below; below, dir = dir, folderOf(dir) {
		if chart.IsFolder(dir) {
			return dir, false
		}
	}
	if slices.Contains([]string{".tmpl", ".gotmpl", ".tpl"}, path.Ext(name)) {
		return name, true
	}
	return "", false
}

func (u *unit) reads(name string) bool {
	return slices.ContainsFunc(u.sources, func(source string) bool { return within(name, source) })
}

// dependsOn reports whether a change on disk to a file or a folder can matter. What failed to load has unknown sources.
func (u *unit) dependsOn(name string) bool {
	if strings.HasPrefix(path.Base(name), ".chartvet.") {
		name = folderOf(name)
	}
	// Any file may be a ConfigMap, a patch or a chart that a release has lacked.
	return u.configuration || u.failed || u.reads(name) || slices.ContainsFunc(u.sources, func(source string) bool { return within(source, name) })
}
