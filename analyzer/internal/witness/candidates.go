package witness

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/inputs"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// candidates returns the settings that this search may make for a slot, the most natural first.
func (s *search) candidates(slot *value.Slot, hints []any) []value.Setting {
	if !s.mayChange(slot) {
		return nil
	}
	return slices.DeleteFunc(s.sampler().Settings(slot, hints), func(c value.Setting) bool { return !s.allows(c) })
}

func (s *search) allows(c value.Setting) bool {
	return s.mayChange(c.Slot) && !slices.ContainsFunc(s.banned, func(b value.Setting) bool { return b.Slot == c.Slot && value.SamePlain(b.Value, c.Value) })
}

func (s *search) mayChange(slot *value.Slot) bool {
	return inputs.MayChange(slot) && !slices.ContainsFunc(s.goal.Keep, slot.Within)
}

func (s *search) sampler() inputs.Sampler {
	sampler := s.samples
	sampler.WithSet, sampler.Thorough = s.goal.WithSet, s.thorough
	return sampler
}
