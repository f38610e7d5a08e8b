package rules

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/near"
)

// blameChart cuts the guard of a fault down to inputs that a user would give, and returns one of those, or nil.
// Nobody empties what the chart needs, and whoever turns a feature on fills in its blanks.
func (p *Pass) blameChart(fault *objects.Fault, sketcher *witness.Sketcher) *value.Assignment {
	// Whoever overrides one of the chart's own labels answers for it.
	fault.Guard = p.asIfUnset(fault.Guard, func(slot *value.Slot) bool {
		return slot.Default == nil && !slot.Invented && slot.Parent != nil && hasWord(slot.Parent.Key, "labels")
	})
	for range budget.Blanks {
		a := sketcher.Sketch(fault.Guard)
		if a == nil {
			return nil
		}
		proper := p.moreProper(fault, a)
		if proper == bdd.True {
			if isOptional, _ := a.Holds(fault.NeedsNoBlank); isOptional {
				return a
			}
			blank := p.mendingBlank(fault, a, sketcher)
			if blank == nil {
				return a
			}
			proper = p.Truthy(blank.Term())
		}
		fault.Guard = p.And(fault.Guard, proper)
	}
	return nil
}

// moreProper returns what a user would have done in place of one setting of an assignment. It is True if none is amiss.
func (p *Pass) moreProper(fault *objects.Fault, a *value.Assignment) bdd.Guard {
	if slot := p.emptiedIn(a, fault); slot != nil {
		return p.Truthy(slot.Term())
	}
	// Whoever turns off all that would fill a field has no use for the object.
	if a.Meets(fault.Field.Empty()) && len(slices.DeleteFunc(slices.Clone(a.Settings), func(s value.Setting) bool {
		return s.Value != false || !a.Without(s.Slot).Meets(fault.Field.Filled())
	})) > 1 {
		return bdd.False
	}
	var asked []*value.Slot
	if fault.IsExcess {
		asked = append(fault.Field.Printed(), cmp.Or(fault.Other, fault.Field).Printed()...)
	}
	for _, setting := range a.Settings {
		switch slot := setting.Slot; {
		case slot.Role != value.ValuesKey:
		case setting.Value == p.Finder.Given.ReleaseName, slot.Default == nil && !slot.Invented && hasWord(slot.Parent.Key, "labels"):
			return p.Truthy(slot.Term()).Not()
		case !slot.Invented && !value.IsTrue(slot.Default) && !value.IsTrue(a.ValueOf(slot)) && value.KindOf(setting.Value)&(value.Bool|value.Number) == 0:
			return p.Or(p.Is(slot.Term(), value.KindOf(slot.Default)), p.Truthy(slot.Term())) // nobody swaps one blank for another
		case slot.Invented && strings.Contains(fault.About+fault.Message, "<nil>"): // a made-up element lacks a key
			return bdd.False
		case !fault.IsExcess && keyAddedTo(fault.Field, slot) != nil:
			return p.Truthy(keyAddedTo(fault.Field, slot).Term()).Not()
		case isUnknownMode(setting):
			known := p.Equals(slot.Term(), slot.Default)
			for _, literal := range slot.Literals {
				known = p.Or(known, p.Equals(slot.Term(), literal))
			}
			return known
		case !value.IsTrue(slot.Default) && slices.ContainsFunc(asked, func(printed *value.Slot) bool { return slot.Within(printed) || printed.Within(slot) }):
			return p.Truthy(slot.Collection().Term()).Not()
		case slot.Untyped() && !slot.Invented && value.KindOf(setting.Value) == value.String && !hasWord(slot.Key, "name override") && !p.Finder.Examples.IsMeantToBeSupplied(slot):
			return p.Is(slot.Term(), value.Nil) // nothing says that it takes a text
		case !fault.IsOfItems && copiedElement(slot) != nil:
			element := copiedElement(slot)
			if element.Index >= 0 {
				return p.Equals(element.Parent.Term(), element.Parent.Default)
			}
			return p.Has(element.Parent.Term(), element.Key).Not()
		case hasMadeUpKey(slot) && (strings.Contains(strings.ToLower(fault.About), value.SampleText) || fault.About == "0"): // which is that key as a number
			return bdd.False
		}
	}
	return bdd.True
}

// keyAddedTo returns the key that a user adds, with a slot in it, to a default which a field prints whole. It may be nil.
func keyAddedTo(field *objects.Field, slot *value.Slot) *value.Slot {
	for ; slot.Parent != nil && slot.Default == nil; slot = slot.Parent {
		if value.IsTrue(slot.Parent.Default) && slices.Contains(field.Printed(), slot.Parent) {
			return slot
		}
	}
	return nil
}

