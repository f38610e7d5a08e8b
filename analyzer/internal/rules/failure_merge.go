package rules

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// merge adds a failure, or makes it a related place of an earlier one with the same cause.
func merge(failures []*failure, f *failure) []*failure {
	for _, earlier := range failures {
		masked := f.Witness.MaskedBy != nil && slices.Contains(earlier.stops, f.Witness.MaskedBy.At)
		if areCompanions(earlier, f) || isNextGap(earlier, f) || masked && sameCause(earlier.fault, f.fault) {
			earlier.relate(f.At, "fails for the same reason")
			earlier.relate(f.fault.Visible().Span(), "fails for the same reason")
			earlier.stops = append(earlier.stops, f.stops...)
			return failures
		}
	}
	return append(failures, f)
}

// areCompanions reports whether two failures come from one key left unset, or from keys that one feature needs in one file.
func areCompanions(a, b *failure) bool {
	if a.unset == nil || b.unset == nil {
		return false
	}
	feature := a.unset.Parent
	if feature.Parent != nil && feature.Parent.Parent != nil && !b.unset.Within(feature) {
		feature = feature.Parent
	}
	return a.unset == b.unset || a.At.File == b.At.File && feature.Parent != nil && b.unset.Within(feature)
}

// isNextGap reports whether b is what a user meets who supplies the map that a lacks: another missing map of the same section.
func isNextGap(a, b *failure) bool {
	first, next := a.fault.Subject, b.fault.Subject
	if a.fault.Class != funcs.NilDereference || b.fault.Class != funcs.NilDereference || first == nil || next == nil ||
		first.Role != value.ValuesKey || first.Default != nil || next.Default != nil {
		return false
	}
	world := b.Witness.World
	return world.Changes(first) && first.Path()[0] == next.Path()[0] &&
		!slices.ContainsFunc(a.Witness.World.Settings, func(setting value.Setting) bool { return !world.Changes(setting.Slot) })
}

// sameCause reports whether a fault that Helm never gets to is likely to go with the one before it.
func sameCause(first, second *eval.Fault) bool {
	switch {
	case first.Outermost().Action() == second.Outermost().Action(), first.At.Node.String() == second.At.Node.String() && first.Message == second.Message:
		return true
	case first.Class != second.Class:
		return first.Subject != nil && first.Subject == second.Subject
	case first.Dot != nil && second.Dot != nil:
		return first.Dot.At == second.Dot.At
	case first.Class == funcs.UndefinedTemplate:
		return first.Name == second.Name
	}
	return first.Subject != nil && first.Subject == second.Subject && first.Class != funcs.Comparison
}
