package witness

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// meetSchemas reports whether the schemas accept an assignment. If not, it demands or bans a setting for the next one.
func (s *search) meetSchemas(assignment *value.Assignment) (valid, hopeless bool) {
	broken := s.brokenIn(assignment)
	if len(broken) == 0 {
		return true, false
	}
	slot := broken[0]
	s.metSchema = s.metSchema || !assignment.Changes(slot)
	for _, setting := range s.candidates(slot, nil) {
		next := assignment.With(setting)
		if holds, _ := next.Holds(s.guard); holds && !slices.Contains(s.brokenIn(next), slot) && !s.isDemanded(setting.Slot) {
			s.demanded = append(s.demanded, setting)
			return false, false
		}
	}
	// Nothing mends it, so the settings that led there must go: those nearest to it.
	for ; slot != nil; slot = slot.Parent {
		for _, setting := range slices.Backward(assignment.Settings) {
			if setting.Slot.Within(slot) {
				s.banned = append(s.banned, setting)
				s.demanded = slices.DeleteFunc(s.demanded, func(d value.Setting) bool { return d.Slot == setting.Slot })
				s.prices = s.NewSearch(s.price)
				return false, false
			}
		}
	}
	return false, true
}

// brokenIn returns the inputs that break a schema, but for those that no search can mend.
func (s *search) brokenIn(assignment *value.Assignment) (slots []*value.Slot) {
	for _, violation := range s.Violations(assignment, s.Facts.Enabled) {
		if !s.demands.leavesBroken(violation.Slot) {
			slots = append(slots, violation.Slot)
		}
	}
	return slots
}

func (s *search) isDemanded(slot *value.Slot) bool {
	return slices.ContainsFunc(s.demanded, func(d value.Setting) bool { return d.Slot == slot })
}
