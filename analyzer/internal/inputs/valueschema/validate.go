package valueschema

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/chartvet/chartvet/internal/bounded"
)

// A Validator tests values as Helm does, except that it takes any schema outside the file to accept everything.
// Once it has run out of steps, it accepts everything too. It is not safe for concurrent use.
type Validator struct {
	compiled *jsonschema.Schema
	meter    *meter
}

type acceptAll struct{}

func (acceptAll) Load(string) (any, error) { return true, nil }

// Compile returns the validator for a schema. It never reads a file or the network.
func Compile(data []byte) (_ *Validator, err error) {
	defer func() {
		if outOfSteps(recover()) {
			err = errCostly
		}
	}()
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	if _, err := bounded.Entries(document); err != nil {
		return nil, err
	}
	if hasHugeNumber(document) {
		return nil, errCostly
	}
	withoutOutsideReferences(document)
	const name = "file:///values.schema.json"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(acceptAll{})
	m := new(meter)
	m.attach(compiler)
	if err := compiler.AddResource(name, document); err != nil {
		return nil, err
	}
	compiled, err := compiler.Compile(name)
	if err != nil {
		return nil, err
	}
	return &Validator{compiled, m}, nil
}

// hasHugeNumber looks for one that no float64 comes near. The library would write out all the digits of 1e999999.
func hasHugeNumber(v any) bool {
	switch v := v.(type) {
	case json.Number:
		_, exponent, _ := strings.Cut(strings.ToLower(string(v)), "e")
		return len(v) > 400 || len(strings.TrimLeft(exponent, "+-0")) > 3
	case map[string]any:
		return slices.ContainsFunc(slices.Collect(maps.Values(v)), hasHugeNumber)
	case []any:
		return slices.ContainsFunc(v, hasHugeNumber)
	}
	return false
}

// withoutOutsideReferences deletes them, since one that points into the middle of another file cannot be stood in for.
func withoutOutsideReferences(v any) {
	switch v := v.(type) {
	case map[string]any:
		if ref, ok := v["$ref"].(string); ok && (ref == "" || ref[0] != '#') {
			delete(v, "$ref")
		}
		for _, child := range v {
			withoutOutsideReferences(child)
		}
	case []any:
		for _, child := range v {
			withoutOutsideReferences(child)
		}
	}
}

// A Violation is a place where values break the schema.
type Violation struct {
	Path    []string // list items by their index
	Missing bool     // the key is required, as opposed to there and wrong
	// Conditional is set if other values have a say in whether the rule applies.
	Conditional bool
	Rule        jsonschema.ErrorKind
}

// Reason says in words what is wrong.
func (v Violation) Reason() string {
	switch _, extra := v.Rule.(*kind.AdditionalProperties); {
	case v.Missing:
		return "it is required"
	case extra:
		return "no such key is allowed"
	}
	return v.Rule.LocalizedString(message.NewPrinter(language.English))
}

var conditional = regexp.MustCompile(`/(then|else|dependencies|dependentSchemas)(/|$)`)

// Violations returns, in a fixed order, the places where the values break the schema.
func (v *Validator) Violations(values any) (all []Violation) {
	if v.meter.exhausted() {
		return nil
	}
	v.meter.steps = 0
	defer func() { outOfSteps(recover()) }()
	failure, ok := errors.AsType[*jsonschema.ValidationError](v.compiled.Validate(values))
	if !ok {
		return nil
	}
	// depth is that of the outermost value which has a choice of rules to meet.
	var collect func(e *jsonschema.ValidationError, depth int)
	collect = func(e *jsonschema.ValidationError, depth int) {
		if conditional.MatchString(e.SchemaURL) {
			depth = min(depth, max(len(e.InstanceLocation)-1, 0))
		}
		add := func(missing bool, key ...string) {
			path := slices.Concat(e.InstanceLocation, key)
			all = append(all, Violation{path, missing, depth < len(path), e.ErrorKind})
		}
		switch k := e.ErrorKind.(type) {
		case *kind.Required:
			for _, key := range k.Missing {
				add(true, key)
			}
			return
		case *kind.AdditionalProperties:
			for _, key := range k.Properties {
				add(false, key)
			}
			return
		case *kind.AnyOf, *kind.OneOf:
			depth = min(depth, len(e.InstanceLocation))
		}
		if len(e.Causes) == 0 {
			add(false)
		}
		for _, cause := range e.Causes {
			collect(cause, depth)
		}
	}
	collect(failure, math.MaxInt)
	slices.SortStableFunc(all, func(a, b Violation) int { return slices.Compare(a.Path, b.Path) })
	return all
}
