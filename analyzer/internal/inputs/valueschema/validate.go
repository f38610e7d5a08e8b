package valueschema

import (
	"bytes"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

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
}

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
	var collect func(*jsonschema.ValidationError)
	collect = func(e *jsonschema.ValidationError) {
		below := func(key string) []string { return append(slices.Clip(e.InstanceLocation), key) }
		switch k := e.ErrorKind.(type) {
		case *kind.Required:
			for _, key := range k.Missing {
				all = append(all, Violation{below(key), true})
			}
		case *kind.AdditionalProperties:
			for _, key := range k.Properties {
				all = append(all, Violation{Path: below(key)})
			}
		default:
			if len(e.Causes) == 0 {
				all = append(all, Violation{Path: e.InstanceLocation})
			}
			for _, cause := range e.Causes {
				collect(cause)
			}
		}
	}
	collect(failure)
	slices.SortStableFunc(all, func(a, b Violation) int { return slices.Compare(a.Path, b.Path) })
	return all
}
