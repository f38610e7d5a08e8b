package given

import (
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/chartvet/chartvet/internal/written"
)

// children yields the entries of a map by name, or the items of a list.
func children(tree any) iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		table, _ := tree.(map[string]any)
		for _, key := range slices.Sorted(maps.Keys(table)) {
			if !yield(key, table[key]) {
				return
			}
		}
		list, _ := tree.([]any)
		for i, item := range list {
			if !yield(written.ItemName(i), item) {
				return
			}
		}
	}
}

// at follows a path through maps and lists as far as it can, and says how many steps it took.
func at(tree any, path []string) (_ any, steps int) {
	for i, name := range path {
		var present bool
		switch node := tree.(type) {
		case map[string]any:
			if _, present = node[name]; present {
				tree = node[name]
			}
		case []any:
			index, err := strconv.Atoi(strings.Trim(name, "[]"))
			if present = err == nil && index >= 0 && index < len(node); present {
				tree = node[index]
			}
		}
		if !present {
			return tree, i
		}
	}
	return tree, len(path)
}

// mapLeaves returns a copy of a tree in which change has had its way with each scalar. The tree lies at path.
func mapLeaves(path []string, tree any, change func(path []string, leaf any) any) any {
	switch tree := tree.(type) {
	case map[string]any:
		out := make(map[string]any, len(tree))
		for key, v := range tree {
			out[key] = mapLeaves(below(path, key), v, change)
		}
		return out
	case []any:
		out := make([]any, len(tree))
		for i, v := range tree {
			out[i] = mapLeaves(below(path, written.ItemName(i)), v, change)
		}
		return out
	}
	return change(path, tree)
}

func unchanged(_ []string, leaf any) any { return leaf }

func below(path []string, name string) []string { return append(slices.Clip(path), name) }

func startsWith(path, prefix []string) bool {
	return len(prefix) <= len(path) && slices.Equal(path[:len(prefix)], prefix)
}

func isMap(v any) bool {
	_, is := v.(map[string]any)
	return is
}
