package written

import (
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/internal/source"
)

// KeySpan returns where the key is written. An item of a list has none, so it is where the item is.
func (v Value) KeySpan() source.Span {
	if v.key == nil {
		return v.Span()
	}
	return v.in.span(v.key)
}

// Span returns where the value is written, as far as its first line goes. An absent value is nowhere.
func (v Value) Span() source.Span {
	if v.Node == nil {
		return source.Span{}
	}
	return v.in.span(v.typed)
}

// Definition is Span, but for an alias it is where the anchor's value is written.
func (v Value) Definition() source.Span { return v.in.span(v.Node) }

var (
	properties = regexp.MustCompile(`^(?:[&!]\S*\s+)+`)
	quoted     = regexp.MustCompile(`^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')`)
)

func (t *text) span(n *yaml.Node) source.Span {
	if t.whole.File != nil {
		return t.whole
	}
	at := t.file.Line(t.lines + n.Line)
	at.Start = min(at.End, t.file.Offset(t.lines+n.Line, t.indent+n.Column))
	if n.Kind == yaml.ScalarNode {
		at.Start += len(properties.FindString(at.Text()))
	}
	switch rest := at.Text(); {
	case n.Kind == yaml.AliasNode:
		at.End = min(at.End, at.Start+len("*"+n.Value))
	case n.Kind != yaml.ScalarNode:
	case n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 && quoted.MatchString(rest):
		at.End = at.Start + len(quoted.FindString(rest))
	case n.Style&^yaml.TaggedStyle == 0 && strings.HasPrefix(rest, n.Value):
		at.End = at.Start + len(n.Value)
	}
	return at
}
