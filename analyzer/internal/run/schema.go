package run

import (
	"strconv"
	"sync"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/inputs/valueschema"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/ahead"
	"github.com/chartvet/chartvet/internal/chart"
)

// Violations returns the inputs that break the schema of a chart that is switched on.
func (sub *Subject) Violations(assignment *value.Assignment, enabled map[*chart.Chart]bdd.Guard) (slots []*value.Slot) {
	if sub.Values == nil {
		return nil
	}
	sub.Program.Release.Root.Walk(func(c *chart.Chart, path []string) {
		if on, _ := assignment.Holds(enabled[c]); !on || sub.validators[c]() == nil {
			return
		}
		root := sub.Values
		for _, key := range path {
			root = root.Child(key)
		}
		for _, violation := range sub.validators[c]().Violations(assignment.ValueOf(root)) {
			slots = append(slots, descend(assignment, root, violation.Path))
		}
	})
	return slots
}

func descend(assignment *value.Assignment, slot *value.Slot, path []string) *value.Slot {
	for _, key := range path {
		if index, err := strconv.Atoi(key); err == nil && value.KindOf(assignment.ValueOf(slot)) == value.Slice {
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
		v, _ := valueschema.Compile([]byte(c.Schema.Text)) // Helm rejects every input then; findings are still worth having
		return v
	}
	if sub.validators[c] = sync.OnceValue(compile); c.Schema != nil && len(c.Schema.Text) >= largeSchema && c == sub.Program.Release.Root {
		sub.validators[c] = ahead.Start(compile)
	}
}
