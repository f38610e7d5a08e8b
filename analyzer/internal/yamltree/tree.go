// Package yamltree reads symbolic output as YAML, for all inputs at once.
//
// The output is cut into lines that are each there under a guard. A line's parent is the nearest earlier, shallower line
// that is there too, so a node may have several. Only block structure is read here: a real parser reads the scalars.
package yamltree

import (
	"text/template/parse"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/source"
)

// A Form says what a node is.
type Form uint8

// The forms.
const (
	Document Form = iota
	Entry         // of a map
	Item          // of a list
	Scalar        // or a flow collection on one line
	Block         // the header of a block scalar
	Splice        // a map or a list that toYaml prints, with at least one element
	Hole          // text that is not known, or not understood. The collection around it is open
)

// A Node is a part of a document.
type Node struct {
	Form Form
	// Guard holds where a node that can have children is there, below whichever parent.
	Guard  bdd.Guard
	Column int
	At     Origin
	// Key is that of an entry: a string, or a frozen value that inputs decide.
	Key value.Value
	// Value is what a splice prints.
	Value value.Value
	// Kind is that of a splice: Map, Slice, or both if only the user knows.
	Kind value.Kind
	// Sample is a scalar as it reads with the defaults, or with a made-up word if IsMadeUp is set.
	Sample   *yaml.Node
	IsMadeUp bool
	// HasUnread is set for a document with an alias, a merge key or a flow collection over several lines, which are holes.
	HasUnread bool
	// Children are in the order of the text. See also Members.
	Children []Edge

	parts     []part    // of a scalar
	isEncoded bool      // it stands inside a splice, so that its one part is data and not text
	elements  []Edge    // of a splice or a flow collection
	verbatim  bdd.Guard // where deeper lines are mere text
	contents  *Contents
	readings  *[]Reading
	lines     []line // of a document, if the reader keeps them
}

// An Edge leads to a node where its guard holds.
type Edge struct {
	Guard bdd.Guard
	*Node
}

// An Origin is a place in what a node of a template prints.
type Origin struct {
	Site   source.Site
	Offset int
	// Outer is the action that prints the text in which this one stands, or nil.
	Outer *Origin
}

// Span returns the rest of the template's line, or the action that printed the place.
func (o Origin) Span() source.Span {
	if o.Site.Node.Type() != parse.NodeText {
		return o.Site.Action()
	}
	start := int(o.Site.Node.Position()) + o.Offset
	number, _ := o.Site.File.Position(start)
	return source.Span{File: o.Site.File, Start: start, End: max(start, o.Site.File.Line(number).End)}.Trimmed()
}

// Outermost returns the node of the file itself.
func (o Origin) Outermost() source.Site {
	for o.Outer != nil {
		o = *o.Outer
	}
	return o.Site
}

// A Doubt is a place where the output may be wrong. Only a real parser can tell, in an assignment that meets the guard.
type Doubt struct {
	Guard bdd.Guard
	At    Origin
	// Prints are the collections that must have several elements to show it.
	Prints []value.Value
	// Example has the proper values that show it, if it takes some. Most are the chart's own.
	Example []value.Setting
}

// A Placement is where a splice stands among the lines around it.
type Placement struct {
	Splice  *Node
	Parents []Edge
	// Before lists the nodes that can end the line before it.
	Before []Edge
}

// A Tree is the output of a file, or a text that is given to fromYaml.
type Tree struct {
	Documents []Edge
	// Collections lists the nodes that have children.
	Collections []*Node
	// Doubts lists where the text may not parse.
	Doubts     []Doubt
	Placements []Placement
	Glued      []Glue
	Joints     []Joint
}

// A Reader reads the texts of one space.
type Reader struct {
	// KeepsLines lets Lines answer for the documents that are read from now on.
	KeepsLines bool
	space      *value.Space
	samples    speller
	parsed     map[string]*yaml.Node
	oneLine    map[value.Value]bool
	decoded    map[uint64]value.Value
	typical    map[uint64][]value.Alt
	// standIns has the word for each input that a user supplies.
	standIns  map[*value.Slot]string
	unchanced bdd.Notes[bdd.Guard] // one more than what withoutChance gives
}

// NewReader returns a reader.
func NewReader(s *value.Space) *Reader {
	r := &Reader{
		space: s, parsed: map[string]*yaml.Node{}, oneLine: map[value.Value]bool{}, decoded: map[uint64]value.Value{},
		typical: map[uint64][]value.Alt{}, standIns: map[*value.Slot]string{},
	}
	r.samples = speller{space: s, known: map[value.Value][]Spelling{}, spellTerm: r.sampleTerm, alike: readAlike}
	return r
}

// Read returns the tree of a frozen text that is there where g holds.
func (r *Reader) Read(text value.Value, g bdd.Guard) *Tree {
	lx := lexer{Reader: r}
	lx.begin(&line{guard: g})
	lx.print(g, text, nil, 0)
	b := builder{Reader: r, tree: &Tree{}}
	b.push(Edge{g, &Node{}}, documentDepth)
	for _, l := range lx.lines {
		if r.KeepsLines {
			b.keep(*l)
		}
		if l.guard != bdd.False && l.parts != nil {
			b.addLine(*l, 0)
		}
	}
	b.finish()
	return b.tree
}

// Open returns where a collection may have members that are not known.
func (r *Reader) Open(n *Node) bdd.Guard {
	open := bdd.False
	for _, child := range n.Children {
		if child.Form == Hole || child.Form == Splice && !value.IsPlain(child.Value) {
			open = r.space.Or(open, child.Guard)
		}
	}
	return open
}
