package parser

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"

	helmchart "helm.sh/helm/v4/pkg/chart/v2"

	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/chart"
)

// A bulk is about what a chart grows to when Helm copies subcharts for aliases, and values for globals and imports.
// Each of those multiplies at every level, so a few small files can ask for billions.
type bulk struct{ charts, values, actions, subschemas int }

// checkBulk returns the bulk of a chart that inherits so many global values.
func (in *Input) checkBulk(c *helmchart.Chart, globals int) (bulk, error) {
	from := in.originOf(c)
	if len(c.Metadata.Dependencies) > maxSubcharts {
		return bulk{}, fmt.Errorf("%s: the chart passes the limit of %d subcharts", from.manifest.Path, maxSubcharts)
	}
	own, err := bounded.Entries(c.Values)
	if err != nil {
		return bulk{}, fmt.Errorf("%s: %w", from.values.Path, err)
	}
	total := bulk{values: own + globals, subschemas: subschemas(c.Schema)}
	for _, f := range c.Templates {
		if t := in.templates[f]; t != nil {
			total.actions += actionsSize(t.File)
		}
	}
	globals += entriesAt(c.Values, "global")
	for _, sub := range c.Dependencies() {
		for _, d := range usesOf(c, sub) {
			key := cmp.Or(d.Alias, d.Name)
			below, err := in.checkBulk(sub, globals+entriesAt(c.Values, key+".global"))
			if err != nil {
				return bulk{}, err
			}
			total = bulk{total.charts + 1 + below.charts, total.values + below.values, total.actions + below.actions, total.subschemas + below.subschemas}
			total.values += importedValues(c, sub, d, below.values-entriesAt(sub.Values, ""))
			if err := total.check(from.dir); err != nil {
				return bulk{}, err
			}
		}
	}
	return total, total.check(from.dir)
}

func (b bulk) check(dir string) error {
	switch {
	case b.charts > maxSubcharts:
		return fmt.Errorf("%s: the chart passes the limit of %d subcharts, with each alias counted", dir, maxSubcharts)
	case b.values > maxValues:
		return fmt.Errorf("%s: the chart passes the limit of %d values, with those of its subcharts", dir, maxValues)
	case b.actions > int(maxActionsSize):
		return fmt.Errorf("%s: the chart passes the limit of %v within {{ and }}, with each alias counted", dir, maxActionsSize)
	case b.subschemas > maxSubschemas:
		return fmt.Errorf("%s: the chart passes the limit of %d objects and booleans in values.schema.json, with those of its subcharts", dir, maxSubschemas)
	}
	return nil
}

// subschemas counts, without decoding it, all that may be a schema within a schema. Compiling takes the square of that.
func subschemas(schema []byte) int {
	return bytes.Count(schema, []byte("{")) + bytes.Count(schema, []byte("true")) + bytes.Count(schema, []byte("false"))
}

// importedValues estimates what import-values copies. inherited is how many values the subchart gets from elsewhere.
func importedValues(c, sub *helmchart.Chart, d *helmchart.Dependency, inherited int) (count int) {
	for _, item := range d.ImportValues {
		child, levels := fmt.Sprint("exports.", item), 0
		if pair, ok := item.(map[string]any); ok {
			child, levels = fmt.Sprint(pair["child"]), strings.Count(fmt.Sprint(pair["parent"]), ".")
		}
		// Merging spells out the path to each level.
		count += levels*levels + inherited + entriesAt(sub.Values, child) + entriesAt(c.Values, cmp.Or(d.Alias, d.Name)+"."+child)
		if count > maxValues {
			break
		}
	}
	return count
}

// usesOf returns one declaration for each copy of a subchart. One that is not declared is used once.
func usesOf(c, sub *helmchart.Chart) (uses []*helmchart.Dependency) {
	for _, d := range c.Metadata.Dependencies {
		if d.Name == sub.Name() {
			uses = append(uses, d)
		}
	}
	if uses == nil {
		return []*helmchart.Dependency{{Name: sub.Name()}}
	}
	return uses
}

func entriesAt(values map[string]any, dotted string) int {
	tree, _ := chart.At(values, strings.FieldsFunc(dotted, func(r rune) bool { return r == '.' })...)
	count, _ := bounded.Entries(tree) // checkBulk has tested the depth of the whole
	return count
}
