package witness

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// meetSchemas reports whether the schemas accept an assignment. If not, it demands or bans a setting for the next one.
func (s *search) meetSchemas(assignment *value.Assignment) (valid, hopeless bool) {
	broken := s.Violations(assignment, s.Facts.Enabled)
	if broken == nil {
		return true, false
	}
	slot := broken[0]
	for _, setting := range s.candidates(slot, nil) {
		next := assignment.With(setting)
		if holds, _ := next.Holds(s.guard); holds && !slices.Contains(s.Violations(next, s.Facts.Enabled), slot) && !s.isDemanded(setting.Slot) {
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

func (s *search) isDemanded(slot *value.Slot) bool {
	return slices.ContainsFunc(s.demanded, func(d value.Setting) bool { return d.Slot == slot })
}
