// Package usage tells which keys of values.yaml a chart reads. When in doubt, a key is read.
package usage

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
)

// An Unread is a key that nothing reads, below one that something does.
type Unread struct {
	*chart.Key
	Parent *value.Slot
	// Needed is set if removing it may change something all the same: the schema requires it, or its map would be empty where that is tested.
	Needed bool
}

// Find returns the outermost keys of the chart's own values.yaml that are not read. values is the root of the inputs.
func Find(s *value.Space, program *eval.Program, facts *eval.Facts, values *value.Slot, keys func() *chart.Key) (all []Unread) {
	var whole map[*value.Slot]bool
	if facts.Degraded != nil || !s.Try(budget.KeyUsage, budget.Usage, func() { whole = usedWhole(s, facts) }) {
		return nil
	}
	if whole[values] {
		s.GiveUp(budget.KeyUsage)
	}
	var suspects []suspect
	var walk func(slot *value.Slot)
	walk = func(slot *value.Slot) {
		table, _ := slot.Default.(map[string]any)
		if whole[slot] || slot.Parent == values && belongsToOthers(program.Release.Root, slot.Key) {
			return
		}
		read := map[string]bool{}
		for _, child := range slot.Children() {
			if read[child.Key] = child.ReadAt.File != nil; read[child.Key] {
				walk(child)
			}
		}
		written, _ := chart.At(program.Release.Root.Defaults, slot.Path()...)
		carriesTruth := slot.Tested && !slices.ContainsFunc(slot.Children(), func(child *value.Slot) bool { return read[child.Key] && child.Default != nil })
		for name := range asMap(written) {
			if !read[name] && table != nil && (slot != values || !belongsToOthers(program.Release.Root, name)) {
				suspects = append(suspects, suspect{slot, name, carriesTruth || slices.Contains(slot.Schema.Required(), name)})
			}
		}
	}
	if walk(values); suspects == nil {
		return nil
	}
	mentioned := mentions(program, facts)
	for _, suspect := range suspects {
		if mentioned[suspect.name] || mentioned[suspect.parent.String()+"."+suspect.name] || isMentionedWhole(mentioned, suspect.parent) {
			continue
		}
		if key := keys().Find(append(suspect.parent.Path(), suspect.name)...); key != nil && !key.Shared {
			all = append(all, Unread{key, suspect.parent, suspect.needed})
		}
	}
	slices.SortFunc(all, func(a, b Unread) int { return a.Compare(b.Key) })
	return all[:min(len(all), budget.UnreadKeys)]
}

type suspect struct {
	parent *value.Slot
	name   string
	needed bool
}

func asMap(v any) map[string]any {
	table, _ := v.(map[string]any)
	return table
}

// belongsToOthers reports whether a top-level key is for a dependency, or for a chart that depends on this one.
func belongsToOthers(c *chart.Chart, key string) bool {
	return slices.Contains([]string{"enabled", "exports", "tags", "global"}, key) ||
		slices.ContainsFunc(c.Subcharts, func(sub *chart.Chart) bool { return sub.Name == key }) ||
		slices.ContainsFunc(c.Missing, func(d chart.Dependency) bool { return d.Key == key })
}

// usedWhole returns the inputs that are printed, compared or handed on with all that lies below them.
func usedWhole(s *value.Space, facts *eval.Facts) map[*value.Slot]bool {
	whole, seen := map[*value.Slot]bool{}, map[value.Value]bool{}
	var walk func(bdd.Guard, value.Value)
	walk = func(_ bdd.Guard, v value.Value) {
		if value.IsPlain(v) || seen[v] {
			return
		}
		if s.Spend(1); isChecksumOfAll(v) {
			return
		}
		if t, ok := v.(*value.Term); ok && t.Slot != nil {
			whole[t.Slot] = true
		} else if seen[v] = true; !ok || !value.LooksAtShape(t) {
			value.Parts(v, walk)
		}
	}
	for _, output := range facts.Outputs {
		walk(bdd.True, output.Text)
	}
	for _, v := range facts.HandedOn {
		walk(bdd.True, v)
	}
	for _, atom := range s.Atoms() {
		if atom.Subject.Slot == nil || atom.Asks != value.IsTruthy && atom.Asks != value.IsOfKind {
			walk(bdd.True, atom.Subject)
		}
	}
	return whole
}

// isChecksumOfAll reports whether a value is a digest of all of .Values. That restarts the pods on any change, and is no use of a key.
func isChecksumOfAll(v value.Value) bool {
	text, isDigest := value.Printed(v, value.Digests)
	for _, encoding := range []value.Printing{value.EncodesYAML, value.EncodesJSON} {
		if all, ok := value.Printed(text, encoding); ok && isDigest {
			return value.SlotOf(all) != nil && value.SlotOf(all).Parent == nil
		}
	}
	return false
}
