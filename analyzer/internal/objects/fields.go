package objects

import (
	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
)

// BadFields returns where an object can get a field that its kind lacks, or a value of the wrong type.
// oldest is the oldest minor that the chart promises to work on, or 0. examples returns those to try for an input.
func (f *File) BadFields(catalog *schema.Catalog, oldest int, examples func(*value.Slot) []any) []yamltree.Doubt {
	c := fieldChecker{File: f, oldest: oldest, examples: examples}
	for _, o := range f.Objects {
		t, _ := catalog.Of(o.Type)
		c.api, _ = kube.Lookup(o.APIVersion, o.Kind)
		c.check(o.Guard, o.Root, t)
	}
	return c.doubts
}

type fieldChecker struct {
	*File
	api      kube.API
	oldest   int
	examples func(*value.Slot) []any
	doubts   []yamltree.Doubt
}

func (c *fieldChecker) doubt(g bdd.Guard, n *yamltree.Node) {
	if g != bdd.False {
		c.doubts = append(c.doubts, yamltree.Doubt{Guard: g, At: n.At})
	}
}

// check judges what stands below a node.
func (c *fieldChecker) check(g bdd.Guard, n *yamltree.Node, t *schema.Type) {
	if t.IsAny() {
		return
	}
	s := c.space
	for _, member := range c.reader.Members(n) {
		here := s.And(g, member.Guard)
		if s.Spend(1); here == bdd.False {
			continue
		}
		if member.Form == yamltree.Scalar || member.Form == yamltree.Splice {
			c.checkExamples(here, member.Node, t)
		}
		switch member.Form {
		case yamltree.Scalar:
			if !member.IsMadeUp && !t.Accepts(member.Sample) {
				c.doubt(here, member.Node)
			}
		case yamltree.Block:
			if !t.Accepts(&yaml.Node{Kind: yaml.ScalarNode, Style: yaml.LiteralStyle, Value: yamltree.Filler}) {
				c.doubt(here, member.Node)
			}
		case yamltree.Item:
			if t.IsList() {
				c.check(here, member.Node, t.Element())
			} else {
				c.doubt(here, member.Node)
			}
		case yamltree.Entry:
			c.checkEntry(here, member.Node, t)
		case yamltree.Splice: // its elements follow, if it has any that are known
			if value.IsPlain(member.Value) && t.IsList() != (member.Kind == value.Slice) {
				c.doubt(here, member.Node)
			}
		case yamltree.Document, yamltree.Hole:
		}
	}
}

func (c *fieldChecker) checkEntry(g bdd.Guard, entry *yamltree.Node, owner *schema.Type) {
	key, own := c.ownKey(entry)
	field, known := owner.Field(key)
	if !known {
		if own {
			c.doubt(g, entry)
		}
		return
	}
	if c.oldest > 0 && field.First > c.oldest || field.Last != kube.Never {
		c.doubt(c.space.And(g, c.space.WhereKube(func(k kube.Version) bool {
			return c.api.Served(k.Minor) && (k.Minor > field.Last || c.oldest > 0 && k.Minor < field.First)
		})), entry)
	}
	c.check(g, entry, field.Type)
}
