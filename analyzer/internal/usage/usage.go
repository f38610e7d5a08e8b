// Package usage tells which keys of the values a chart reads. When in doubt, a key is read.
package usage

import (
	"maps"
	"slices"
	"sync"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
)

// A Usage is what one run says about the keys of the values.
type Usage struct {
	root   *chart.Chart
	values *value.Slot
	whole  map[*value.Slot]bool
	// wholeButForChecksums is nil if that cannot be told.
	wholeButForChecksums func() map[*value.Slot]bool
	isOff                func(*chart.Chart) bool
	// mentioned is for the root chart's own keys, and mentionedByAny for those that a subchart sees.
	mentioned, mentionedByAny func() words
}

// Of returns nil if the run cannot tell. values is the root of its inputs.
func Of(s *value.Space, program *eval.Program, facts *eval.Facts, values *value.Slot) *Usage {
	u := &Usage{root: program.Release.Root, values: values}
	u.mentioned = sync.OnceValue(func() words { return mentions(program, facts, func(c *chart.Chart) bool { return c == u.root }) })
	u.mentionedByAny = sync.OnceValue(func() words { return mentions(program, facts, func(*chart.Chart) bool { return true }) })
	if facts.Degraded != nil || !s.Try(budget.KeyUsage, budget.Usage, func() { u.whole = usedWhole(s, facts, isChecksumOfAll) }) {
		return nil
	}
	if u.whole[values] {
		s.GiveUp(budget.KeyUsage)
	}
	u.wholeButForChecksums = sync.OnceValue(func() (whole map[*value.Slot]bool) {
		s.Try(budget.KeyUsage, budget.Usage, func() { whole = usedWhole(s, facts, isChecksum) })
		return whole
	})
	u.isOff = func(c *chart.Chart) bool { return facts.Enabled[c] == bdd.False }
	return u
}

// IsUsedWhole reports whether a slot is printed, compared or handed on with all that lies below it.
func (u *Usage) IsUsedWhole(slot *value.Slot) bool { return u.whole[slot] }

// An Unread is a key that nothing reads, below one that something does.
type Unread struct {
	Parent *value.Slot
	Name   string
	// Needed is set if removing it may change something all the same: the schema requires it, or its map would be empty where that is tested.
	Needed bool
	// MayBeForMissing is set if a dependency that is not there may read it.
	MayBeForMissing bool
}

// Path returns the keys that lead to it.
func (key Unread) Path() []string { return append(key.Parent.Path(), key.Name) }

// Unread returns the outermost keys of some values for the root chart that are not read.
func (u *Usage) Unread(written map[string]any) []Unread {
	return slices.DeleteFunc(u.inChart(u.root, u.values, written), func(key Unread) bool {
		if top := key.Path()[0]; top == "global" || u.root.Subchart(top) != nil {
			return u.mentionedByAny().cover(key.Parent, key.Name)
		}
		return u.mentioned().cover(key.Parent, key.Name)
	})
}

// Unnamed is Unread, but also has the keys that only go into a checksum, or lie in a map that code which was not run may use whole.
func (u *Usage) Unnamed(written map[string]any) []Unread {
	narrow := *u
	if narrow.whole = u.wholeButForChecksums(); narrow.whole == nil {
		return nil
	}
	return slices.DeleteFunc(narrow.inChart(u.root, u.values, written), func(key Unread) bool { return u.mentionedByAny().name(key.Parent, key.Name) })
}

func (u *Usage) inChart(c *chart.Chart, values *value.Slot, written map[string]any) (all []Unread) {
	if u.whole[values] || c != u.root && u.isOff(c) {
		return nil
	}
	own := maps.Clone(written)
	// These are for Helm, or for a chart that depends on this one.
	for _, key := range []string{"enabled", "exports", "tags", "global"} {
		delete(own, key)
	}
	for _, sub := range c.Subcharts {
		if table := asMap(own[sub.Name]); table != nil {
			all = append(all, u.inChart(sub, values.Child(sub.Name), table)...)
		}
		delete(own, sub.Name)
	}
	for _, missing := range c.Missing {
		if _, present := own[missing.Key]; present {
			all = append(all, Unread{Parent: values, Name: missing.Key, MayBeForMissing: true})
		}
		delete(own, missing.Key)
	}
	return slices.Concat(all, u.below([]*value.Slot{values}, nil, own), u.inGlobal(c, values, asMap(written["global"])))
}

// inGlobal looks at the keys that a chart shares with all of its subcharts.
func (u *Usage) inGlobal(c *chart.Chart, values *value.Slot, written map[string]any) []Unread {
	if written == nil {
		return nil
	}
	var copies []*value.Slot
	isOpen, isMissing := false, false
	c.Walk(func(sub *chart.Chart, path []string) {
		slot := values
		for _, name := range path {
			slot = slot.Child(name)
		}
		copies, isOpen, isMissing = append(copies, slot.Child("global")), isOpen || u.whole[slot] || sub != c && u.isOff(sub), isMissing || sub.Missing != nil
	})
	if isOpen {
		return nil
	}
	all := u.below(copies, nil, written)
	for i := range all {
		all[i].MayBeForMissing = isMissing
	}
	return all
}

// below returns the unread keys of a map, for which each of some slots stands.
// Its peers are its like in the other entries of a loop. What is read of one may be read of all, if only they had the right switch.
func (u *Usage) below(slots, peers []*value.Slot, written map[string]any) (all []Unread) {
	if len(written) == 0 || slices.ContainsFunc(slots, u.IsUsedWhole) || slices.ContainsFunc(peers, u.IsUsedWhole) {
		return nil
	}
	read, carriesTruth := readBelow(slots), slices.ContainsFunc(slots, func(slot *value.Slot) bool { return slot.Tested })
	var entries []*value.Slot
	for _, children := range read {
		for _, child := range children {
			if carriesTruth = carriesTruth && child.Default == nil; child.Parent.Looped {
				entries = append(entries, child)
			}
		}
	}
	readOfPeers := readBelow(peers)
	for _, name := range slices.Sorted(maps.Keys(written)) {
		if read[name] != nil {
			all = append(all, u.below(read[name], slices.Concat(readOfPeers[name], entries), asMap(written[name]))...)
		} else if readOfPeers[name] == nil && asMap(slots[0].Default) != nil {
			all = append(all, Unread{Parent: slots[0], Name: name, Needed: carriesTruth || slices.Contains(slots[0].Schema.Required(), name)})
		}
	}
	return all
}

func readBelow(slots []*value.Slot) map[string][]*value.Slot {
	read := map[string][]*value.Slot{}
	for _, slot := range slots {
		for _, child := range slot.Children() {
			if child.ReadAt.File != nil {
				read[child.Key] = append(read[child.Key], child)
			}
		}
	}
	return read
}

func asMap(v any) map[string]any {
	table, _ := v.(map[string]any)
	return table
}

// ReadPaths returns the paths of all keys that are read by name.
func (u *Usage) ReadPaths() (paths [][]string) {
	var walk func(*value.Slot)
	walk = func(slot *value.Slot) {
		for _, child := range slot.Children() {
			if child.ReadAt.File != nil && !child.Invented && !child.Misplaced {
				paths = append(paths, child.Path())
			}
			walk(child)
		}
	}
	walk(u.values)
	return paths
}
