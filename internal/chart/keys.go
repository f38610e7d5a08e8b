package chart

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/internal/source"
)

// A Key is a key of values.yaml as it is written.
type Key struct {
	Name string
	// Shared is set if an anchor on it or below it lets other keys have its content.
	Shared bool
	// Below holds the keys of its value, if that is a map. Of two equal ones it has the last, and none that come from an alias.
	Below map[string]*Key

	file *source.File
	node *yaml.Node
}

// Keys returns the root of the keys of values.yaml, which has no name. It is empty if the file cannot be read.
func (c *Chart) Keys() *Key {
	root := &Key{Below: map[string]*Key{}}
	if c.ValuesFile == nil {
		return root
	}
	// Helm 4 merges all the documents of the file.
	for decoder := yaml.NewDecoder(strings.NewReader(c.ValuesFile.Text)); ; {
		var document yaml.Node
		if decoder.Decode(&document) != nil {
			return root
		}
		next := &Key{}
		next.read(c.ValuesFile, document.Content[0], false)
		root.merge(next)
	}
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

func (k *Key) read(file *source.File, n *yaml.Node, anchored bool) {
	anchored = anchored || n.Anchor != ""
	if k.Shared = anchored; n.Kind == yaml.MappingNode {
		k.Below = make(map[string]*Key, len(n.Content)/2)
	}
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 {
			continue
		}
		below := &Key{}
		below.read(file, child, anchored)
		k.Shared = k.Shared || below.Shared
		if n.Kind == yaml.MappingNode && n.Content[i-1].Tag != "!!merge" {
			below.Name, below.file, below.node = n.Content[i-1].Value, file, n.Content[i-1]
			k.Below[below.Name] = below
		}
	}
}

// Compare orders keys by their place in the file.
func (k *Key) Compare(other *Key) int {
	return cmp.Or(k.node.Line-other.node.Line, k.node.Column-other.node.Column)
}

// At returns where the key is written. The root, and nil, are nowhere.
func (k *Key) At() source.Span {
	if k == nil || k.node == nil {
		return source.Span{}
	}
	key := k.node
	at := k.file.Line(key.Line)
	line := []rune(at.Text()[:min(at.End-at.Start, utf8.UTFMax*key.Column)])
	at.Start += len(string(line[:min(key.Column-1, len(line))]))
	length := len(key.Value)
	if key.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		length += len(`""`)
	}
	at.End = min(at.End, at.Start+length)
	at.Start = min(at.Start, at.End)
	return at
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
