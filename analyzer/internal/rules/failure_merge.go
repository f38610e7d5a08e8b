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
		if next := isNextGap(earlier, f); next || areCompanions(earlier, f) || lackSameThing(earlier.fault, f.fault) || masked && sameCause(earlier.fault, f.fault) {
			earlier.hasNextGap = earlier.hasNextGap || next
			if f.Severity == Error && earlier.Severity != Error && len(f.Witness.Assignment.Settings) == 0 { // the defaults fail
				*earlier, *f = *f, *earlier
				earlier.Related = append(earlier.Related, f.Related...)
			}
			earlier.Relate(f.At, "fails for the same reason")
			earlier.Relate(f.fault.Visible().Span(), "fails for the same reason")
			earlier.stops = append(earlier.stops, f.stops...)
			return failures
		}
	}
	return append(failures, f)
}

// lackSameThing reports whether one helper, or one map in values.yaml, would mend two faults wherever they are.
func lackSameThing(a, b *eval.Fault) bool {
	if a.Class == funcs.UndefinedTemplate {
		return b.Class == a.Class && a.Name == b.Name
	}
	return isGap(a) && isGap(b) && a.Subject == b.Subject && !lostRoot(a) && !lostRoot(b)
}

// isGap reports whether a fault is a read through a map that values.yaml lacks.
func isGap(fault *eval.Fault) bool {
	slot := fault.Subject
	return fault.Class == funcs.NilDereference && slot != nil && slot.Role == value.ValuesKey && slot.Parent != nil && slot.Default == nil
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

// areGapsOfOneSection reports whether two faults are reads through maps that one top-level key of values.yaml lacks.
func areGapsOfOneSection(a, b *eval.Fault) bool {
	return isGap(a) && isGap(b) && a.Subject.Path()[0] == b.Subject.Path()[0]
}

// isNextGap reports whether b is what a user meets who supplies the map that a lacks: another missing map of the same section.
func isNextGap(a, b *failure) bool {
	assignment := b.Witness.Assignment
	return areGapsOfOneSection(a.fault, b.fault) && assignment.Changes(a.fault.Subject) &&
		!slices.ContainsFunc(a.Witness.Assignment.Settings, func(setting value.Setting) bool { return !assignment.Changes(setting.Slot) })
}

// continuesSeries reports whether a suspicion is one more gap in a section where one has led to the next already.
// Its witness would have to fill every gap before it, at a cost that grows with each, only to add a related place.
func continuesSeries(failures []*failure, s *suspicion) bool {
	return slices.ContainsFunc(failures, func(first *failure) bool { return first.hasNextGap && areGapsOfOneSection(first.fault, s.faults[0]) })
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

	}
	return first.Subject != nil && first.Subject == second.Subject && first.Class != funcs.Comparison
}
