// Package valueschema reads values.schema.json: for hints about proper values, and to test a witness.
package valueschema

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/internal/source"
)

// A Node is what a schema says about one value. All methods accept nil, which says nothing.
// It gives hints only; a Validator has the last word.
type Node struct {
	root  map[string]any
	parts []map[string]any // the subschemas that may apply
}

// Read returns the root of a schema, or nil if there is none or it is not JSON.
func Read(file *source.File) *Node {
	var root map[string]any
	if file == nil || json.Unmarshal([]byte(file.Text), &root) != nil {
		return nil
	}
	return (&Node{root: root}).of([]any{root})
}

func (n *Node) of(subschemas []any) *Node {
	found := &Node{root: n.root}
	for i := 0; i < len(subschemas) && len(found.parts) < budget.SchemaParts; i++ {
		part, ok := subschemas[i].(map[string]any)
		if !ok {
			continue
		}
		found.parts = append(found.parts, part)
		if ref, ok := part["$ref"].(string); ok && strings.HasPrefix(ref, "#") {
			subschemas = append(subschemas, n.resolve(ref))
		}
		for _, keyword := range []string{"allOf", "anyOf", "oneOf"} {
			list, _ := part[keyword].([]any)
			subschemas = append(subschemas, list...)
		}
	}
	if found.parts == nil {
		return nil
	}
	return found
}

func (n *Node) resolve(ref string) any {
	var at any = n.root
	for _, key := range strings.Split(ref, "/")[1:] {
		table, _ := at.(map[string]any)
		at = table[key]
	}
	return at
}

// each returns the values that the node's parts give a keyword, with lists opened.
func (n *Node) each(keyword string) (all []any) {
	if n == nil {
		return nil
	}
	for _, part := range n.parts {
		switch v := part[keyword].(type) {
		case nil:
		case []any:
			all = append(all, v...)
		default:
			all = append(all, v)
		}
	}
	return all
}

func (n *Node) strings(keyword string) (all []string) {
	for _, v := range n.each(keyword) {
		if text, ok := v.(string); ok {
			all = append(all, text)
		}
	}
	return all
}

// Property returns the node for a key of a map.
func (n *Node) Property(key string) *Node {
	if n == nil {
		return nil
	}
	var found []any
	for _, properties := range n.each("properties") {
		if table, _ := properties.(map[string]any); table[key] != nil {
			found = append(found, table[key])
		}
	}
	if found == nil {
		found = n.each("additionalProperties")
	}
	return n.of(found)
}

// Items returns the node for the items of a list.
func (n *Node) Items() *Node {
	if n == nil {
		return nil
	}
	return n.of(n.each("items"))
}

// Types returns the JSON types that the value may have, or none if that is open.
func (n *Node) Types() []string { return n.strings("type") }

// Required returns the keys that a map may have to hold.
func (n *Node) Required() []string { return n.strings("required") }

// Declared returns, sorted, the keys that the schema names for a map.
func (n *Node) Declared() (keys []string) {
	for _, properties := range n.each("properties") {
		table, _ := properties.(map[string]any)
		keys = slices.AppendSeq(keys, maps.Keys(table))
	}
	slices.Sort(keys)
	return keys
}

// Examples returns values that the schema itself offers.
func (n *Node) Examples() []any {
	return slices.Concat(n.each("const"), n.each("enum"), n.each("examples"), n.each("minimum"))
}

// Demands returns the patterns and the least lengths that the schema asks of a text.
func (n *Node) Demands() []any { return slices.Concat(n.each("pattern"), n.each("minLength")) }
