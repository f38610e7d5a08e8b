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
	return known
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

// Paths returns those at which the layer gives something other than a map.
func (l *Layer) Paths() (paths [][]string) {
	var walk func(path []string, tree any)
	walk = func(path []string, tree any) {
		if !isMap(tree) {
			paths = append(paths, path)
			return
		}
		for key, v := range children(tree) {
			walk(below(path, key), v)
		}
	}
	walk(nil, l.values)
	return paths
}
