package objects

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
	"github.com/chartvet/chartvet/internal/near"
)

// A MisplacedBlock is a collection from toYaml that does not land below the key which was opened for it.
type MisplacedBlock struct {
	Guard  bdd.Guard
	Object kube.Type
	Splice *yamltree.Node
	// Input is the value that it prints.
	Input *value.Slot
	// Meant is the key that was opened for it. Under is the other key that gets it, or nil if it is too shallow.
	Meant, Under *yamltree.Node
	// Marker is a key of the block, or of its first item, that shows the fault. A user would have to add it if IsAdded is set.
	Marker  string
	IsAdded bool
	IsList  bool
}

// MisplacedBlocks goes by positions and names alone, so it serves any kind and makes up no value.
func (f *File) MisplacedBlocks() (blocks []MisplacedBlock) {
	for _, p := range f.Tree.Placements {
		input := f.inputOf(p.Splice)
		if input == nil {
			continue
		}
		for _, b := range slices.Concat(f.besideKey(p, input), underOtherKey(f.space, p, input)) {
			b.Splice, b.Input = p.Splice, input
			if f.complete(&b) {
				blocks = append(blocks, b)
			}
		}
	}
	return blocks
}

// inputOf returns the first collection among the values that a splice is made from, or nil.
func (f *File) inputOf(splice *yamltree.Node) *value.Slot {
	if t, ok := splice.Value.(*value.Term); ok && (t.Slot != nil || value.IsMerge(t)) {
		for _, slot := range f.space.Operands(t) {
			if slot.Role == value.ValuesKey && slot.Kinds&splice.Kind != 0 && !slot.Fixed {
				return slot
			}
		}
	}
	return nil
}

// besideKey finds the keys that a splice follows without being deeper.
func (f *File) besideKey(p yamltree.Placement, input *value.Slot) (blocks []MisplacedBlock) {
	s := f.space
	for _, before := range p.Before {
		key := before.Node
		if key.Form != yamltree.Entry || key.Column < p.Splice.Column || p.Splice.Kind == value.Slice && key.Column == p.Splice.Column {
			continue
		}
		empty, hasOwn := before.Guard, false
		for _, child := range key.Children {
			if child.Node != p.Splice {
				empty, hasOwn = s.And(empty, child.Guard.Not()), true
			}
		}
		// A key may be null on purpose, unless it is there only for the block, or is named like it.
		if empty != bdd.False && (likeness(input, key) == sameName || s.Implies(key.Guard, s.Truthy(p.Splice.Value)) && !hasOwn && !input.Invented) {
			blocks = append(blocks, MisplacedBlock{Guard: empty, Meant: key})
		}
	}
	for _, parent := range p.Parents {
		i := slices.IndexFunc(parent.Children, func(e yamltree.Edge) bool { return e.Node == p.Splice })
		if blocks != nil || i < 1 || p.Splice.Kind != value.Map || likeness(input, parent.Node) != unlike {
			continue
		}
		// In a built-in struct, a map's keys cannot be meant as siblings of the field that it is named after.
		if sibling := parent.Children[i-1]; likeness(input, sibling.Node) == sameName {
			if _, t := f.locate(parent.Node, parent.Guard); t != nil && t.IsStruct() {
				blocks = append(blocks, MisplacedBlock{Guard: s.And(parent.Guard, sibling.Guard), Meant: sibling.Node})
			}
		}
	}
	return blocks
}

// underOtherKey finds a splice whose key depends on a switch, where one key hides another that its name points to, or the reverse.
func underOtherKey(s *value.Space, p yamltree.Placement, input *value.Slot) (blocks []MisplacedBlock) {
	meant := slices.MaxFunc(p.Parents, func(a, b yamltree.Edge) int { return likeness(input, a.Node) - likeness(input, b.Node) })
	for _, other := range p.Parents {
		if other.Form == yamltree.Entry && likeness(input, other.Node) < likeness(input, meant.Node) && s.Overlap(other.Node.Guard, meant.Node.Guard) {
			blocks = append(blocks, MisplacedBlock{Guard: other.Guard, Meant: meant.Node, Under: other.Node})
		}
	}
	return blocks
}

// complete finds the object that a block is in and its marker, and reports whether the block is still a fault.
func (f *File) complete(b *MisplacedBlock) bool {
	object, meant := f.locate(b.Meant, b.Meant.Guard)
	if object == nil {
		return false
	}
	b.Object, b.IsList = object.Type, b.Splice.Kind == value.Slice || b.Splice.Kind != value.Map && meant != nil && meant.IsList()
	// A list may stand in the column of its key, and many charts give {} as the default of one.
	if b.Under == nil && b.Splice.Column == b.Meant.Column && (meant == nil && b.Splice.Kind != value.Map || meant != nil && meant.IsList()) {
		return false
	}
	b.Marker, b.IsAdded = value.SampleText, true
	if table, _ := b.Input.Default.(map[string]any); len(table) > 0 {
		b.Marker, b.IsAdded = slices.Min(slices.Collect(maps.Keys(table))), false
	}
	if b.IsList && b.Under != nil && meant != nil && meant.IsList() {
		if _, actual := f.locate(b.Under, b.Guard); actual != nil && actual.IsList() {
			b.Marker = cmp.Or(meant.Element().StringFieldNotIn(actual.Element()), b.Marker)
		}
	}
	return true
}

// locate returns an object that has a node where g holds, and the type of what stands below the node if the kind is built in.
func (f *File) locate(wanted *yamltree.Node, g bdd.Guard) (*Object, *schema.Type) {
	var search func(n *yamltree.Node, t *schema.Type) (*schema.Type, bool)
	search = func(n *yamltree.Node, t *schema.Type) (*schema.Type, bool) {
		if f.space.Spend(1); n == wanted {
			return t, true
		}
		for _, child := range n.Children {
			if child.Children == nil && child.Node != wanted || !f.space.Overlap(child.Guard, g) {
				continue
			}
			var inner *schema.Type
			if key, _ := child.Key.(string); t != nil && t.IsList() {
				inner = t.Element()
			} else if t != nil {
				field, _ := t.Field(key)
				inner = field.Type
			}
			if found, ok := search(child.Node, inner); ok {
				return found, true
			}
		}
		return nil, false
	}
	for i, o := range f.Objects {
		if f.space.Overlap(o.Guard, g) {
			if t, ok := search(o.Root, schema.Of(o.Type)); ok {
				if t != nil && t.IsAny() {
					t = nil
				}
				return &f.Objects[i], t
			}
		}
	}
	return nil, nil
}

// How alike the names of an input and a key are.
const (
	unlike = iota
	sharesWord
	sameName // but for a prefix, as podLabels and labels
)

func likeness(input *value.Slot, entry *yamltree.Node) int {
	key, _ := entry.Key.(string)
	wordsOf := func(name string) (words []string) {
		for _, word := range near.Words(name) {
			words = append(words, strings.TrimSuffix(word, "s"))
		}
		return words
	}
	ours, theirs := wordsOf(input.Key), wordsOf(key)
	switch {
	case theirs == nil:
		return unlike
	case len(ours) >= len(theirs) && slices.Equal(ours[len(ours)-len(theirs):], theirs):
		return sameName
	case slices.Contains(ours, theirs[len(theirs)-1]):
		return sharesWord
	}
	return unlike
}
