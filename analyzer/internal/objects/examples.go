package objects

import (
	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
)

// checkExamples doubts a node that prints an input as it is, if one of the chart's examples for that does not suit the type.
func (c *fieldChecker) checkExamples(g bdd.Guard, n *yamltree.Node, t *schema.Type) {
	slot, where := n.Bare()
	if n.Form == yamltree.Splice {
		slot, where = value.SlotOf(n.Value), bdd.True
	}
	if slot == nil {
		return
	}
	for _, example := range c.examples(slot) {
		c.space.Spend(c.space.SizeOf(example))
		if n.Form == yamltree.Splice && !hasShapeOf(t, example) || n.Form == yamltree.Scalar && !c.takesBare(t, example) {
			c.doubts = append(c.doubts, yamltree.Doubt{Guard: c.space.And(g, where), At: n.At, Example: []value.Setting{{Slot: slot, Value: example}}})
			return
		}
	}
}

// takesBare leaves collections alone, as Go prints those in its own way.
func (c *fieldChecker) takesBare(t *schema.Type, v any) bool {
	if value.KindOf(v)&value.Scalar == 0 {
		return true
	}
	read := c.reader.ReadBare(v)
	return read != nil && t.Accepts(read)
}

// hasShapeOf looks no deeper than a list's items. A mistake within an example is no fault of the template that prints it whole.
func hasShapeOf(t *schema.Type, v any) bool {
	switch v := v.(type) {
	case map[string]any:
		return t.Accepts(&yaml.Node{Kind: yaml.MappingNode})
	case []any:
		return t.IsAny() || t.IsList() && (len(v) == 0 || hasShapeOf(t.Element(), v[0]))
	}
	return !t.IsList() && !t.IsStruct()
}
