package given

import (
	"regexp"
	"slices"
)

// WithPlaceholders returns the layer without the values in which a placeholder, such as ${DOMAIN}, is yet to be filled.
// Those become unknown, and so does the whole of a list that holds one. Their keys are still listed.
func (l *Layer) WithPlaceholders(placeholder *regexp.Regexp) *Layer {
	known := &Layer{documents: l.documents, placeholder: placeholder}
	if known.values = known.withoutPlaceholders(nil, l.values); known.unknown == nil {
		return l
	}
	known.filled = known.fill(l.values).(map[string]any)
	return known
}

const standIn = "example"

func (l *Layer) fill(tree any) any {
	switch tree := tree.(type) {
	case string:
		return l.placeholder.ReplaceAllLiteralString(tree, standIn)
	case []any:
		list := make([]any, len(tree))
		for i, item := range tree {
			list[i] = l.fill(item)
		}
		return list
	case map[string]any:
		table := map[string]any{}
		for key, v := range children(tree) {
			table[l.fill(key).(string)] = l.fill(v)
		}
		return table
	}
	return tree
}

// UnknownAt returns a layer that sets a key, spelt as for --set, to something unknown. Without a proper key, it may set anything.
func UnknownAt(key string) *Layer {
	set, err := Argument(Set, key+"="+standIn)
	if key == "" || err != nil {
		return Unknowable(nil)
	}
	return &Layer{unknown: leafPaths(nil, set.values), filled: set.values}
}

// WithStandIns returns the stack with a made-up text for each unknown value that is certainly set. Those stay unknown.
func (s Stack) WithStandIns() (_ Stack, differs bool) {
	layers := slices.Clone(s.layers)
	for i, l := range layers {
		if l.filled != nil {
			copied := *l
			copied.values, copied.filled = l.filled, nil
			layers[i], differs = &copied, true
		}
	}
	if !differs {
		return s, false
	}
	filled, err := NewStack(layers...)
	return filled, err == nil
}

func (l *Layer) withoutPlaceholders(path []string, table map[string]any) map[string]any {
	known := map[string]any{}
	for key, v := range children(table) {
		inner, isMap := v.(map[string]any)
		switch {
		case l.placeholder.MatchString(key):
			l.unknown = append(l.unknown, slices.Clone(path))
		case isMap:
			known[key] = l.withoutPlaceholders(below(path, key), inner)
		case l.holdsPlaceholder(v):
			l.unknown = append(l.unknown, below(path, key))
		default:
			known[key] = v
		}
	}
	return known
}

func (l *Layer) holdsPlaceholder(tree any) bool {
	for key, child := range children(tree) {
		if l.placeholder.MatchString(key) || l.holdsPlaceholder(child) {
			return true
		}
	}
	text, _ := tree.(string)
	return l.placeholder.MatchString(text)
}

// leafPaths returns those at which a tree has something other than a map.
func leafPaths(path []string, tree any) (paths [][]string) {
	if !isMap(tree) {
		return [][]string{path}
	}
	for key, v := range children(tree) {
		paths = append(paths, leafPaths(below(path, key), v)...)
	}
	return paths
}
