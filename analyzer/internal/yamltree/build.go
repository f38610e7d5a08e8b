package yamltree

import (
	"math"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A builder hangs each line below its parents.
type builder struct {
	*Reader
	tree  *Tree
	stack []level
}

// A level is a node that later lines may belong to.
type level struct {
	Edge
	depth     int
	shallower int // the index of the nearest earlier level that is less deep
}

const documentDepth = -1

// depthOf orders nodes by their columns. An item may stand in the column of its key.
func depthOf(n *Node) int {
	if n.Form == Item || n.Form == Splice && n.Kind == value.Slice {
		return 2*n.Column + 1
	}
	return 2 * n.Column
}

// above returns the index of the nearest level from i down that is less deep than depth, or -1.
func (b *builder) above(i, depth int) int {
	for i >= 0 && b.stack[i].depth >= depth {
		i = b.stack[i].shallower
	}
	return i
}

func (b *builder) push(e Edge, depth int) {
	e.Node.Guard = e.Guard
	b.stack = append(b.stack, level{e, depth, b.above(len(b.stack)-1, depth)})
}

// parents returns the nearest levels that are less deep than depth, each with where it is the one, given that g holds.
func (b *builder) parents(g bdd.Guard, depth int) (all []Edge) {
	s := b.space
	for i := b.above(len(b.stack)-1, depth); i >= 0 && g != bdd.False; i = b.above(i-1, depth) {
		s.Spend(1)
		if s.Implies(g, b.stack[i].Guard) {
			return append(all, Edge{g, b.stack[i].Node})
		}
		if here := s.And(g, b.stack[i].Guard); here != bdd.False {
			all, g = append(all, Edge{here, b.stack[i].Node}), s.And(g, here.Not())
		}
	}
	return all
}

// attach adds a node to its parents, and returns those.
func (b *builder) attach(g bdd.Guard, n *Node, depth int) []Edge {
	parents := b.parents(g, depth)
	for _, parent := range parents {
		parent.Children = append(parent.Children, Edge{parent.Guard, n})
	}
	return parents
}

func (b *builder) doubt(g bdd.Guard, at Origin, prints ...value.Value) {
	if g != bdd.False {
		b.tree.Doubts = append(b.tree.Doubts, Doubt{Guard: g, At: at, Prints: prints})
	}
}

// addLine takes a line that has been split on some of its parts already.
func (b *builder) addLine(l line, splits int) {
	if l.guard == bdd.False || l.parts == nil {
		return
	}
	if splits == 0 && (l.column > 0 || !strings.HasPrefix(l.parts[0].text, Separator)) {
		if g := b.takeVerbatim(l); g == bdd.False {
			return
		} else if g != l.guard {
			l = b.within(l, g)
		}
	}
	h, undecided := b.readHead(l)
	switch {
	case undecided == bdd.True:
	case splits < budget.LineSplits:
		b.addLine(b.within(l, undecided), splits+1)
		b.addLine(b.within(l, undecided.Not()), splits+1)
		return
	default:
		b.addHole(l.guard, &Node{Form: Hole, Column: l.column, At: l.parts[0].at})
		b.doubt(l.guard, l.parts[0].at)
		return
	}
	if h.separates {
		b.push(Edge{l.guard, &Node{At: l.parts[0].at}}, documentDepth)
	}
	var owner *Node
	for _, owner = range h.dashes {
		b.attach(l.guard, owner, depthOf(owner))
		b.push(Edge{l.guard, owner}, depthOf(owner))
	}
	if h.entry != nil {
		owner = h.entry
		b.attach(l.guard, owner, depthOf(owner))
		b.push(Edge{l.guard, owner}, depthOf(owner))
		b.checkKey(l.guard, owner)
	}
	b.addRest(l.guard, h, owner)
}

// takeVerbatim deals with a line where it is inside a block scalar or a hole, and returns where it is not.
func (b *builder) takeVerbatim(l line) bdd.Guard {
	s, rest := b.space, l.guard
	for _, parent := range b.parents(l.guard, 2*l.column) {
		if continuesProse(parent, l) {
			rest = s.And(rest, parent.Guard.Not())
			parent.Children[0].parts = append(slices.Clip(parent.Children[0].parts), part{guard: bdd.True, text: " " + strings.TrimRight(l.parts[0].text, blank)})
			continue
		}
		g := s.And(parent.Guard, parent.verbatim)
		if g == bdd.False || parent.Column >= l.column {
			continue
		}
		rest = s.And(rest, g.Not())
		b.checkPadding(g, l.parts, parent.Column+1)
		if parent.Form == Hole || isBlank(l.parts) {
			continue
		}
		if len(l.parts) > 1 && parent.Children[0].Form == Block {
			b.noteJoints(g, l.parts, false)
		}
		switch last := parent.Children[len(parent.Children)-1]; {
		case last.Form == Hole && last.Guard != g: // each part of a flow collection over several lines
			b.doubt(g, l.parts[0].at)
			parent.Children = append(parent.Children, Edge{g, last.Node})
		case last.Form == Block && (last.Column == headerColumn || last.Column > l.column || !s.Implies(g, last.Guard)):
			// The first line of a block sets its indentation.
			parent.Children = append(parent.Children, Edge{g, &Node{Form: Block, Column: l.column, At: l.parts[0].at}})
		}
	}
	return rest
}

// continuesProse reports whether a line is the next one of a long plain scalar, such as a description in a CRD.
func continuesProse(parent Edge, l line) bool {
	if len(parent.Children) != 1 || parent.Column >= l.column || len(l.parts) != 1 || l.parts[0].value != nil || l.parts[0].guard != bdd.True {
		return false
	}
	first := parent.Children[0]
	return first.Form == Scalar && first.Guard == parent.Guard && first.Sample.Style == 0 && strings.Contains(first.Sample.Value, " ") &&
		first.parts[0].value == nil && continuesScalar(first.parts[0].text) && continuesScalar(l.parts[0].text)
}

// headerColumn is the column of the header of a block scalar, which tells it from the lines of that.
const headerColumn = -1

func isBlank(parts []part) bool {
	return !slices.ContainsFunc(parts, func(p part) bool { return p.value != nil || strings.Trim(p.text, blank) != "" })
}

// checkPadding doubts the collections, and the texts whose example has several lines, that are printed with their later lines left of a column.
func (b *builder) checkPadding(g bdd.Guard, parts []part, column int) {
	s := b.space
	for _, p := range parts {
		if v, ok := value.Printed(p.value, value.EncodesYAML); ok && p.pad < column && s.Kinds(v)&collections != 0 {
			b.doubt(s.And(s.And(g, p.guard), s.Truthy(v)), p.at, v)
		} else if slot := verbatimInput(p.value); slot != nil && p.pad < column && column < math.MaxInt {
			if example, _ := slot.Shows().(string); strings.Contains(strings.TrimSpace(example), "\n") {
				b.tree.Doubts = append(b.tree.Doubts, Doubt{Guard: s.And(g, p.guard), At: p.at, Example: []value.Setting{{Slot: slot, Value: example}}})
			}
		}
	}
}

const mergeKey = "<<"

// noteUnread marks the documents that are open where g holds.
func (b *builder) noteUnread(g bdd.Guard) {
	for _, open := range b.parents(g, documentDepth+1) {
		open.HasUnread = true
	}
}

func (b *builder) checkKey(g bdd.Guard, entry *Node) {
	if key, known := entry.Key.(string); known {
		if key == mergeKey || key == "null" || key == "~" {
			b.noteUnread(g)
			b.attach(g, &Node{Form: Hole, Column: entry.Column, At: entry.At}, depthOf(entry))
			b.doubt(g, entry.At)
		}
		return
	}
	for _, sample := range b.samples.spell(entry.Key) {
		if sample.Text == "" || keyEnd(sample.Text+":") != len(sample.Text) || strings.Contains(sample.Text, "\n") {
			b.doubt(b.space.And(g, sample.Guard), entry.At)
		}
	}
}

// addRest takes what follows the head of a line. owner is the last node of that, or nil.
func (b *builder) addRest(g bdd.Guard, h head, owner *Node) {
	if isBlank(h.rest) {
		return
	}
	first := h.rest[0]
	if first.guard == bdd.True && strings.HasPrefix(first.text, "#") {
		b.checkPadding(g, h.rest, math.MaxInt)
		b.noteJoints(g, h.rest, true)
		return
	}
	alone := h.entry == nil && isBlank(h.rest[1:])
	if v, ok := value.Printed(first.value, value.EncodesYAML); ok && alone {
		b.addSplice(g, v, first, h.column, owner)
		return
	}
	if h.entry == nil {
		b.noteGlue(g, h.rest)
	}
	if owner == nil && first.value != nil && b.isForeign(first.value) {
		b.addForeign(g, first, h.column)
		return
	}
	b.addScalar(g, h.rest, h.column, owner)
}

func (b *builder) addHole(g bdd.Guard, hole *Node) {
	hole.verbatim = g
	b.attach(g, hole, depthOf(hole)+1)
	b.push(Edge{g, hole}, depthOf(hole)+1)
}

// finish lists the collections, and doubts each child that does not fit the one before it.
func (b *builder) finish() {
	for _, l := range b.stack {
		if l.Children == nil {
			continue
		}
		if b.tree.Collections = append(b.tree.Collections, l.Node); l.Form == Document {
			b.tree.Documents = append(b.tree.Documents, l.Edge)
		}
		if l.Form == Splice { // it is proper only if the last element ends as these lines need
			b.doubt(l.Children[0].Guard, l.Children[0].At, l.Value)
		}
		if slices.ContainsFunc(l.Children[1:], func(e Edge) bool { return !fits(l.Children[0].Node, e.Node) }) || l.verbatim != bdd.False {
			b.checkSiblings(l.Children)
		}
	}
}

func (b *builder) checkSiblings(children []Edge) {
	s := b.space
	for i, child := range children {
		// Only those from the first misfit on matter.
		first := slices.IndexFunc(children[:i], func(e Edge) bool { return !fits(e.Node, child.Node) })
		for j, g := i-1, child.Guard; first >= 0 && j >= first && g != bdd.False; j-- {
			s.Spend(1)
			if earlier := children[j]; !fits(earlier.Node, child.Node) {
				b.doubt(s.And(g, earlier.Guard), child.At, splicedBy(earlier.Node, child.Node)...)
			} else if child.Form == Block && earlier.Column != headerColumn && earlier.Column <= child.Column {
				break
			}
			g = s.And(g, children[j].Guard.Not())
		}
	}
}

// fits reports whether a node may follow another in one collection.
func fits(earlier, later *Node) bool {
	switch {
	case earlier.Form == Hole, later.Form == Hole:
		return true
	case earlier.Form == Block && later.Form == Block:
		return earlier.Column <= later.Column
	}
	return earlier.Column == later.Column && kindOf(earlier)&kindOf(later) != 0
}

// kindOf returns the collections that a node can be a member of.
func kindOf(n *Node) value.Kind {
	switch n.Form {
	case Entry:
		return value.Map
	case Item:
		return value.Slice
	default:
		return n.Kind
	}
}
