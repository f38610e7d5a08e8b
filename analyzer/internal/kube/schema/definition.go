package schema

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

// A definition is a CustomResourceDefinition of apiextensions.k8s.io/v1 or v1beta1.
type definition struct {
	APIVersion string `yaml:"apiVersion"`
	Kind       string
	Spec       struct {
		Group            string
		Names            struct{ Kind string }
		Scope            string
		PreservesUnknown *bool `yaml:"preserveUnknownFields"`
		Versions         []version

		// v1beta1 may give these once for all versions.
		Version      string
		Validation   rootSchema
		Subresources subresources
	}
}

type version struct {
	Name         string
	Schema       rootSchema
	Subresources subresources
}

type rootSchema struct {
	Node yaml.Node `yaml:"openAPIV3Schema"`
}

type subresources struct{ Status *struct{} }

// typeOf returns nil for a version that the definition lacks.
func (d *definition) typeOf(t kube.Type) *Type {
	spec := &d.Spec
	versions := slices.Concat(spec.Versions, []version{{Name: spec.Version}})
	i := slices.IndexFunc(versions, func(v version) bool { return spec.Group+"/"+v.Name == t.APIVersion })
	if i < 0 {
		return nil
	}
	v := versions[i]
	if v.Schema.Node.IsZero() {
		v.Schema = spec.Validation
	}
	c := converter{preservesUnknown: d.APIVersion == "apiextensions.k8s.io/v1beta1"}
	if spec.PreservesUnknown != nil {
		c.preservesUnknown = *spec.PreservesUnknown
	}
	define := func(r *record) {
		given := map[string]*Type{"apiVersion": {form: stringForm}, "kind": {form: stringForm}, "metadata": d.metadata()}
		if v.Subresources.Status != nil || spec.Subresources.Status != nil { // the server drops it before it validates
			given["status"] = anyType
		}
		c.fill(r, readOpenAPI(&v.Schema.Node), given, "")
	}
	return &Type{form: structForm, record: &record{recordName: recordName{apiVersion: t.APIVersion, name: t.Kind}, define: define}}
}

func (d *definition) metadata() *Type {
	s := namespaceScope // also the default of v1beta1
	if d.Spec.Scope == "Cluster" {
		s = clusterScope
	}
	t := metadataOf(s)
	t.record.inherited = append(t.record.inherited, directive{"name", "dns-name"})
	return t
}
