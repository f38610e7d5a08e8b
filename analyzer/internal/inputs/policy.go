// Package inputs knows the user's values: which of them may change, and what a reasonable user would give.
package inputs

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/inputs/valueschema"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/given"
)

// Given is what the command line holds fixed.
type Given struct {
	Values map[string]any
	// Sources says where each of Values came from, and which values cannot be known.
	Sources given.Stack
	// ReleaseName and Namespace are those that the user names, or else those of 'helm template'.
	ReleaseName, Namespace string
	APIVersions            []string
	// Exact holds all other values at their defaults, but for those that cannot be known.
	Exact bool
	// Loose makes Values mere defaults, which a witness may change.
	Loose bool
	// CustomAPIs are the lifetimes that the user has declared.
	CustomAPIs kube.CustomAPIs
	// CRDs are texts that define more custom resources.
	CRDs []string
	// Functions are those that plain templates can call. It is nil if they are not known.
	Functions []string
}

// Values returns the root of the inputs of a release.
func Values(release *chart.Release, given Given) *value.Slot {
	return value.NewSlot(value.ValuesKey, ".Values", release.Values, policy(release.Root, given))
}

// MayChange reports whether a user would set a slot.
func MayChange(slot *value.Slot) bool {
	// These may come to light only after a slot was made, so Fixed does not cover them.
	for above := slot; above.Parent != nil; above = above.Parent {
		if above.StandsForVersion || isSwitchOfOthers(above) {
			return false
		}
	}
	return !slot.Fixed
}

// A scope is what is known about a slot from the charts that it lies in.
type scope struct {
	owner    *chart.Chart
	root     bool  // the slot is the owner's .Values
	defaults any   // the owner's values.yaml here
	named    []any // the same for the enclosing charts of the maintainer
	given    any
}

// policy returns what the charts and the command line say about each value.
func policy(top *chart.Chart, given Given) value.Policy {
	scopes, examples := map[*value.Slot]scope{}, ExamplesOf(top)
	return func(slot *value.Slot) {
		if slot.Parent == nil {
			slot.Schema, slot.Fixed = valueschema.Read(top.Schema), given.Exact && !given.Sources.HoldsUnknown()
			scopes[slot] = scope{owner: top, root: true, defaults: top.Defaults, given: given.Values}
			slot.Nulls, slot.Example = scopes[slot].nulls(slot), examples.First
			return
		}
		outer := scopes[slot.Parent]
		here := scope{owner: outer.owner}
		var isGiven bool
		here.defaults, _ = chart.At(outer.defaults, slot.Key)
		here.given, isGiven = chart.At(outer.given, slot.Key)
		for _, named := range outer.named {
			if v, ok := chart.At(named, slot.Key); ok {
				here.named = append(here.named, v)
			}
		}
		slot.Misplaced = slot.Misplaced || slot.Default == nil && slices.Contains(funcs.RootFields, slot.Key)
		if outer.root {
			here = enterDependency(slot, outer.owner, here)
		}
		// A third party's switches are not this maintainer's to fix, unless the maintainer's chart names them.
		unnamed := !given.Loose && here.owner.ThirdParty && !here.root && here.named == nil && !slot.Invented && !leadsToSwitch(top, slot)
		held := given.Exact || isGiven && !given.Loose && value.KindOf(here.given) != value.Map
		slot.Fixed = slot.Fixed || slot.Misplaced || unnamed || isSwitchOfOthers(slot) || held && !given.Sources.HoldsUnknown(slot.Path()...)
		scopes[slot], slot.Nulls, slot.Shown = here, here.nulls(slot), shownKind(examples, slot)
	}
}

// Keys that end like these are named after a field of Kubernetes, and like nothing else.
var (
	namesOfStringMaps  = strings.Fields("labels annotations nodeselector")
	namesOfStructs     = append(strings.Fields("affinity securitycontext probe"), namesOfStringMaps...)
	namesOfStructLists = strings.Fields("volumes volumemounts containers sidecars tolerations relabelings constraints")
)

