package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/near"
	"github.com/chartvet/chartvet/internal/yamlerror"
)

// A reader takes a YAML tree apart, and collects all that is wrong with it.
// Decoding into structs would lose the lines, and read the version 1.30 as the number 1.3.
type reader struct {
	file string
	errs []error
}

func (r *reader) failf(line int, format string, args ...any) {
	r.errs = append(r.errs, fmt.Errorf("%s:%d: %s", r.file, line, fmt.Sprintf(format, args...)))
}

// document returns the file's one document, or nil.
func (r *reader) document(data []byte) (root *yaml.Node) {
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var n yaml.Node
		switch err := decoder.Decode(&n); {
		case errors.Is(err, io.EOF):
			if _, err := bounded.YAMLSize(data, maxSize); err != nil {
				r.failf(1, "%v", err)
				return nil
			}
			return root
		case err != nil:
			r.errs = append(r.errs, yamlerror.Find(r.file, data))
			return nil
		case isNull(n.Content[0]):
		case root != nil:
			r.failf(n.Line, "a second YAML document starts here; the file must have one")
		default:
			root = n.Content[0]
		}
	}
}

func isNull(n *yaml.Node) bool { return n.ShortTag() == "!!null" }

func resolved(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return n.Alias
	}
	return n
}

// fields maps each key that a mapping may have to what reads its value.
type fields map[string]func(value *yaml.Node)

// mapping reads the entries in the file's order, but for empty ones. noun is what errors call a key.
func (r *reader) mapping(n *yaml.Node, what, noun string, known fields) {
	if n.Kind != yaml.MappingNode {
		r.failf(n.Line, "%s must be a mapping, with entries such as \"%s: …\"", what, noun)
		return
	}
	seen := map[string]int{}
	for pair := range slices.Chunk(n.Content, 2) {
		key, value := pair[0], resolved(pair[1])
		switch read := known[key.Value]; {
		case read == nil:
			r.failf(key.Line, "unknown %s %q; %s", noun, key.Value, suggestion(key.Value, slices.Sorted(maps.Keys(known))))
		case seen[key.Value] > 0:
			r.failf(key.Line, "%s is given twice, first on line %d", key.Value, seen[key.Value])
		case !isNull(value):
			read(value)
		}
		seen[key.Value] = key.Line
	}
}

func suggestion(name string, candidates []string) string {
	meant := near.Name(name, candidates)
	if i := slices.IndexFunc(candidates, func(c string) bool { return strings.EqualFold(c, name) }); i >= 0 {
		meant = candidates[i]
	}
	if meant != "" {
		return "did you mean " + meant + "?"
	}
	return "use one of " + strings.Join(candidates, ", ")
}

// list returns the items of a sequence.
func (r *reader) list(n *yaml.Node, what string) (items []*yaml.Node) {
	if n.Kind != yaml.SequenceNode {
		r.failf(n.Line, "%s must be a list", what)
		return nil
	}
	for _, item := range n.Content {
		items = append(items, resolved(item))
	}
	return items
}

// scalar returns a value as it was typed, after check has accepted it or put it in its proper form.
func (r *reader) scalar(n *yaml.Node, what string, check func(string) (string, error)) string {
	switch {
	case n.Kind != yaml.ScalarNode:
		r.failf(n.Line, "%s must be a single value", what)
	case n.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.Tag, "!!"):
		r.failf(n.Line, "%s: put quotes around a value that starts with !", what)
	default:
		text, err := check(strings.TrimSpace(n.Value))
		if err != nil {
			r.failf(n.Line, "%s: %v", what, err)
		}
		return text
	}
	return ""
}

func (r *reader) scalars(n *yaml.Node, what string, check func(string) (string, error)) (all []string) {
	for _, item := range r.list(n, what) {
		all = append(all, r.scalar(item, "an entry of "+what, check))
	}
	return all
}

func oneOf(choices ...string) func(string) (string, error) {
	return func(text string) (string, error) {
		if i := slices.IndexFunc(choices, func(c string) bool { return strings.EqualFold(c, text) }); i >= 0 {
			return choices[i], nil
		}
		return "", fmt.Errorf("%q is not one of %s", text, strings.Join(choices, ", "))
	}
}
