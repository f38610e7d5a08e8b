package bounded

import (
	"bytes"
	"errors"
	"fmt"
	"io"

	"go.yaml.in/yaml/v3"
)

// YAMLSize returns about how long YAML would be with its aliases written out. It fails if that is past the limit.
// Decoders count the nodes that aliases add, but not their length, so a long string can still be repeated without end.
func YAMLSize(data []byte, limit Size) (Size, error) {
	if len(data) > int(limit) {
		return 0, tooLarge(limit)
	}
	if !mayHaveAliases(data) {
		return Size(len(data)), nil
	}
	e, total := expansion{limit, map[*yaml.Node]Size{}}, Size(0)
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); total <= limit; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return max(total, Size(len(data))), nil
		} else if err != nil {
			return 0, err
		}
		total += e.size(&document)
	}
	return 0, fmt.Errorf("its YAML aliases make it %w", tooLarge(limit))
}

// mayHaveAliases saves most files from being parsed twice: it looks for a *name that repeats a &name.
func mayHaveAliases(data []byte) bool {
	if bytes.IndexByte(data, 0) >= 0 { // UTF-16
		return bytes.IndexByte(data, '&') >= 0 && bytes.IndexByte(data, '*') >= 0
	}
	anchors := namesAfter(data, '&')
	for name := range namesAfter(data, '*') {
		if anchors[name] {
			return true
		}
	}
	return false
}

func namesAfter(data []byte, mark byte) map[string]bool {
	names := map[string]bool{}
	for {
		i := bytes.IndexByte(data, mark)
		if i < 0 {
			return names
		}
		data = data[i+1:]
		if rest := bytes.TrimLeftFunc(data, inName); len(rest) < len(data) {
			names[string(data[:len(data)-len(rest)])] = true
		}
	}
}

func inName(r rune) bool {
	return r == '-' || r == '_' || '0' <= r && r <= '9' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

type expansion struct {
	limit    Size
	anchored map[*yaml.Node]Size
}

// size stops counting just past the limit.
func (e expansion) size(n *yaml.Node) Size {
	if n.Kind == yaml.AliasNode {
		if size, complete := e.anchored[n.Alias]; complete {
			return size
		}
		return e.limit + 1 // it lies within what it names
	}
	size := Size(len(n.Value) + len(","))
	for _, child := range n.Content {
		size = min(size+e.size(child), e.limit+1)
	}
	if n.Anchor != "" {
		e.anchored[n] = size
	}
	return size
}
