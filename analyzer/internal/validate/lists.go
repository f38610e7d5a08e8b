package validate

import (
	"cmp"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
)

func (c *checker) checkList(f *objects.Field, t *schema.Type) {
	items := f.Items()
	for _, item := range items {
		c.check(item, t.Element())
	}
	if t.MinItems() > 0 {
		c.refuse(c.And(f.Set(), f.Empty()), f, "is empty, but it needs an item").Help = "print it only if it has items"
	}
	if len(items) < 2 {
		return
	}
	if keys, onlyApply := t.ListKeys(); keys != nil {
		c.checkUnique(items, keys, onlyApply)
	}
	if t.IsSet() {
		c.checkUnique(items, []schema.ListKey{{}}, false)
	}
	for _, name := range t.UniqueFields() {
		c.checkUnique(items, []schema.ListKey{{Name: name}}, false)
	}
}

// An identity is what an item has under the keys of its list.
type identity struct {
	guard bdd.Guard
	text  string
	field *objects.Field // that of the first key
}

// checkUnique finds the items that agree with an earlier one in some keys. A key without a name is the item itself.
func (c *checker) checkUnique(items []*objects.Field, keys []schema.ListKey, onlyApply bool) {
	earlier := map[string][]identity{}
	for _, item := range items {
		identities := c.identitiesOf(item, keys)
		for _, id := range identities {
			for _, first := range earlier[id.text] {
				fault := c.refuse(c.And(first.guard, id.guard), id.field, "is %s in two items", id.text)
				fault.About, fault.Other, fault.OtherIs = id.text, first.field, "the first one"
				if fault.Help = "join the two, or make their conditions exclude each other"; onlyApply {
					fault.IsLenient, fault.Message = true, fault.Message+", which server-side apply refuses"
				}
			}
		}
		for _, id := range identities {
			earlier[id.text] = append(earlier[id.text], id)
		}
	}
}

func (c *checker) identitiesOf(item *objects.Field, keys []schema.ListKey) []identity {
	all := []identity{{guard: bdd.True}}
	for _, key := range keys {
		field := item
		if key.Name != "" {
			field = item.Get(key.Name)
		}
		var longer []identity
		add := func(g bdd.Guard, text string) {
			for _, id := range all {
				if both := c.And(id.guard, g); both != bdd.False && text != "" {
					longer = append(longer, identity{both, strings.TrimPrefix(id.text+" with "+text, " with "), cmp.Or(id.field, field)})
				}
			}
		}
		for _, word := range field.Words() {
			add(word.Guard, word.Value)
		}
		if key.Default != "" {
			add(field.Unset(), key.Default)
		}
		all = longer
	}
	return all
}
