// Package symbols finds what the names in templates stand for, for editors.
//
// It follows the dot and variables through with, range, dict and include. Unlike the analyzer it decides no condition,
// so it sees code that never runs, and is quick enough to run again for each key that is typed.
package symbols

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

// Item stands in a path for any item of a list or entry of a map.
const Item = "\x00"

// An Index knows where the templates of a release name values and helpers.
type Index struct {
	values *symbol
	// defines and calls hold where a helper's name is written.
	defines, calls map[string][]source.Span
	// focused holds the references in the file that the index was made for.
	focused []Reference
	cursor  cursor
}

// A Reference is a place that names a helper, or stands for a key below the root chart's .Values.
type Reference struct {
	At     source.Span
	Helper string
	Keys   []string
}

// Of indexes a release, whose root is nil outside a chart. focus, if not nil, joins the templates or replaces the one at its path.
func Of(root *chart.Chart, focus *source.Template) *Index {
	w := newWalker(focus)
	type file struct {
		*source.Template
		root meanings
	}
	var files []file
	var top meanings
	if root != nil {
		top = meanings{w.rootOf(root, w.values, func(t *source.Template, dot *symbol) {
			if focus != nil && t.Path == focus.Path {
				t = focus
			}
			files = append(files, file{t, meanings{dot}})
		})}
	}
	if focus != nil && !slices.ContainsFunc(files, func(f file) bool { return f.Template == focus }) {
		files = append(files, file{focus, top})
	}
	for _, f := range files {
		w.declare(f.Template)
	}
	for _, f := range files {
		w.enter(f.File, f.Body, f.root, f.root)
	}
	for _, f := range files {
		for _, define := range f.Defines {
			if !w.called[define] { // most helpers are written for the root
				w.enter(f.File, define.Root, f.root, f.root)
			}
		}
	}
	return w.Index
}

// declare notes the helpers of a file.
func (w *walker) declare(t *source.Template) {
	for _, define := range t.Defines {
		if h := (helper{t.File, define}); !slices.Contains(w.helpers[define.Name], h) { // a chart may be there under two aliases
			w.helpers[define.Name] = append(w.helpers[define.Name], h)
			at := nameOf(t.File, define)
			w.defines[define.Name] = append(w.defines[define.Name], at)
			w.refer(Reference{At: at, Helper: define.Name})
		}
	}
}

// nameOf finds the name of a define, whose tree starts behind the action that holds it.
func nameOf(file *source.File, define *parse.Tree) source.Span {
	body, quoted := int(define.Root.Pos), `"`+define.Name+`"`
	if start := strings.LastIndex(file.Text[:body], quoted); start >= 0 {
		return source.Span{File: file, Start: start, End: start + len(quoted)}
	}
	return source.Span{File: file, Start: body, End: body}
}

// At returns what stands at an offset in the focus. In a helper, that can be another key for each caller.
func (x *Index) At(offset int) (all []Reference) {
	for _, r := range x.focused {
		if r.At.Start <= offset && offset < r.At.End && !slices.ContainsFunc(all, func(seen Reference) bool { return slices.Equal(seen.Keys, r.Keys) }) {
			all = append(all, r)
		}
	}
	return all
}

// Helpers returns the names of all helpers, sorted.
func (x *Index) Helpers() []string { return slices.Sorted(maps.Keys(x.defines)) }

// Defines returns the name in each define of a helper, the root chart's first.
func (x *Index) Defines(helper string) []source.Span { return x.defines[helper] }

// Calls returns the name in each include and template action that calls a helper.
func (x *Index) Calls(helper string) []source.Span { return ordered(x.calls[helper]) }

// Reads returns where templates name a key, or a map above it that they use whole.
func (x *Index) Reads(keys []string) []source.Span {
	var all []source.Span
	for depth := range keys {
		for _, s := range x.matching(keys[:depth+1]) {
			if depth == len(keys)-1 {
				all = slices.Concat(all, s.passed, s.taken)
			} else if s.whole {
				all = append(all, s.taken...)
			}
		}
	}
	return ordered(all)
}

// KeysBelow returns the keys that templates read below a path, sorted.
func (x *Index) KeysBelow(keys []string) []string {
	var all []string
	for _, s := range x.matching(keys) {
		for name, below := range s.fields {
			if name != Item && name != marker && (below.passed != nil || below.taken != nil) {
				all = append(all, name)
			}
		}
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// matching returns the symbols of a path, and those of paths that have Item in the place of some keys.
func (x *Index) matching(keys []string) []*symbol {
	found := []*symbol{x.values}
	for depth, key := range keys {
		var next []*symbol
		for _, s := range found {
			if below := s.fields[key]; below != nil {
				next = append(next, below)
			}
			// One computed key at the top would otherwise read every value of the chart.
			if below := s.fields[Item]; below != nil && key != Item && depth > 0 {
				next = append(next, below)
			}
		}
		found = next
	}
	return found
}

func ordered(spans []source.Span) []source.Span {
	return slices.Compact(slices.SortedFunc(slices.Values(spans), func(a, b source.Span) int {
		return cmp.Or(strings.Compare(a.File.Path, b.File.Path), a.Start-b.Start, a.End-b.End)
	}))
}
