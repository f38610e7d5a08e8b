// Package given keeps the values that a user gives, together with where each came from.
// In its paths, "[0]" stands for the first item of a list.
package given

import (
	"slices"
	"sync"

	"github.com/chartvet/chartvet/internal/source"
	"github.com/chartvet/chartvet/internal/written"
)

// A Stack is layers in Helm's order: a later one wins. The zero Stack gives nothing.
type Stack struct {
	layers []*Layer
	values map[string]any
	keys   func() []Key
}

// NewStack merges layers as Helm does.
func NewStack(layers ...*Layer) (Stack, error) {
	s := Stack{layers, map[string]any{}, sync.OnceValue(func() []Key { return keysOf(layers) })}
	for _, l := range layers {
		var err error
		if s.values, err = l.over(s.values); err != nil {
			return Stack{}, err
		}
	}
	return s, nil
}

// Values returns the merged tree, which must not be changed.
func (s Stack) Values() map[string]any { return s.values }

// Files returns those in which values are written, each once.
func (s Stack) Files() (files []*source.File) {
	for _, l := range s.layers {
		for _, v := range append([]written.Value{l.key}, l.documents...) {
			if file := v.Span().File; file != nil && !slices.ContainsFunc(files, func(f *source.File) bool { return f.Path == file.Path }) {
				files = append(files, file)
			}
		}
	}
	return files
}

// ForHelm returns the stack as Helm can be given it: files, and the values to set on top of them.
func (s Stack) ForHelm() (files []string, rest map[string]any, err error) {
	var others []*Layer
	for _, l := range s.layers {
		if l.file != "" && others == nil {
			files = append(files, l.file)
		} else if len(l.values) > 0 {
			others = append(others, l)
		}
	}
	top, err := NewStack(others...)
	return files, top.values, err
}

// Unknown returns the paths at and below which some layer may give anything. The empty path stands for all values.
// A later layer may yet settle a value there, which IsUnknown takes into account.
func (s Stack) Unknown() (paths [][]string) {
	for _, l := range s.layers {
		paths = append(paths, l.unknown...)
	}
	return paths
}

// IsUnknown reports whether the value at a path may be anything.
func (s Stack) IsUnknown(path ...string) bool {
	return s.unsettled(path, func(unknown []string) bool { return startsWith(path, unknown) })
}

// HoldsUnknown reports whether the value at a path, or one below it, may be anything.
func (s Stack) HoldsUnknown(path ...string) bool {
	return s.unsettled(path, func(unknown []string) bool { return startsWith(path, unknown) || startsWith(unknown, path) })
}

func (s Stack) unsettled(path []string, touches func(unknown []string) bool) bool {
	for _, l := range slices.Backward(s.layers) {
		if slices.ContainsFunc(l.unknown, touches) {
			return true
		}
		if v, _ := at(l.values, path); !isMap(v) {
			return false
		}
	}
	return false
}
