package chart

import (
	"reflect"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/internal/source"
	"github.com/chartvet/chartvet/internal/written"
)

// A Key is a key of values.yaml as it is written.
type Key struct {
	Name string
	// Shared is set if an anchor on it or below it lets other keys have its content.
	Shared bool
	// Below holds the keys of its value, if that is a map. Of two equal ones it has the last, and none that come from an alias.
	Below map[string]*Key
	// Repeats is an earlier key of the same name in the same mapping, or nil.
	Repeats *Key

	entry written.Value
}

// Keys returns the root of the keys of values.yaml, which has no name. It is empty if the file cannot be read.
func (c *Chart) Keys() *Key {
	root := &Key{Below: map[string]*Key{}}
	if c.ValuesFile == nil {
		return root
	}
	// Helm 4 merges all the documents of the file.
	documents, _ := written.Documents(c.ValuesFile)
	for _, document := range documents {
		root.merge(readKey(document, false))
	}
	return root
}

func (k *Key) merge(later *Key) {
	k.Shared = k.Shared || later.Shared
	for name, key := range later.Below {
		if earlier := k.Below[name]; earlier != nil && earlier.Below != nil && key.Below != nil {
			earlier.merge(key)
		} else {
			k.Below[name] = key
		}
	}
}

func readKey(v written.Value, anchored bool) *Key {
	if v.IsAlias() {
		return &Key{Name: v.Name, Shared: anchored, entry: v}
	}
	anchored = anchored || v.Node.Anchor != ""
	k := &Key{Name: v.Name, Shared: anchored || v.HoldsAnchor(), entry: v}
	if v.Is(yaml.MappingNode) {
		k.Below = map[string]*Key{}
	}
	for _, child := range v.Children() {
		if child.Borrowed {
			continue
		}
		below := readKey(child, anchored)
		if k.Shared = k.Shared || below.Shared; k.Below != nil {
			below.Repeats, k.Below[below.Name] = k.Below[below.Name], below
		}
	}
	return k
}

// Compare orders keys by their place in the file.
func (k *Key) Compare(other *Key) int { return k.At().Start - other.At().Start }

// At returns where the key is written. The root, and nil, are nowhere.
func (k *Key) At() source.Span {
	if k == nil {
		return source.Span{}
	}
	return k.entry.KeySpan()
}

// Written returns its value.
func (k *Key) Written() written.Value { return k.entry }

// SaysTheSame reports whether two keys have the same value.
func (k *Key) SaysTheSame(other *Key) bool {
	var a, b any
	return k.entry.Node.Decode(&a) == nil && other.entry.Node.Decode(&b) == nil && reflect.DeepEqual(a, b)
}

// Find returns the key at a path below this one, or nil.
func (k *Key) Find(path ...string) *Key {
	for _, name := range path {
		if k = k.Below[name]; k == nil {
			break
		}
	}
	return k
}
