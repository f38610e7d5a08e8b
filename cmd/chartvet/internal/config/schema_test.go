package config

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/analyzer"
)

func compileSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	schema, err := jsonschema.NewCompiler().Compile("../../../../docs/chartvet.schema.json")
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func TestSchemaHasTheReadersKeys(t *testing.T) {
	root, r := compileSchema(t), &reader{}
	for known, schema := range map[*fields]*jsonschema.Schema{
		new(r.fileFields(&Config{}, &layer{})):       root,
		new(r.overrideFields(&layer{})):              root.Properties["overrides"].Items.(*jsonschema.Schema),
		new(r.environmentFields(&Environment{})):     root.Properties["environments"].Items.(*jsonschema.Schema),
		new(r.apiFields(&analyzer.CustomAPI{}, nil)): root.Properties["customAPIs"].Ref.Items.(*jsonschema.Schema),
	} {
		if diff := cmp.Diff(slices.Sorted(maps.Keys(*known)), slices.Sorted(maps.Keys(schema.Properties))); diff != "" {
			t.Errorf("%s: %s", schema.Location, diff)
		}
	}
}

func TestSchemaAcceptsTheExamples(t *testing.T) {
	read := func(name string) string {
		data, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	examples := []string{read("testdata/version1.yaml")}
	for _, m := range regexp.MustCompile("(?s)```yaml\\s+(# \\.chartvet\\.yaml.*?)```").FindAllStringSubmatch(read("../../../../docs/configuration.md"), -1) {
		examples = append(examples, m[1])
	}
	if len(examples) == 1 {
		t.Fatal("the manual has no example")
	}
	schema := compileSchema(t)
	for _, text := range examples {
		var value any
		if err := yaml.Unmarshal([]byte(text), &value); err != nil {
			t.Fatal(err)
		}
		if err := schema.Validate(value); err != nil {
			t.Errorf("%s\n%v", text, err)
		}
	}
}
