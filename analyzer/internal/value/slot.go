package value

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	"github.com/chartvet/chartvet/analyzer/internal/inputs/valueschema"
	"github.com/chartvet/chartvet/internal/source"
)

// A Role says what part of the input a Slot is.
type Role uint8

// The roles.
const (
	ValuesKey Role = iota
	Data           // of a plain template or a library's helper, about which nothing is known
	CustomAPI      // whether the cluster has the API that Key names
	IsUpgrade
	Metadata // the release's name, the chart's version and the like, which a witness leaves alone
)

// A Slot is one input, made when a template first reads it.
type Slot struct {
	Role    Role
	Parent  *Slot
	Key     string
	Index   int // its place in the parent, if that is a list; else -1
	Default any

	Always Kind // the kinds that any input can give it
	Kinds  Kind // the kinds that reasonable inputs give it
	Schema *valueschema.Node
	// Shown is the kind that the chart's example or Kubernetes gives it, where its default does not tell.
	Shown Kind
	// Example returns what the chart shows its users for a slot, or nil. The function may be nil too.
	Example func(*Slot) any

	Fixed            bool // a witness may not change it
	StandsForVersion bool // likewise: it overrides the cluster's version
	Invented         bool // it is, or lies in, an element that the user would add
	Foreign          bool // a dependency that is missing may give it a default
	Misplaced        bool // it is read from the wrong dot, so nobody would supply it
	// Nulls are the keys below it that values.yaml gives as null, which only older Helm keeps.
	Nulls []string

	// How templates use it, as a guide to what a proper value looks like.
	Wants     Kind
	Literals  []any
	Looped    bool // a loop runs over its keys
	Tested    bool // something asks whether it is empty
	KindAsked bool // something asks whether it is a map or a list
	Defaulted bool // it is given to default

	// ReadAt is the node that first read it.
	ReadAt source.Site

	bit      uint8 // its place in a footprint
	policy   Policy
	children map[string]*Slot
	order    []*Slot
	extras   [2]*Slot
	term     *Term
}

// A Policy completes a new slot with what only the chart and the command line know.
type Policy func(*Slot)

// NewSlot returns the root of a tree of inputs. policy may be nil.
func NewSlot(role Role, key string, preset any, policy Policy) *Slot {
	slot := &Slot{Role: role, Key: key, Index: -1, Default: preset, Fixed: role == Metadata, Invented: role == Data, policy: policy}
	slot.complete()
	if preset != nil {
		slot.Always = KindOf(preset)
	}
	return slot
}

func (slot *Slot) complete() {
	slot.Always, slot.bit = AnyKind, bitOf(slot)
	if slot.policy != nil {
		slot.policy(slot)
	}
	declared := cmp.Or(kindsOfSchema(slot.Schema), slot.Shown)
	switch slot.Kinds = KindOf(slot.Default); {
	case slot.Fixed && !slot.Foreign:
		return
	case slot.Default == nil && declared == 0:
		slot.Kinds = AnyKind &^ Other
	case slot.Kinds&Number != 0:
		slot.Kinds = Number
	case slot.Default == "true", slot.Default == "false": // --set makes a boolean of either
		slot.Kinds |= Bool
	}
	slot.Kinds |= declared
}

func kindsOfSchema(node *valueschema.Node) (kinds Kind) {
	for _, name := range node.Types() {
		kinds |= map[string]Kind{
			"boolean": Bool, "string": String, "number": Number, "integer": Number, "array": Slice, "object": Map,
		}[name]
	}
	return kinds
}

// Untyped reports whether neither a default nor the schema says what the slot holds.
func (slot *Slot) Untyped() bool { return slot.Kinds == AnyKind&^Other }

// Shows returns the chart's example for the slot, or nil.
func (slot *Slot) Shows() any {
	if slot.Example == nil {
		return nil
	}
	return slot.Example(slot)
}

// IsLeftOutByExample reports whether the chart shows its users a map without this key, which has no default.
func (slot *Slot) IsLeftOutByExample() bool {
	if slot.Default != nil || slot.Parent == nil || slot.Index >= 0 || slot.ExtraNumber() >= 0 || IsTrue(slot.Parent.Default) {
		return false
	}
	example, _ := slot.Parent.Shows().(map[string]any)
	_, has := example[slot.Key]
	return example != nil && !has
}

// Child returns the slot for a key of a map.
func (slot *Slot) Child(key string) *Slot {
	if child := slot.children[key]; child != nil {
		return child
	}
	preset, _ := plainField(slot.Default, key)
	return slot.add(&Slot{Key: key, Index: -1, Default: preset, Schema: slot.Schema.Property(key)})
}

