//go:build integration

package apiserver

import (
	_ "embed"
	"fmt"
	"slices"
)

//go:embed samples/workloads.yaml
var workloads string

//go:embed samples/others.yaml
var others string

//go:embed samples/custom.yaml
var custom string

// Definitions holds the CustomResourceDefinitions that the custom samples need.
//
//go:embed samples/definitions.yaml
var Definitions string

// A Sample is an object that every server takes that has its apiVersion and its fields.
type Sample struct {
	Name   string // its kind and name: "Service/headless"
	Object Object
}

// Samples returns new copies of the samples.
func Samples() []Sample {
	var samples []Sample
	for _, o := range slices.Concat(mustParse(workloads), mustParse(others), mustParse(custom)) {
		samples = append(samples, Sample{o.Type().Kind + "/" + o.text("metadata", "name"), o})
	}
	return samples
}

// DefinitionObjects returns the documents of Definitions, for Install.
func DefinitionObjects() []Object { return mustParse(Definitions) }

func mustParse(text string) []Object {
	objects, err := Parse(text)
	if err != nil {
		panic(fmt.Sprint("a sample does not parse: ", err))
	}
	return objects
}
