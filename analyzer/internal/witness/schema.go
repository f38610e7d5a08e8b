package witness

import (
	"slices"
	"strconv"
	"sync"

	"github.com/chartvet/chartvet/analyzer/internal/inputs/valueschema"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/ahead"
	"github.com/chartvet/chartvet/internal/chart"
)

// violations returns the inputs that break the schema of a chart that is switched on.
func (s *search) violations(world *value.World) (slots []*value.Slot) {
	if s.Values == nil {
		return nil
	}
	s.Program.Release.Root.Walk(func(c *chart.Chart, path []string) {
		if on, _ := world.Holds(s.Facts.Enabled[c]); !on || s.validators[c]() == nil {
			return
		}
		root := s.Values
		for _, key := range path {
			root = root.Child(key)
		}
		for _, violation := range s.validators[c]().Violations(world.ValueOf(root)) {
			slots = append(slots, descend(world, root, violation.Path))
		}
	})
	return slots
}

func descend(world *value.World, slot *value.Slot, path []string) *value.Slot {
	for _, key := range path {
		if index, err := strconv.Atoi(key); err == nil && value.KindOf(world.ValueOf(slot)) == value.Slice {
			slot = slot.Element(index)
		} else {
			slot = slot.Child(key)
		}
	}
	return slot
}

// largeSchema is the size in bytes from which on a schema is compiled while the chart is evaluated.
// Smaller ones wait until a witness needs them.
const largeSchema = 16 << 10

func (sub *Subject) prepareValidator(c *chart.Chart, _ []string) {
	compile := func() *valueschema.Validator {
		if c.Schema == nil {
			return nil
		}
		v, _ := valueschema.Compile(c.Schema) // Helm rejects every input then; findings are still worth having
		return v
	}
	if sub.validators[c] = sync.OnceValue(compile); len(c.Schema) >= largeSchema && c == sub.Program.Release.Root {
		sub.validators[c] = ahead.Start(compile)
	}
}

// meetSchemas reports whether the schemas accept a world. If not, it demands or bans a setting for the next one.
func (s *search) meetSchemas(world *value.World) (valid, hopeless bool) {
	broken := s.violations(world)
	if broken == nil {
		return true, false
	}
	slot := broken[0]
	for _, setting := range s.candidates(slot, nil) {
		next := world.With(setting)
		if holds, _ := next.Holds(s.guard); holds && !slices.Contains(s.violations(next), slot) && !s.isDemanded(setting.Slot) {
			s.demanded = append(s.demanded, setting)
			return false, false
		}
	}
	// Nothing mends it, so the settings that led there must go: those nearest to it.
	for ; slot != nil; slot = slot.Parent {
		for _, setting := range slices.Backward(world.Settings) {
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
