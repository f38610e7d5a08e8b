// Package written reads YAML as it was typed, and says where in its file each part stands.
package written

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/internal/source"
)

// A Value is a document, an entry of a mapping or an item of a list. The zero Value is one that is absent.
type Value struct {
	// Name is its key as Helm reads it, or "[0]" for the first item of a list.
	Name string
	// Node is never an alias.
	Node *yaml.Node
	// Borrowed is set if an alias or a merge key brings it here, so that it is written elsewhere.
	Borrowed bool

	key, typed *yaml.Node // typed may be an alias
	in         *text
}

// A text is YAML that fills a file, or a string in one.
type text struct {
	file *source.File
	// lines and indent say where a literal block starts. Other strings keep no lines, so all their parts stand at whole.
	lines, indent int
	whole         source.Span
	aliased       map[*yaml.Node]bool
	// byName has a map[string]Value for each collection that has been looked into.
	byName sync.Map
}

// Documents returns those of a file, up to the first that does not parse. Its aliases must have passed bounded.YAMLSize.
func Documents(file *source.File) ([]Value, error) { return (&text{file: file}).read(file.Text) }

// Embedded returns the documents that a string holds.
func (v Value) Embedded() ([]Value, error) {
	inner := &text{file: v.in.file, whole: v.Span()}
	if v.Node.Style&yaml.LiteralStyle != 0 && v.in.whole.File == nil {
		inner.lines, inner.whole = v.in.lines+v.Node.Line, source.Span{}
		for i, line := range strings.Split(v.Node.Value, "\n") {
			if line != "" {
				inner.indent = max(0, len(v.in.file.Line(inner.lines+1+i).Text())-len(line))
				break
			}
		}
	}
	return inner.read(v.Node.Value)
}

func (t *text) read(content string) (documents []Value, err error) {
	t.aliased = map[*yaml.Node]bool{}
	for decoder := yaml.NewDecoder(strings.NewReader(content)); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return documents, err
		}
		t.noteAliases(&document)
		documents = append(documents, Value{in: t}.child("", nil, document.Content[0]))
	}
}

func (t *text) noteAliases(n *yaml.Node) {
	if n.Kind == yaml.AliasNode {
		t.aliased[n.Alias] = true
	}
	for _, child := range n.Content {
		t.noteAliases(child)
	}
}

func (v Value) child(name string, key, typed *yaml.Node) Value {
	child := Value{Name: name, Node: typed, Borrowed: v.Borrowed || v.IsAlias(), key: key, typed: typed, in: v.in}
	if typed.Kind == yaml.AliasNode {
		child.Node = typed.Alias
	}
	return child
}

// IsAlias reports whether the value is written as an alias.
func (v Value) IsAlias() bool { return v.typed != v.Node }

// Is reports whether the value is there, and of a kind.
func (v Value) Is(kind yaml.Kind) bool { return v.Node != nil && v.Node.Kind == kind }

// Text returns a scalar as it was typed, without quotes. It is empty for null and for what is no scalar.
func (v Value) Text() string {
	if !v.Is(yaml.ScalarNode) || v.Node.Tag == "!!null" {
		return ""
	}
	return v.Node.Value
}

// LineComment returns the comment behind an entry of a mapping.
func (v Value) LineComment() string { return v.key.LineComment + v.typed.LineComment }

// Entries returns those of a mapping, with what merge keys bring. Of two with one name, the later counts.
func (v Value) Entries() (entries []Value) {
	if !v.Is(yaml.MappingNode) {
		return nil
	}
	for pair := range slices.Chunk(v.Node.Content, 2) {
		entry := v.child(nameOf(pair[0]), pair[0], pair[1])
		if pair[0].Tag != "!!merge" {
			entries = append(entries, entry)
			continue
		}
		entry.Borrowed = true
		entries = append(entries, entry.Entries()...)
		for _, merged := range slices.Backward(entry.Items()) {
			entries = append(entries, merged.Entries()...)
		}
	}
	return entries
}

// nameOf follows Helm, which reads YAML 1.1.
func nameOf(key *yaml.Node) string {
	if key.Kind == yaml.AliasNode {
		key = key.Alias
	}
	if key.Style == 0 {
		switch key.Value {
		case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "True", "TRUE":
			return "true"
		case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "False", "FALSE":
			return "false"
		}
	}
	return key.Value
}

// Items returns those of a list.
func (v Value) Items() (items []Value) {
	if v.Is(yaml.SequenceNode) {
		for i, item := range v.Node.Content {
			items = append(items, v.child(ItemName(i), nil, item))
		}
	}
	return items
}

// ItemName returns what stands for an item of a list in a path.
func ItemName(index int) string { return "[" + strconv.Itoa(index) + "]" }

// Dotted spells a path as a.b[0].c.
func Dotted(path []string) string { return strings.ReplaceAll(strings.Join(path, "."), ".[", "[") }

// Children returns the entries or the items.
func (v Value) Children() []Value { return append(v.Entries(), v.Items()...) }

// Get returns what lies at a path below the value.
func (v Value) Get(path ...string) Value {
	for _, name := range path {
		if v.Node == nil {
			break
		}
		child := v.in.childrenOf(v.Node)[name]
		child.Borrowed = child.Node != nil && (child.Borrowed || v.Borrowed || v.IsAlias())
		v = child
	}
	return v
}

func (t *text) childrenOf(n *yaml.Node) map[string]Value {
	if known, ok := t.byName.Load(n); ok {
		return known.(map[string]Value)
	}
	children := map[string]Value{}
	for _, child := range (Value{Node: n, typed: n, in: t}).Children() {
		children[child.Name] = child
	}
	t.byName.Store(n, children)
	return children
}

// HoldsAnchor reports whether the value, or one below it, defines an anchor that an alias uses.
func (v Value) HoldsAnchor() bool { return v.in.holdsAnchor(v.typed) }

func (t *text) holdsAnchor(n *yaml.Node) bool {
	return t.aliased[n] || len(t.aliased) > 0 && slices.ContainsFunc(n.Content, t.holdsAnchor)
}

// YAML returns the value as a document of its own, with its aliases written out.
func (v Value) YAML() ([]byte, error) { return yaml.Marshal(expanded(v.Node)) }

func expanded(n *yaml.Node) *yaml.Node {
	if n.Kind == yaml.AliasNode {
		return expanded(n.Alias)
	}
	out := &yaml.Node{Kind: n.Kind, Style: n.Style, Tag: n.Tag, Value: n.Value}
	if n.Tag == "!!null" {
		out.Value = "null" // an empty one would get quotes within braces
	}
	if n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		out.Style = yaml.DoubleQuotedStyle // the encoder does not keep all white space of a block
	}
	for _, child := range n.Content {
		out.Content = append(out.Content, expanded(child))
	}
	return out
}
