// Package validate asks of the objects of a release what the API server asks after it has decoded them.
//
// What each type wants on its own comes from the tables of package schema. The relations between fields are written here.
package validate

import (
	"fmt"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
)

// Faults returns where the API server refuses an object.
func Faults(r *objects.Release) []*objects.Fault {
	c := &checker{Release: r}
	for _, d := range r.Documents {
		// Without any metadata, a document is a fragment that nobody installs, or its lines are misplaced, which is another rule's finding.
		if !r.Overlap(d.Guard, d.Served) || d.Get("metadata").There() == bdd.False {
			continue
		}
		t, origin := r.Catalog.Of(d.Type)
		c.isBundled = origin == schema.Bundled
		r.Try(budget.Reading, budget.Queries, func() {
			c.check(d.Field, t)
			if origin != schema.NoOrigin {
				c.checkName(d)
			}
		})
	}
	return c.faults
}

// NullOnApply is the check for a null that a plain create drops.
const NullOnApply = "is null, which server-side apply refuses"

const helpForNull = "print it only if it has a value"

type checker struct {
	*objects.Release
	isBundled bool
	faults    []*objects.Fault
}

// refuse adds a fault, whose message starts with the field. It returns a spare one if that cannot happen.
func (c *checker) refuse(g bdd.Guard, f *objects.Field, format string, args ...any) *objects.Fault {
	if g == bdd.False {
		return &objects.Fault{}
	}
	fault := &objects.Fault{
		Guard: g, Field: f, Check: format, IsLenient: c.isBundled,
		Message: fmt.Sprintf("%s of %s %s", f.Path(), f.Doc.Kind, fmt.Sprintf(format, args...)),
	}
	c.faults = append(c.faults, fault)
	return fault
}

// forbid is refuse for a field that must go.
func (c *checker) forbid(g bdd.Guard, f *objects.Field, format string, args ...any) *objects.Fault {
	fault := c.refuse(c.And(g, f.Given()), f, format, args...)
	fault.IsExcess, fault.Help = true, "print it only where it is allowed"
	return fault
}

func (c *checker) check(f *objects.Field, t *schema.Type) {
	if !c.IsInFocus(f) {
		return
	}
	if t.IsJudged() {
		c.checkScalar(f, t)
	}
	if t.RefusesNull() {
		c.refuse(c.And(f.There(), f.Unset()), f, "is null").Help = helpForNull
	} else if t.ApplyRefusesNull() {
		fault := c.refuse(c.And(f.There(), f.Unset()), f, NullOnApply)
		fault.IsLenient, fault.Help = true, helpForNull
	}
	if t.IsList() {
		c.checkList(f, t)
		return
	}
	if t.IsAny() || !f.IsCollection() {
		return
	}
	for _, key := range f.Keys() {
		if field, known := t.Field(key); known && (key != "status" || f.Parent != nil) {
			child := f.Get(key)
			c.checkKey(child, t)
			c.check(child, field.Type)
		}
	}
	if t.RefusesKey("?") != "" {
		for _, child := range f.Computed() {
			c.checkKey(child, t)
		}
	}
	for _, key := range t.Required() {
		c.require(f.Get(key).There().Not(), f.Get(key), "") // a null has its own fault
	}
	if t.Name() != "" {
		c.checkRelations(f, t.Name())
	}
}

func (c *checker) checkKey(entry *objects.Field, holder *schema.Type) {
	if reason := holder.RefusesKey(entry.Key); reason != "" && !strings.Contains(entry.Key, value.SampleText) {
		c.refuse(entry.There(), entry, "has a key that %s", reason)
	}
}

// require adds a fault where g holds and a field is unset. why says what asks for it.
func (c *checker) require(g bdd.Guard, f *objects.Field, why string) {
	c.refuse(c.And(g, f.Unset()), f, "is missing%s", why).Help = "give it on every path through the template"
}

func (c *checker) checkScalar(f *objects.Field, t *schema.Type) {
	for _, word := range f.Words() {
		proper := *word.Node
		if yamltree.IsSupplied(word.Value) {
			// What a user gives is proper, so only the chart's own part of it can be wrong.
			if proper.Value = yamltree.Supplying(word.Value, "a"); proper.Value == "a" || f.Key != "name" {
				continue
			}
		}
		if reason := t.Refuses(&proper); reason != "" {
			c.refuse(word.Guard, f, "is %q, but it %s", word.Value, reason).About = word.Value
		}
	}
}

func (c *checker) checkName(d *objects.Document) {
	if _, known := c.Catalog.IsNamespaced(d.Type); known {
		c.refuse(c.And(d.Get("metadata", "generateName").Unset(), d.Name().Blank()), d.Name(), "is missing")
	}
}
