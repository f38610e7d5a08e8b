package bounded

import "fmt"

// maxDepth keeps short whatever recurses over decoded data, or builds the path to each of its parts.
const maxDepth = 200

// Entries counts the keys and list items of decoded YAML or JSON. It fails if they nest too deeply.
func Entries(tree any) (int, error) {
	if count, ok := entries(tree, maxDepth); ok {
		return count, nil
	}
	return 0, fmt.Errorf("nested deeper than the limit of %d levels", maxDepth)
}

func entries(tree any, levels int) (count int, ok bool) {
	add := func(child any) bool {
		if levels == 0 {
			return false
		}
		below, ok := entries(child, levels-1)
		count += 1 + below
		return ok
	}
	switch tree := tree.(type) {
	case map[string]any:
		for _, child := range tree {
			if !add(child) {
				return 0, false
			}
		}
	case []any:
		for _, child := range tree {
			if !add(child) {
				return 0, false
			}
		}
	}
	return count, true
}
