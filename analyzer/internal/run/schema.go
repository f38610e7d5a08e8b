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

// A Violation is an input that breaks the schema of a chart.
type Violation struct {
	valueschema.Violation
	Slot  *value.Slot
	Chart *chart.Chart
}

// Violations returns those of an assignment, for the charts that it switches on.
func (sub *Subject) Violations(assignment *value.Assignment, enabled map[*chart.Chart]bdd.Guard) (all []Violation) {
	if sub.Values == nil {
		return nil
	}
	sub.Program.Release.Root.Walk(func(c *chart.Chart, path []string) {
		if on, _ := assignment.Holds(enabled[c]); on && c.Schema != nil {
			all = append(all, sub.violationsOf(c, path, assignment.ValueOf(sub.descend(path)))...)
		}
	})
	return all
}

// ViolationsIn returns those of a replay.
func (sub *Subject) ViolationsIn(r *Replay) (all []Violation) {
	if r.release != nil {
		r.release.Root.Walk(func(c *chart.Chart, path []string) {
			values, _ := chart.At(r.release.Values, path...)
			all = append(all, sub.violationsOf(c, path, values)...)
		})
	}
	return all
}

func (sub *Subject) violationsOf(c *chart.Chart, path []string, values any) (all []Violation) {
	if c.Schema == nil || sub.validators[c.Schema]() == nil {
		return nil
	}
	for _, violation := range sub.validators[c.Schema]().Violations(values) {
		slot, at := sub.descend(path), values
		for _, key := range violation.Path {
			list, isList := at.([]any)
			if index, err := strconv.Atoi(key); isList && err == nil {
				slot, at = slot.Element(index), list[index]
			} else {
				slot = slot.Child(key)
				at, _ = chart.At(at, key)
			}
		}
		all = append(all, Violation{violation, slot, c})
	}
	return all
}

func (sub *Subject) descend(path []string) *value.Slot {
	slot := sub.Values
	for _, key := range path {
		slot = slot.Child(key)
	}
	return slot
}

// largeSchema is the size in bytes from which on a schema is compiled while the chart is evaluated.
// Smaller ones wait until a witness needs them.
const largeSchema = 16 << 10

func (sub *Subject) prepareValidator(c *chart.Chart, _ []string) {
	if c.Schema == nil {
		return
	}
	compile := func() *valueschema.Validator {
		v, _ := valueschema.Compile([]byte(c.Schema.Text)) // Helm rejects every input then; findings are still worth having
		return v
	}
	if sub.validators[c.Schema] = sync.OnceValue(compile); len(c.Schema.Text) >= largeSchema && c == sub.Program.Release.Root {
		sub.validators[c.Schema] = ahead.Start(compile)
	}
}
