//go:build integration

package apiserver

import (
	"bufio"
	"errors"
	"io"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kubeyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

// An Object is a manifest as JSON decodes it.
type Object map[string]any

// Parse reads the documents of a YAML text as Helm does, and leaves out the empty ones.
func Parse(text string) ([]Object, error) {
	var objects []Object
	for reader := kubeyaml.NewYAMLReader(bufio.NewReader(strings.NewReader(text))); ; {
		document, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		var o Object
		if err = errors.Join(err, yaml.Unmarshal(document, &o)); err != nil {
			return nil, err
		}
		if o != nil {
			objects = append(objects, o)
		}
	}
}

// Type returns what the object says it is.
func (o Object) Type() kube.Type {
	return kube.Type{APIVersion: o.text("apiVersion"), Kind: o.text("kind")}
}

// YAML returns the object in block style, with sorted keys.
func (o Object) YAML() string {
	text, err := yaml.Marshal(o)
	if err != nil {
		panic(err) // it came from JSON
	}
	return string(text)
}

func (o Object) text(path ...string) string {
	text, _, _ := unstructured.NestedString(o, path...)
	return text
}