// isUnknownMode reports whether a setting replaces a default text, or one of several modes, by a text that the chart does not test for.
func isUnknownMode(setting value.Setting) bool {
	preset, _ := setting.Slot.Default.(string)
	return (preset != "" || len(setting.Slot.Literals) > 1) && setting.Value != "" && !setting.Slot.Invented && !slices.Contains(setting.Slot.Literals, setting.Value)
}

// copiedElement returns the made-up element around a slot, if that starts as a copy of a default. A user would not repeat that.
func copiedElement(slot *value.Slot) *value.Slot {
	for slot.Invented && slot.Parent.Invented {
		slot = slot.Parent
	}
	if slot.Invented && slot.Default != nil {
		return slot
	}
	return nil
}

func hasMadeUpKey(slot *value.Slot) bool {
	return slot != nil && (slot.ExtraNumber() >= 0 || hasMadeUpKey(slot.Parent))
}

// emptiedIn returns a default that an assignment empties, unless the lines at fault are there for just that case.
func (p *Pass) emptiedIn(a *value.Assignment, fault *objects.Fault) *value.Slot {
	for _, setting := range a.Settings {
		slot := setting.Slot
		isEmptied := !value.IsTrue(setting.Value) && value.KindOf(setting.Value) != value.Bool && (slot.Invented || value.IsTrue(slot.Default))
		if isEmptied && (slot.Invented || p.Overlap(fault.Field.Within, p.Truthy(slot.Term()))) {
			return slot
		}
	}
	return nil
}

// mendingBlank returns an empty key that goes with the settings of an assignment, and whose filling mends a fault. It may be nil.
func (p *Pass) mendingBlank(fault *objects.Fault, a *value.Assignment, sketcher *witness.Sketcher) *value.Slot {
	inputs, _ := p.Influences(value.Boolean(fault.Guard))
	printed := fault.Field.Printed()
	for _, slot := range inputs {
		if slot.Role != value.ValuesKey || value.IsTrue(a.ValueOf(slot)) || a.Changes(slot) || slot.Kinds == value.Bool || isAddOn(slot) {
			continue
		}
		isBlank := slot.Invented || value.KindOf(slot.Default) == value.Slice || p.Finder.Examples.IsMeantToBeSupplied(slot)
		// A key that values.yaml lacks among its siblings is one that no user knows of.
		isUndeclared := slot.Default == nil && !isBlank && !slot.Foreign && value.IsTrue(slot.Parent.Default) && !slices.Contains(slot.Parent.Schema.Declared(), slot.Key)
		if isUndeclared || !slices.Contains(printed, slot) && (!isBlank || !goesWith(slot, a)) {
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
	return hasWord(slot.Key, "override extra additional sidecars containers labels annotations deploy")
}

// hasWord reports whether a name has one of some words, which spaces separate.
func hasWord(name, words string) bool {
	return slices.ContainsFunc(near.Words(name), func(word string) bool { return slices.Contains(strings.Fields(words), word) })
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

// booleansOf returns the switches that have a say in a guard.
func (p *Pass) booleansOf(g bdd.Guard) []*value.Slot {
	inputs, _ := p.Influences(value.Boolean(g))
	return slices.DeleteFunc(inputs, func(slot *value.Slot) bool {
		return slot.Role != value.ValuesKey || !slot.Tested || slot.Kinds != value.Bool && (!slot.Untyped() || !hasWord(slot.Key, "enabled create"))
	})
}

// switchesOf returns those that must be on for it to hold.
func (p *Pass) switchesOf(g bdd.Guard) []*value.Slot {
	return slices.DeleteFunc(p.booleansOf(g), func(slot *value.Slot) bool { return g == bdd.False || !p.Implies(g, p.Truthy(slot.Term())) })
}

// whereLeftOn returns where the user has turned on the switches that a guard needs, and has turned off none that has a say in it.
func (p *Pass) whereLeftOn(g bdd.Guard) bdd.Guard {
	return p.And(p.whereOn(p.switchesOf(g)), p.whereOn(slices.DeleteFunc(p.booleansOf(g), func(slot *value.Slot) bool { return slot.Default != true })))
}

// asIfUnset returns what a guard comes to with the defaults for some inputs.
func (p *Pass) asIfUnset(g bdd.Guard, isChosen func(*value.Slot) bool) bdd.Guard {
	return p.Restrict(g, func(v bdd.Var) (truth, known bool) {
		if atom := p.AtomOf(v); atom != nil && atom.Subject.Slot != nil && isChosen(atom.Subject.Slot) {
			return p.Defaults.Atom(v)
		}
		return false, false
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