// shownKind returns the kind of an entry in a map of strings, or of a collection that has no default, or of the example for a false which stands for "none".
func shownKind(examples Examples, slot *value.Slot) (kind value.Kind) {
	switch {
	case slot.Default == nil && slot.Index < 0 && slot.Parent.Kinds == value.Map && endsIn(slot.Parent, namesOfStringMaps):
		return value.String
	case slot.Default == nil && !slot.Fixed && !slot.Foreign && slot.Index < 0 && slot.Schema.Types() == nil:
		return collectionShown(examples, slot)
	case !value.IsTrue(slot.Default) && value.KindOf(slot.Default)&(value.Map|value.Slice) != 0 && !slot.Fixed && slot.Schema.Types() == nil:
		return value.KindOf(examples.First(slot)) & (value.Map | value.Slice) &^ value.KindOf(slot.Default)
	case slot.Default == false && !slot.Fixed && !slot.Invented && !isNamedLikeSwitch(slot):
		examples.eachOwner(slot, func(c *chart.Chart, path []string) { kind |= value.KindOf(c.Example(path)) })
	}
	if kind&value.Bool != 0 {
		return 0
	}
	if kind&value.Number != 0 {
		return value.Number
	}
	return kind &^ value.Nil
}

func collectionShown(examples Examples, slot *value.Slot) value.Kind {
	switch example := examples.First(slot); {
	case example != nil:
		return value.KindOf(example) & (value.Map | value.Slice)
	case endsIn(slot, namesOfStructs) && slot.Key != "honorLabels":
		return value.Map
	case endsIn(slot, namesOfStructLists):
		return value.Slice
	}
	return 0
}

// nulls returns the keys of a map that are null in values.yaml and that nothing else gives.
func (s scope) nulls(slot *value.Slot) (keys []string) {
	defaults, _ := s.defaults.(map[string]any)
	for key, preset := range defaults {
		if preset != nil || value.KindOf(slot.Default) != value.Map {
			continue
		}
		_, merged := chart.At(slot.Default, key)
		if _, given := chart.At(s.given, key); !merged && !given {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// isSwitchOfOthers reports whether a loop over all of .Values tries, on one section, a switch that only others have.
// That is how a chart finds its components, and no user turns another section into one.
func isSwitchOfOthers(slot *value.Slot) bool {
	root := slot.Parent.Parent
	if root == nil || root.Parent != nil || !root.Looped || slot.Default != nil || slot.Invented {
		return false
	}
	sections, _ := root.Default.(map[string]any)
	for _, section := range sections {
		if preset, _ := chart.At(section, slot.Key); value.KindOf(preset) == value.Bool {
			return true
		}
	}
	return false
}

// enterDependency adjusts a key of a chart's own .Values that belongs to one of its dependencies.
func enterDependency(slot *value.Slot, parent *chart.Chart, here scope) scope {
	slot.Foreign = slices.ContainsFunc(parent.Missing, func(d chart.Dependency) bool { return d.Key == slot.Key })
	for _, c := range parent.Subcharts {
		if c.Name != slot.Key {
			continue
		}
		if !parent.ThirdParty && here.defaults != nil {
			here.named = append(here.named, here.defaults)
		}
		here.owner, here.root, here.defaults = c, true, c.Defaults
		if own := valueschema.Read(c.Schema); own != nil {
			slot.Schema = own
		}
	}
	return here
}

// leadsToSwitch reports whether a chart of the maintainer names the slot, or one below it, as the condition of a dependency.
func leadsToSwitch(top *chart.Chart, slot *value.Slot) (is bool) {
	top.Walk(func(c *chart.Chart, path []string) {
		prefix := strings.Join(append([]string{".Values"}, path...), ".")
		for _, sub := range c.Subcharts {
			is = is || !c.ThirdParty && slices.ContainsFunc(sub.Conditions, func(condition string) bool {
				return strings.HasPrefix(prefix+"."+condition+".", slot.String()+".")
			})
		}
	})
	return is
}
