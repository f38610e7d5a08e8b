package chart

import (
	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/internal/source"
)

// A Key is a key of values.yaml as it is written.
type Key struct {
	Name string
	At   source.Span
	// Shared is set if an anchor on it or below it lets other keys have its content.
	Shared bool
	// Below lists the keys of its value, if that is a map. Those that it gets from an alias are left out.
	Below []*Key
}

// Keys returns the root of the keys of values.yaml, which has no name. It is empty if the file cannot be read.
func (c *Chart) Keys() *Key {
	root := &Key{}
	var document yaml.Node
	if c.ValuesFile != nil && yaml.Unmarshal([]byte(c.ValuesFile.Text), &document) == nil && len(document.Content) > 0 {
		root.read(c.ValuesFile, document.Content[0], false)
	}
	return root
}

func (k *Key) read(file *source.File, n *yaml.Node, anchored bool) {
	anchored = anchored || n.Anchor != ""
	k.Shared = anchored
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 0 {
			continue
		}
		below := &Key{}
		below.read(file, child, anchored)
		k.Shared = k.Shared || below.Shared
		if n.Kind == yaml.MappingNode && n.Content[i-1].Tag != "!!merge" {
			below.Name, below.At = n.Content[i-1].Value, spanOfKey(file, n.Content[i-1])
			k.Below = append(k.Below, below)
		}
	}
}

func spanOfKey(file *source.File, key *yaml.Node) source.Span {
	at := file.Line(key.Line)
	line := []rune(at.Text())
	at.Start += len(string(line[:min(key.Column-1, len(line))]))
	length := len(key.Value)
	if key.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 {
		length += len(`""`)
	}
	at.End = min(at.End, at.Start+length)
	at.Start = min(at.Start, at.End)
	return at
}

// Find returns the key at a path below this one, or nil. Of two equal keys it is the last, which is the one that counts.
func (k *Key) Find(path ...string) *Key {
	for _, name := range path {
		var next *Key
		for _, below := range k.Below {
			if below.Name == name {
				next = below
			}
		}
		if k = next; k == nil {
			break
		}
	}
	return k
}
