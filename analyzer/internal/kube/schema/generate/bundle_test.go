package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func bundleOf(t *testing.T, kind string) (string, error) {
	t.Helper()
	folder := t.TempDir()
	if err := os.WriteFile(filepath.Join(folder, "all.yaml"), []byte(`
kind: CustomResourceDefinition
spec: {names: {kind: Other}, versions: [{schema: {openAPIV3Schema: {additionalProperties: true}}}]}
---
kind: CustomResourceDefinition
spec:
  group: example.com
  names: {kind: Oven, plural: ovens}
  scope: Cluster
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          description: An oven.
          properties:
            description: {type: string, description: Its purpose., default: ""}
            status: {type: object, required: [phase]}
`), 0o600); err != nil {
		t.Fatal(err)
	}
	return bundle([]project{{"example.com/ovens@v1.0.0", "*.yaml", []string{kind}}}, func(string) (string, error) { return folder, nil })
}

func TestBundleKeepsOnlyWhatIsRead(t *testing.T) {
	got, err := bundleOf(t, "Oven")
	if err != nil {
		t.Fatal(err)
	}
	want := header + `---
# Derived from example.com/ovens@v1.0.0
kind: CustomResourceDefinition
spec:
  group: example.com
  names: {kind: Oven}
  scope: Cluster
  versions:
    - name: v1
      schema:
        openAPIV3Schema:
          properties:
            description: {type: string, default: ""}
            status: {x-kubernetes-preserve-unknown-fields: true}
`
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestBundleMissesNoKindInSilence(t *testing.T) {
	if _, err := bundleOf(t, "Stove"); err == nil || !strings.Contains(err.Error(), "Stove is not defined") {
		t.Errorf("got the error %v", err)
	}
}
