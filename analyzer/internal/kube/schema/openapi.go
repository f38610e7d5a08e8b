package schema

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

// openAPI is one level of a custom resource's schema. What lies below stays in nodes until a document reaches it.
type openAPI struct {
	Type             string
	Nullable         bool
	Default          yaml.Node
	IntOrString      bool `yaml:"x-kubernetes-int-or-string"`
	PreservesUnknown bool `yaml:"x-kubernetes-preserve-unknown-fields"`
	Embedded         bool `yaml:"x-kubernetes-embedded-resource"`

	Properties map[string]yaml.Node
	Values     yaml.Node `yaml:"additionalProperties"`
	Required   []string

	Items    yaml.Node
	MinItems int      `yaml:"minItems"`
	ListType string   `yaml:"x-kubernetes-list-type"`
	ListKeys []string `yaml:"x-kubernetes-list-map-keys"`

	Enum             []yaml.Node
	Pattern          string
	MinLength        int  `yaml:"minLength"`
	MaxLength        *int `yaml:"maxLength"`
	Minimum, Maximum *float64
}

// readOpenAPI takes a schema that is missing or malformed for one that allows everything.
func readOpenAPI(n *yaml.Node) *openAPI {
	var s openAPI
	if n.IsZero() || n.Decode(&s) != nil {
		return &openAPI{PreservesUnknown: true, Nullable: true}
	}
	return &s
}

// A converter makes types of the schemas in one definition.
type converter struct {
	preservesUnknown bool // in every object
}

// fill gives a record its fields: those that are given, and the other properties of the schema.
func (c converter) fill(r *record, s *openAPI, given map[string]*Type, path string) {
	types := maps.Clone(given)
	if types == nil {
		types = map[string]*Type{}
	}
	for name, node := range s.Properties {
		if given[name] == nil {
			types[name] = c.convert(readOpenAPI(&node), strings.TrimPrefix(path+"."+name, "."), 0)
			types[name].required = slices.Contains(s.Required, name) && types[name].nullRefusal != nullPasses
		}
	}
	r.partial = c.preservesUnknown || s.PreservesUnknown || !s.Values.IsZero() && s.Values.Value != "false"
	for _, name := range slices.Sorted(maps.Keys(types)) {
		r.list = append(r.list, Field{name, types[name], 0, kube.Never})
	}
}

// convert counts the lists and maps around a schema, as an alias can make one its own element.
func (c converter) convert(s *openAPI, path string, nesting int) *Type {
	t := &Type{rules: rules{checks: s.checks()}}
	if fallback := &s.Default; fallback.Kind == yaml.ScalarNode && typeOf(fallback) != jsonNull {
		t.fallback, t.hasDefault = fallback.Value, true
	}
	if !s.Nullable && s.Default.IsZero() && (s.Type != "" || s.IntOrString) {
		t.nullRefusal = applyRefusesNull
	}
	switch {
	case nesting == maxDepth:
	case s.IntOrString:
		t.form = int64OrStringForm
	case s.Type == "array":
		t.form, t.element = listForm, c.element(s, &s.Items, path+"[]", nesting)
		t.minItems, t.isSet = s.MinItems, s.ListType == "set"
		if s.ListType == "map" {
			t.listKeys, t.distinctKeys = s.ListKeys, true
		}
		if t.element.nullRefusal == applyRefusesNull { // an item cannot be dropped
			t.element.nullRefusal = allRefuseNull
		}
	case s.Type == "object" && len(s.Properties) == 0 && !s.Embedded && s.Values.Kind == yaml.MappingNode:
		t.form, t.element = mapForm, c.element(s, &s.Values, path+".*", nesting)
	case s.Type == "object":
		t.form, t.record = structForm, &record{recordName: recordName{name: path}, define: func(r *record) { c.fill(r, s, s.embeddedFields(), path) }}
	default:
		t.form = scalarFormOf(s.Type)
	}
	return t
}

// element converts the schema of a collection's elements, which keep their unknown fields if the collection does.
func (c converter) element(collection *openAPI, n *yaml.Node, path string, nesting int) *Type {
	s := readOpenAPI(n)
	s.PreservesUnknown = s.PreservesUnknown || collection.PreservesUnknown
	return c.convert(s, path, nesting+1)
}

func scalarFormOf(openAPIType string) form {
	switch openAPIType {
	case "string":
		return stringForm
	case "boolean":
		return boolForm
	case "integer":
		return int64Form
	case "number":
		return numberForm
	}
	return anyForm
}

// embeddedFields returns those that a whole object inside another has without declaring them.
func (s *openAPI) embeddedFields() map[string]*Type {
	if !s.Embedded {
		return nil
	}
	required := rules{required: true, blankIsNull: true}
	return map[string]*Type{
		"apiVersion": {form: stringForm, rules: required}, "kind": {form: stringForm, rules: required}, "metadata": decodeType(objectMeta, ""),
	}
}

func (s *openAPI) checks() []scalarCheck {
	var checks []scalarCheck
	if len(s.Enum) > 0 {
		checks = append(checks, enumOf(s.Enum))
	}
	if s.MinLength > 0 || s.MaxLength != nil {
		checks = append(checks, lengthWithin(s.MinLength, valueOr(s.MaxLength, math.MaxInt)).onStrings)
	}
	if s.Pattern != "" {
		checks = append(checks, matching(s.Pattern).onStrings)
	}
	if s.Minimum != nil || s.Maximum != nil {
		checks = append(checks, numberWithin(valueOr(s.Minimum, math.Inf(-1)), valueOr(s.Maximum, math.Inf(1))))
	}
	return checks
}

func valueOr[T any](given *T, absent T) T {
	if given == nil {
		return absent
	}
	return *given
}

// enumOf judges strings and numbers, and only against members that are all of the value's type.
func enumOf(members []yaml.Node) scalarCheck {
	return func(value *yaml.Node) string {
		var texts []string
		for i := range members {
			switch member := &members[i]; {
			case typeOf(member) == jsonNull:
			case member.Kind != yaml.ScalarNode, typeOf(member) != typeOf(value), mayEqual(member, value):
				return ""
			default:
				texts = append(texts, member.Value)
			}
		}
		if texts == nil {
			return ""
		}
		return mustBeOneOf(texts)
	}
}

func mayEqual(a, b *yaml.Node) bool {
	switch typeOf(a) {
	case jsonString:
		return textOf(a) == textOf(b)
	case jsonNumber:
		x, _ := number(a)
		y, _ := number(b)
		return x == y
	}
	return true
}

// maxQuotedPattern is the length beyond which a pattern would drown a message.
const maxQuotedPattern = 80

func matching(pattern string) textCheck {
	compile := sync.OnceValues(func() (*regexp.Regexp, error) { return regexp.Compile(pattern) })
	return func(text string) string {
		switch expression, err := compile(); {
		case err != nil, expression.MatchString(text):
			return ""
		case text == "":
			return notEmpty
		case len(pattern) > maxQuotedPattern:
			return "must match the pattern that its CustomResourceDefinition gives"
		}
		return "must match " + pattern
	}
}
