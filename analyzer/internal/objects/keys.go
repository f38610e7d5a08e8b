package objects

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
	"github.com/chartvet/chartvet/internal/source"
)

// RepeatedKeys returns where a map can get one key twice. Keys that a user would add are not compared with the chart's own.
func (f *File) RepeatedKeys() (doubts []yamltree.Doubt) {
	s, seen := f.space, map[string][]bdd.Guard{}
	for _, collection := range f.Tree.Collections {
		if len(collection.Children) < 2 {
			continue
		}
		clear(seen)
		doubts = append(doubts, f.objectsRunTogether(collection)...)
		for _, member := range f.reader.Members(collection) {
			key, own := f.ownKey(member.Node)
			if !own {
				continue
			}
			for _, earlier := range seen[key] {
				if s.Spend(1); s.Overlap(earlier, member.Guard) {
					doubts = append(doubts, yamltree.Doubt{Guard: s.And(earlier, member.Guard), At: member.At})
				}
			}
			seen[key] = append(seen[key], member.Guard)
		}
	}
	return doubts
}

// objectsRunTogether doubts a document that is no more than the items of a list, each printed whole. Users give objects there.
func (f *File) objectsRunTogether(document *yamltree.Node) (doubts []yamltree.Doubt) {
	if document.Form != yamltree.Document || slices.ContainsFunc(document.Children, func(e yamltree.Edge) bool { return e.Form == yamltree.Entry }) {
		return nil
	}
	object := func(name string) any {
		return map[string]any{"apiVersion": "v1", "kind": "ConfigMap", "metadata": map[string]any{"name": name}}
	}
	for _, first := range document.Children {
		item := value.SlotOf(first.Value)
		if item == nil || item.Index != 0 || item.Role != value.ValuesKey {
			continue
		}
		for _, second := range slices.Concat(document.Children, first.Children) { // what may be a list takes the next in
			if next := value.SlotOf(second.Value); next != nil && next.Parent == item.Parent && next.Index == 1 && f.space.Overlap(first.Guard, second.Guard) {
				two := []value.Setting{{Slot: item, Value: object("one")}, {Slot: next, Value: object("two")}}
				doubts = append(doubts, yamltree.Doubt{Guard: f.space.And(first.Guard, second.Guard), At: second.At, Example: two})
			}
		}
	}
	return doubts
}

// ownKey returns the key of an entry as it is by default, unless that is up to the user.
func (f *File) ownKey(n *yamltree.Node) (key string, own bool) {
	if n.Form != yamltree.Entry || slices.ContainsFunc(f.space.Operands(n.Key), func(slot *value.Slot) bool { return slot.Invented }) {
		return "", false
	}
	preset, err := f.space.Defaults.Eval(n.Key)
	key, _ = preset.(string)
	return key, err == nil && key != "" && !strings.Contains(key, value.SampleText) && key != value.NoValue
}

// HasKeyOn reports whether the line of a span gives a key to a map whose path ends in the given keys.
func (index Index) HasKeyOn(at source.Span, path ...string) bool {
	var leads func(n *yamltree.Node, path []string) bool
	leads = func(n *yamltree.Node, path []string) bool {
		if n.Form != yamltree.Entry {
			return false
		}
		if len(path) == 0 {
			return n.At.Site.File == at.File && n.At.Span().Line() == at.Line()
		}
		return n.Key == path[0] && slices.ContainsFunc(n.Children, func(child yamltree.Edge) bool { return leads(child.Node, path[1:]) })
	}
	return slices.ContainsFunc(index, func(f *File) bool {
		return slices.ContainsFunc(f.Tree.Collections, func(n *yamltree.Node) bool { return leads(n, path) })
	})
}