// Element returns the slot for an item that the user would put in a list. It starts as a copy of the default's first.
func (slot *Slot) Element(index int) *Slot {
	key := "[" + strconv.Itoa(index) + "]"
	if child := slot.children[key]; child != nil {
		return child
	}
	child := &Slot{Key: key, Index: index, Invented: true, Schema: slot.Schema.Items()}
	if list, _ := slot.Default.([]any); len(list) > 0 {
		child.Default = list[min(index, len(list)-1)]
	}
	return slot.add(child)
}

// SampleText is the string that witnesses make up, and what the keys that they make up start with.
const SampleText = "example"

// Extra returns the slot for an entry that the user would add to a map.
func (slot *Slot) Extra(number int) *Slot {
	if slot.extras[number] == nil {
		slot.extras[number] = slot.newExtra(number)
	}
	return slot.extras[number]
}

// ExtraNumber returns the number under which the slot is an Extra of its parent, or -1.
func (slot *Slot) ExtraNumber() int {
	if slot.Parent == nil {
		return -1
	}
	return slices.Index(slot.Parent.extras[:], slot)
}

func (slot *Slot) newExtra(number int) *Slot {
	table, _ := slot.Default.(map[string]any)
	key := SampleText
	if number > 0 {
		key += strconv.Itoa(number + 1)
	}
	for table[key] != nil {
		key += "x"
	}
	if child := slot.children[key]; child != nil {
		return child
	}
	child := &Slot{Key: key, Index: -1, Invented: true, Schema: slot.Schema.Property(key)}
	if len(table) > 0 {
		if sibling, ok := table[slices.Min(slices.Collect(maps.Keys(table)))].(map[string]any); ok {
			child.Default = sibling
		}
	}
	return slot.add(child)
}

func (slot *Slot) add(child *Slot) *Slot {
	child.Role, child.Parent, child.policy = slot.Role, slot, slot.policy
	child.Fixed, child.Misplaced = slot.Fixed, slot.Misplaced
	child.Invented = child.Invented || slot.Invented
	child.Foreign, child.Example = slot.Foreign, slot.Example
	child.complete()
	if slot.children == nil {
		slot.children = map[string]*Slot{}
	}
	slot.children[child.Key] = child
	slot.order = append(slot.order, child)
	return child
}

// Children returns the slots below this one, in the order in which they were first read.
func (slot *Slot) Children() []*Slot { return slot.order }

// Within reports whether the slot is ancestor or lies below it.
func (slot *Slot) Within(ancestor *Slot) bool {
	for ; slot != nil; slot = slot.Parent {
		if slot == ancestor {
			return true
		}
	}
	return false
}

// Path returns the keys that lead to the slot.
func (slot *Slot) Path() []string {
	if slot.Parent == nil {
		return nil
	}
	return append(slot.Parent.Path(), slot.Key)
}

// UserPath is Path as a user writes it: each subchart has a copy of the globals.
func (slot *Slot) UserPath() []string {
	path := slot.Path()
	return path[max(0, slices.Index(path, "global")):]
}

// Collection returns the list or map to which a user would add the element around the slot, or else the slot itself.
func (slot *Slot) Collection() *Slot {
	for slot.Invented && slot.Parent != nil {
		slot = slot.Parent
	}
	return slot
}

// String returns the slot as a template would name it.
func (slot *Slot) String() string {
	switch {
	case slot.Parent == nil:
		return slot.Key
	case slot.Index >= 0:
		return slot.Parent.String() + slot.Key
	}
	return slot.Parent.String() + "." + slot.Key
}

// Term returns the value of the slot.
func (slot *Slot) Term() *Term {
	if slot.term == nil {
		slot.term = &Term{Slot: slot}
	}
	return slot.term
}

// Undetermined reports whether the slot's default is not known.
func (slot *Slot) Undetermined() bool { return slot.Foreign && slot.Default == nil }

func (slot *Slot) traits() (traits Trait) {
	if !slot.Fixed {
		traits |= Free
	}
	if slot.Undetermined() {
		traits |= Unknown
	}
	return traits | plainTraits(slot.Default)
}

// SlotOf returns the input that a value is, or nil.
func SlotOf(leaf Value) *Slot {
	if m, ok := leaf.(Mutable); ok {
		leaf = m.Origin()
	}
	if t, ok := leaf.(*Term); ok {
		return t.Slot
	}
	return nil
}
