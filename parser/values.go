package parser

import (
	"slices"

	"github.com/chartvet/chartvet/internal/given"
)

// Values holds Helm's flags for giving values.
type Values struct {
	Files     []string
	Set       []string
	SetString []string
	SetJSON   []string
	// Beneath are values that were read already, which the flags override. It serves the command, and has an internal type.
	Beneath []*given.Layer
}

// Merge reads the flags into one tree, with Helm's precedence.
func (v Values) Merge() (map[string]any, error) {
	stack, err := v.Stack()
	return stack.Values(), err
}

// Stack is Merge for the analyzer: it keeps where each value came from.
func (v Values) Stack() (given.Stack, error) {
	layers := slices.Clone(v.Beneath)
	for _, name := range v.Files {
		layer, err := given.ReadFile(name)
		if err != nil {
			return given.Stack{}, err
		}
		layers = append(layers, layer)
	}
	arguments := map[given.Flag][]string{given.SetJSON: v.SetJSON, given.Set: v.Set, given.SetString: v.SetString}
	for _, flag := range []given.Flag{given.SetJSON, given.Set, given.SetString} {
		for _, text := range arguments[flag] {
			layer, err := given.Argument(flag, text)
			if err != nil {
				return given.Stack{}, err
			}
			layers = append(layers, layer)
		}
	}
	return given.NewStack(layers...)
}
