package yamltree

import (
	"math"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

const collections = value.Map | value.Slice

// addSplice takes a line that holds nothing but dashes and toYaml of a value.
func (b *builder) addSplice(g bdd.Guard, v value.Value, p part, column int, owner *Node) {
	s := b.space
	for _, alt := range value.Alts(v) {
		here := s.And(g, alt.Guard)
		if kind := s.Kinds(alt.Value) & collections; kind != 0 && here != bdd.False {
			filled := s.Truthy(alt.Value)
			b.place(s.And(here, filled), &Node{Form: Splice, Column: column, At: p.at, Value: alt.Value, Kind: kind}, p.pad)
			here = s.And(here, filled.Not())
		}
		if here != bdd.False {
			one := p
			one.value = &value.Term{Op: p.value.(*value.Term).Op, Args: []value.Value{alt.Value}}
			b.addSamples(here, b.sampleUnfilled(alt.Value), []part{one}, column, owner)
		}
	}
}

func (b *builder) place(g bdd.Guard, splice *Node, pad int) {
	if g == bdd.False {
		return
	}
	if pad != splice.Column { // its first line is not above the others
		b.doubt(g, splice.At, splice.Value)
	}
	before, depth := b.parents(g, math.MaxInt), depthOf(splice)
	if splice.Kind == collections && slices.ContainsFunc(before, func(e Edge) bool { return e.Column == splice.Column && b.awaitsList(e) }) {
		depth++
	}
	b.tree.Placements = append(b.tree.Placements, Placement{splice, b.attach(g, splice, depth), before})
	// What is deeper belongs to its last element, if the user has ended that with a key that lacks its value.
	b.push(Edge{g, splice}, depth)
}

// awaitsList reports whether a node can be continued by items in its own column.
func (b *builder) awaitsList(e Edge) bool {
	return e.Form == Item || e.Form == Splice && e.Kind&value.Slice != 0 ||
		e.Form == Entry && !slices.ContainsFunc(e.Children, func(child Edge) bool { return b.space.Overlap(child.Guard, e.Guard) })
}

// Members returns the children of a node, with those of each splice in its place.
// For an input, these are what its default holds: what a user adds is taken to be proper.
func (r *Reader) Members(n *Node) []Edge {
	if !slices.ContainsFunc(n.Children, func(e Edge) bool { return e.Form == Splice }) {
		return n.Children
	}
	var members []Edge
	for _, child := range n.Children {
		if members = append(members, child); child.Form != Splice {
			continue
		}
		if child.elements == nil {
			child.elements = r.elementsOf(child.Value, child.At)
		}
		for _, element := range child.elements {
			if g := r.space.And(child.Guard, element.Guard); g != bdd.False {
				members = append(members, Edge{g, element.Node})
			}
		}
	}
	return members
}

// elementsOf returns the known entries or items of a frozen collection.
func (r *Reader) elementsOf(v value.Value, at Origin) []Edge {
	s, elements := r.space, []Edge{}
	if slot := value.SlotOf(v); slot != nil {
		v = slot.Default
	}
	if s.Kinds(v) == value.Slice {
		for _, item := range s.Items(v) {
			if !item.Spliced {
				elements = append(elements, Edge{item.Guard, &Node{Form: Item, At: at, Children: r.nodesOf(item.Value, at)}})
			} else if slot := value.SlotOf(item.Value); slot != nil {
				for _, element := range r.elementsOf(slot.Default, at) {
					elements = append(elements, Edge{item.Guard, element.Node})
				}
			}
		}
		return elements
	}
	if t, computed := v.(*value.Term); computed && !value.IsLazy(t) {
		return elements
	}
	keys, _ := s.Keys(v)
	for _, key := range keys {
		s.Spend(1)
		if field := s.Field(v, key); !value.IsUndeclared(field) {
			elements = append(elements, Edge{s.Has(v, key), &Node{Form: Entry, At: at, Key: key, Children: r.nodesOf(field, at)}})
		}
	}
	return elements
}

// nodesOf returns what stands for a frozen value inside a splice.
func (r *Reader) nodesOf(v value.Value, at Origin) (nodes []Edge) {
	s := r.space
	for _, alt := range value.Alts(v) {
		n := &Node{Form: Splice, At: at, Value: alt.Value, Kind: s.Kinds(alt.Value) & collections}
		if n.Kind == 0 {
			sample := r.sampleUnfilled(alt.Value)[0]
			n.Form, n.Sample, n.IsMadeUp = Scalar, r.parse(sample.Text), sample.IsMadeUp
			n.parts, n.isEncoded = []part{{guard: bdd.True, value: alt.Value, at: at}}, true
		}
		if n.Kind != 0 || n.Sample != nil && n.Sample.Tag != nullTag {
			nodes = append(nodes, Edge{alt.Guard, n})
		}
	}
	return nodes
}

func splicedBy(nodes ...*Node) (values []value.Value) {
	for _, n := range nodes {
		if n.Form == Splice {
			values = append(values, n.Value)
		}
	}
	return values
}
