package rules

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/near"
)

// blameChart cuts the guard of a fault down to inputs that a user would give, and returns one of those, or nil.
// Nobody empties what the chart needs, and whoever turns a feature on fills in its blanks.
func (p *Pass) blameChart(fault *objects.Fault, sketcher *witness.Sketcher) *value.Assignment {
	for range budget.Blanks {
		a := sketcher.Sketch(fault.Guard)
		if a == nil {
			return nil
		}
		slot := emptiedIn(a)
		if slot == nil {
			slot = p.mendingBlank(fault, a, sketcher)
		}
		if slot == nil {
			return a
		}
		fault.Guard = p.And(fault.Guard, p.Truthy(slot.Term()))
	}
	return nil
}

func emptiedIn(a *value.Assignment) *value.Slot {
	for _, setting := range a.Settings {
		if slot := setting.Slot; !value.IsTrue(setting.Value) && value.KindOf(setting.Value) != value.Bool && (slot.Invented || value.IsTrue(slot.Default)) {
			return slot
		}
	}
	return nil
}

// isFarFetched reports whether an assignment empties a default, or needs a value that happens to be the release's name.
func isFarFetched(a *value.Assignment) bool {
	return emptiedIn(a) != nil || slices.ContainsFunc(a.Settings, func(setting value.Setting) bool { return setting.Value == eval.ReleaseName })
}

// mendingBlank returns an empty key that goes with the settings of an assignment, and whose filling mends a fault. It may be nil.
func (p *Pass) mendingBlank(fault *objects.Fault, a *value.Assignment, sketcher *witness.Sketcher) *value.Slot {
	inputs, _ := p.Influences(value.Boolean(fault.Guard))
	printed := fault.Field.Printed()
	for _, slot := range inputs {
		if slot.Role != value.ValuesKey || value.IsTrue(a.ValueOf(slot)) || slot.Kinds == value.Bool || isAddOn(slot) {
			continue
		}
		isBlank := slot.Invented || value.KindOf(slot.Default)&(value.Slice|value.Map) != 0 || p.Finder.Examples.IsMeantToBeSupplied(slot)
		if !slices.Contains(printed, slot) && (!isBlank || !goesWith(slot, a)) {
			continue
		}
		if slices.ContainsFunc(sketcher.Samples(slot), func(sample value.Setting) bool {
			faulty, _ := a.With(sample).Holds(fault.Guard)
			emitted, _ := a.With(sample).Holds(fault.Field.Doc.Guard)
			return emitted && !faulty
		}) {
			return slot
		}
	}
	return nil
}

// isAddOn reports whether a key is named like one that no feature needs: it renames things, or adds the user's own to the chart's.
func isAddOn(slot *value.Slot) bool {
	return slices.ContainsFunc(near.Words(slot.Key), func(word string) bool {
		return slices.Contains(strings.Fields("override extra additional sidecars containers labels annotations deploy"), word)
	})
}

// goesWith reports whether a key lies beside one that an assignment sets, or is named after its section. Any goes with the defaults.
func goesWith(slot *value.Slot, a *value.Assignment) bool {
	return len(a.Settings) == 0 || slices.ContainsFunc(a.Settings, func(setting value.Setting) bool {
		section := setting.Slot.Parent
		if section == nil || section.Parent == nil {
			return slot.Parent == section
		}
		return slot.Within(section) || slot.Parent == section.Parent && slot.Parent.Parent != nil ||
			strings.Contains(strings.ToLower(slot.String()), strings.ToLower(section.Key))
	})
}

// switchesOf returns the booleans that must be on for a guard to hold.
func (p *Pass) switchesOf(g bdd.Guard) []*value.Slot {
	inputs, _ := p.Influences(value.Boolean(g))
	return slices.DeleteFunc(inputs, func(slot *value.Slot) bool {
		return slot.Role != value.ValuesKey || slot.Kinds&value.Bool == 0 || !slot.Tested || slot.Default != nil && slot.Kinds != value.Bool ||
			!p.Implies(g, p.Truthy(slot.Term()))
	})
}

// whereOn returns where all the switches are on.
func (p *Pass) whereOn(switches []*value.Slot) bdd.Guard {
	g := bdd.True
	for _, slot := range switches {
		g = p.And(g, p.Truthy(slot.Term()))
	}
	return g
}
