package yamltree

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// Contents are what stands below a node, however it is written: in lines, in a flow collection or by toYaml.
type Contents struct {
	// Members are the entries with known keys, and the items.
	Members []Edge
	// Set holds where it is not null.
	Set bdd.Guard
	// IsCollection is set if it is a map or a list on some input, be it an empty one.
	IsCollection bool
	// Unseen holds where it may have more members, or be a scalar that is not known. A default that is printed whole is taken as it is.
	Unseen bdd.Guard
}

// Contents returns those of an entry, an item or a document.
func (r *Reader) Contents(n *Node) *Contents {
	if n.contents != nil {
		return n.contents
	}
	s, c := r.space, &Contents{}
	all := r.Members(n)
	if slices.ContainsFunc(n.Children, isInventedSplice) { // it only starts as a copy of a default
		all = n.Children
	}
	if s.Spend(len(all)); !slices.ContainsFunc(all, func(e Edge) bool { return !isMember(e.Node) }) {
		c.Members = all
	}
	for _, e := range all {
		if e.Form != Scalar || e.Sample.Tag != nullTag {
			c.Set = s.Or(c.Set, e.Guard)
		}
		c.IsCollection = c.IsCollection || kindOf(e.Node) != 0 || e.Form == Scalar && e.Sample.Kind != yaml.ScalarNode
		switch {
		case isMember(e.Node):
			if len(c.Members) < len(all) {
				c.Members = append(c.Members, e)
			}
		case e.Form == Splice:
			c.Unseen = s.Or(c.Unseen, s.And(e.Guard, r.unseenIn(e.Value)))
		case e.Form == Scalar && e.Sample.Kind != yaml.ScalarNode:
			for _, element := range flowElements(e.Node) {
				c.Members = append(c.Members, Edge{e.Guard, element.Node})
			}
		case e.Form != Scalar || e.IsMadeUp:
			c.Unseen = s.Or(c.Unseen, e.Guard)
		}
	}
	n.contents = c
	return c
}

func isInventedSplice(e Edge) bool {
	slot := value.SlotOf(e.Value)
	return slot != nil && slot.Invented
}

func isMember(n *Node) bool {
	key, named := n.Key.(string)
	return n.Form == Item || n.Form == Entry && named && key != mergeKey
}

// unseenIn returns where a frozen collection has elements that a user has added, or that are not known.
func (r *Reader) unseenIn(v value.Value) (unseen bdd.Guard) {
	s := r.space
	var sources []value.Alt
	switch _, isTerm := v.(*value.Term); {
	case value.IsPlain(v):
	case s.Kinds(v) == value.Map:
		_, sources = s.Keys(v)
	case isTerm:
		sources = []value.Alt{{Guard: bdd.True, Value: v}}
	default:
		for _, item := range s.Items(v) {
			if item.Spliced {
				sources = append(sources, value.Alt{Guard: item.Guard, Value: item.Value})
			}
		}
	}
	for _, source := range sources {
		if slot := value.SlotOf(source.Value); slot == nil || slot.Undetermined() || slot.Invented {
			unseen = s.Either(unseen, source.Guard)
		} else if !value.IsTrue(slot.Default) {
			unseen = s.Either(unseen, s.And(source.Guard, s.Truthy(source.Value)))
		}
	}
	return unseen
}

// flowElements returns the entries or the items of a flow collection, as it reads with the defaults.
func flowElements(flow *Node) []Edge {
	if flow.elements != nil {
		return flow.elements
	}
	element := func(form Form, key value.Value, content *yaml.Node) {
		scalar := &Node{Form: Scalar, At: flow.At, Sample: content, IsMadeUp: strings.Contains(content.Value, Filler)}
		flow.elements = append(flow.elements, Edge{bdd.True, &Node{Form: form, At: flow.At, Key: key, Children: []Edge{{bdd.True, scalar}}}})
	}
	for i, content := range flow.Sample.Content {
		if flow.Sample.Kind == yaml.SequenceNode {
			element(Item, nil, content)
		} else if i%2 == 1 {
			element(Entry, flow.Sample.Content[i-1].Value, content)
		}
	}
	return flow.elements
}

// Prints returns the frozen values that a scalar or a splice is made of.
func (n *Node) Prints() (values []value.Value) {
	if n.Form == Splice {
		return []value.Value{n.Value}
	}
	for _, p := range n.parts {
		if p.value != nil {
			values = append(values, p.value)
		}
	}
	return values
}

// Bare returns an input that is all of a scalar, with no quotes around it, and where that is so. It may be nil.
func (n *Node) Bare() (*value.Slot, bdd.Guard) {
	if n.Form != Scalar || n.isEncoded || len(n.parts) != 1 {
		return nil, bdd.False
	}
	for _, alt := range value.Alts(n.parts[0].value) {
		if slot := verbatimInput(alt.Value); slot != nil {
			return slot, alt.Guard
		}
	}
	return nil, bdd.False
}

// verbatimInput returns the key of the values that a printed value is, or nil.
func verbatimInput(printed value.Value) *value.Slot {
	if inner, ok := value.Printed(printed, value.KeepsText); ok {
		printed = inner
	}
	if slot := value.SlotOf(printed); slot != nil && slot.Role == value.ValuesKey {
		return slot
	}
	return nil
}
