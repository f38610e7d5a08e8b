package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

// A project publishes CustomResourceDefinitions that many charts rely on without shipping them.
type project struct {
	module string
	files  string // a pattern
	kinds  []string
}

var projects = []project{
	{
		"github.com/prometheus-operator/prometheus-operator@v0.94.2", "example/prometheus-operator-crd/*.yaml",
		[]string{"PodMonitor", "PrometheusRule", "ServiceMonitor"},
	},
	{"k8s.io/autoscaler/vertical-pod-autoscaler@v1.8.1", "deploy/vpa-v1-crd-gen.yaml", []string{"VerticalPodAutoscaler"}},
	{"github.com/cert-manager/cert-manager@v1.21.3", "deploy/crds/*.yaml", []string{"Certificate", "ClusterIssuer", "Issuer"}},
	// The experimental channel takes all that the standard one takes.
	{"sigs.k8s.io/gateway-api@v1.6.3", "config/crd/experimental/*_httproutes.yaml", []string{"HTTPRoute"}},
}

// A definition is the part of a CustomResourceDefinition that package schema reads.
type definition struct {
	Kind string
	Spec struct {
		Group    string
		Names    struct{ Kind string } `yaml:",flow"`
		Scope    string
		Versions []struct {
			Name   string
			Schema struct {
				Root *shape `yaml:"openAPIV3Schema"`
			}
		}
	}
}

// A shape is the part of an OpenAPI schema that package schema reads.
type shape struct {
	Type             string            `yaml:"type,omitempty"`
	IntOrString      bool              `yaml:"x-kubernetes-int-or-string,omitempty"`
	PreservesUnknown bool              `yaml:"x-kubernetes-preserve-unknown-fields,omitempty"`
	Embedded         bool              `yaml:"x-kubernetes-embedded-resource,omitempty"`
	ListType         string            `yaml:"x-kubernetes-list-type,omitempty"`
	ListKeys         []string          `yaml:"x-kubernetes-list-map-keys,omitempty,flow"`
	Nullable         bool              `yaml:"nullable,omitempty"`
	Default          any               `yaml:"default,omitempty,flow"`
	Enum             []any             `yaml:"enum,omitempty,flow"`
	Pattern          string            `yaml:"pattern,omitempty"`
	MinLength        int               `yaml:"minLength,omitempty"`
	MaxLength        *int              `yaml:"maxLength,omitempty"`
	Minimum          any               `yaml:"minimum,omitempty"`
	Maximum          any               `yaml:"maximum,omitempty"`
	MinItems         int               `yaml:"minItems,omitempty"`
	Required         []string          `yaml:"required,omitempty,flow"`
	Items            *shape            `yaml:"items,omitempty"`
	Values           *shape            `yaml:"additionalProperties,omitempty"`
	Properties       map[string]*shape `yaml:"properties,omitempty"`
}

// bundle returns the text of the bundled table. folderOf provides a module.
func bundle(projects []project, folderOf func(module string) (string, error)) (string, error) {
	var text strings.Builder
	text.WriteString(header)
	for _, p := range projects {
		folder, err := folderOf(p.module)
		if err != nil {
			return "", err
		}
		definitions, err := readDefinitions(filepath.Join(folder, p.files), p.kinds)
		if err != nil {
			return "", fmt.Errorf("%s: %w", p.module, err)
		}
		for _, d := range definitions {
			fmt.Fprintf(&text, "---\n# Derived from %s\n", p.module)
			if err := d.write(&text); err != nil {
				return "", err
			}
		}
	}
	return text.String(), nil
}

func readDefinitions(pattern string, kinds []string) ([]definition, error) {
	files, err := filepath.Glob(pattern)
	if err != nil {
		return nil, err
	}
	byKind := map[string]definition{}
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			return nil, err
		}
		for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
			var d definition
			if err = decoder.Decode(&d); errors.Is(err, io.EOF) {
				break
			}
			if slices.Contains(kinds, d.Spec.Names.Kind) {
				byKind[d.Spec.Names.Kind] = d
			} else if _, mistyped := errors.AsType[*yaml.TypeError](err); mistyped {
				continue // another kind may use more of OpenAPI
			}
			if err != nil {
				return nil, fmt.Errorf("%s: %w", file, err)
			}
		}
	}
	definitions := make([]definition, len(kinds))
	for i, kind := range kinds {
		if definitions[i] = byKind[kind]; definitions[i].Kind == "" {
			return nil, fmt.Errorf("%s is not defined", kind)
		}
	}
	return definitions, nil
}

func (d definition) write(w io.Writer) error {
	for _, version := range d.Spec.Versions {
		if root := version.Schema.Root; root.Properties["status"] != nil { // controllers write it, and charts do not
			root.Properties["status"] = &shape{PreservesUnknown: true}
		}
	}
	var document yaml.Node
	if err := document.Encode(d); err != nil {
		return err
	}
	foldLeaves(&document)
	encoder := yaml.NewEncoder(w)
	encoder.SetIndent(2)
	return errors.Join(encoder.Encode(&document), encoder.Close())
}

// foldLeaves puts each mapping that holds no other on one line, and reports whether the node holds or is a mapping.
func foldLeaves(n *yaml.Node) bool {
	nested := false
	for _, child := range n.Content {
		nested = foldLeaves(child) || nested
	}
	if n.Kind == yaml.MappingNode && !nested {
		n.Style = yaml.FlowStyle
	}
	return nested || n.Kind == yaml.MappingNode
}
