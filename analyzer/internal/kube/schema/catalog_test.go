package schema

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

// defining returns a definition of a kind at v1, whose spec has the schema.
func defining(group, kind, schema string) string {
	return fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
spec:
  group: %s
  names:
    kind: %s
  scope: Cluster
  versions:
    - name: v1
      schema: {openAPIV3Schema: {type: object, properties: {spec: %s}}}
`, group, kind, schema)
}

func catalogOf(texts ...string) *Catalog {
	c := NewCatalog()
	for _, text := range texts {
		c.Add(text)
	}
	return c
}

func ovens(schema string) *Catalog { return catalogOf(defining("example.com", "Oven", schema)) }

var oven = kube.Type{APIVersion: "example.com/v1", Kind: "Oven"}

func checkIn(t *testing.T, c *Catalog, of kube.Type, text string) string {
	t.Helper()
	return describe(c.Check(parse(t, text), of.APIVersion, of.Kind, kube.OldestMinor, kube.NewestMinor))
}

func TestOriginsAndScopes(t *testing.T) {
	c := catalogOf(defining("example.com", "Oven", "{}"), defining("monitoring.coreos.com", "PodMonitor", "{}"))
	for _, test := range []struct {
		catalog           *Catalog
		apiVersion, kind  string
		origin            Origin
		namespaced, known bool
	}{
		{nil, "v1", "Pod", BuiltIn, true, true},
		{nil, "v1", "Namespace", BuiltIn, false, true},
		{nil, "v1", "List", BuiltIn, false, false},
		{nil, "apiextensions.k8s.io/v1", "CustomResourceDefinition", BuiltIn, false, true},
		{nil, "apiregistration.k8s.io/v1", "APIService", BuiltIn, false, true},
		{nil, "monitoring.coreos.com/v1", "PodMonitor", Bundled, true, true},
		{nil, "monitoring.coreos.com/v1", "PrometheusRule", Bundled, true, true},
		{nil, "autoscaling.k8s.io/v1", "VerticalPodAutoscaler", Bundled, true, true},
		{nil, "cert-manager.io/v1", "Certificate", Bundled, true, true},
		{nil, "cert-manager.io/v1", "Issuer", Bundled, true, true},
		{nil, "cert-manager.io/v1", "ClusterIssuer", Bundled, false, true},
		{nil, "gateway.networking.k8s.io/v1", "HTTPRoute", Bundled, true, true},
		{nil, "cert-manager.io/v1alpha2", "Issuer", NoOrigin, false, false},
		{nil, "example.com/v1", "Oven", NoOrigin, false, false},
		{nil, "", "", NoOrigin, false, false},
		{c, "example.com/v1", "Oven", Defined, false, true},
		{c, "example.com/v2", "Oven", NoOrigin, false, false},
		{c, "other.example.com/v1", "Oven", NoOrigin, false, false},
		{c, "monitoring.coreos.com/v1", "PodMonitor", Defined, false, true},
		{c, "monitoring.coreos.com/v1", "ServiceMonitor", Bundled, true, true},
	} {
		of := kube.Type{APIVersion: test.apiVersion, Kind: test.kind}
		_, origin := test.catalog.Of(of)
		if namespaced, known := test.catalog.IsNamespaced(of); origin != test.origin || namespaced != test.namespaced || known != test.known {
			t.Errorf("%v: got origin %d, namespaced %v, known %v", of, origin, namespaced, known)
		}
	}
}

func TestCheckOfCustomKinds(t *testing.T) {
	const closed = "{type: object, properties: {a: {type: string}}}"
	for _, test := range []struct{ schema, object, want string }{
		{closed, "{apiVersion: a, kind: b, spec: {a: x}}", ""},
		{closed, "{spec: {a: 1, b: 1}}", "spec spec.a: wants a string; spec spec.b: unknown"},
		{closed, "{other: 1, metadata: {label: a}}", "Oven other: unknown; ObjectMeta metadata.label: unknown"},
		{"{type: object, x-kubernetes-preserve-unknown-fields: true, properties: {a: " + closed + "}}", "{spec: {b: 1, a: {b: 1}}}", "spec.a spec.a.b: unknown"},
		{"{type: array, x-kubernetes-preserve-unknown-fields: true, items: " + closed + "}", "{spec: [{b: 1}]}", ""},
		{"{type: object, additionalProperties: {type: boolean}}", "{spec: {a: true, b: 1}}", "Oven spec.b: wants a boolean"},
		{"{type: object, additionalProperties: true}", "{spec: {a: 1}}", ""},
		{"{type: object, x-kubernetes-embedded-resource: true}", "{spec: {kind: A, metadata: {name: a}, b: 1}}", "spec spec.b: unknown"},
		{"{type: array, items: {x-kubernetes-int-or-string: true}}", "{spec: [a, 4294967296, 0.5]}", "Oven spec[]: wants an integer or a string"},
		{"{type: array, items: {type: number}}", `{spec: [1, 0.5, "1"]}`, "Oven spec[]: wants a number"},
		{"{type: object, required: true}", "{spec: 1}", ""},
		{"&self {type: array, items: *self}", "{spec: [[[]]]}", ""},
	} {
		if got := checkIn(t, ovens(test.schema), oven, test.object); got != test.want {
			t.Errorf("%s with %s: got %q, want %q", test.schema, test.object, got, test.want)
		}
	}
}

func TestUnknownKindHasOnlyMetadata(t *testing.T) {
	got := checkIn(t, nil, oven, "{metadata: {labels: {a: 1}}, spec: {metadata: 1}}")
	if want := "ObjectMeta metadata.labels.a: wants a string"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBetaDefinitionKeepsUnknownFields(t *testing.T) {
	const beta = `{"apiVersion": "apiextensions.k8s.io/v1beta1", "kind": "CustomResourceDefinition", "spec": {%s
  "group": "example.com", "version": "v1", "names": {"kind":"Oven"}, "validation": {"openAPIV3Schema": {"properties": {"a": {"type": "string"}}}}}}`
	for setting, want := range map[string]string{
		"":                                "Oven a: wants a string",
		`"preserveUnknownFields": false,`: "Oven a: wants a string; Oven b: unknown",
	} {
		if got := checkIn(t, catalogOf(fmt.Sprintf(beta, setting)), oven, "{a: 1, b: 1}"); got != want {
			t.Errorf("%s: got %q, want %q", setting, got, want)
		}
	}
}

func TestRefusalsOfCustomKinds(t *testing.T) {
	for _, test := range []struct{ schema, value, want string }{
		{"{type: string, enum: [Gas, Wood]}", "Coal", "must be Gas or Wood"},
		{"{type: string, enum: [Gas, null]}", `""`, "must be Gas"},
		{"{type: string, enum: [Gas, on]}", "Coal", ""},
		{"{type: integer, enum: [1, 16]}", "0x10", ""},
		{"{type: string, pattern: '^a+$'}", "b", "must match ^a+$"},
		{"{type: string, pattern: '^(?!a)'}", "a", ""},
		{"{x-kubernetes-int-or-string: true, pattern: '^a+$'}", "1", ""},
		{"{type: string, minLength: 1}", `""`, "must not be empty"},
		{"{type: string, maxLength: 2}", "éé", ""},
		{"{type: number, maximum: 1.5}", "2", "must be at most 1.5"},
	} {
		if got := typeAt(t, ovens(test.schema), "example.com/v1 Oven spec").Refuses(parse(t, test.value)); got != test.want {
			t.Errorf("%s with %s: got %q, want %q", test.schema, test.value, got, test.want)
		}
	}
}

func TestRulesOfCustomStructsAndLists(t *testing.T) {
	c := ovens(`{type: object, required: [modes, door, note], properties: {
        door: {type: string, default: Left}, note: {type: string, nullable: true},
        modes: {type: array, x-kubernetes-list-type: set, items: {type: string}},
        trays: {type: array, minItems: 2, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [side],
          items: {type: object, properties: {side: {type: string, default: front}}}}}}`)
	for place, want := range map[string]string{
		"":             "needs[metadata]",
		"spec":         "needs[modes] notNullInApply",
		"spec.door":    "",
		"spec.note":    "",
		"spec.modes":   "set notNull",
		"spec.modes[]": "notNull",
		"spec.trays":   "keys[{side front}] min2 notNullInApply",
	} {
		if got := summarise(typeAt(t, c, "example.com/v1 Oven "+place)); got != want {
			t.Errorf("%s: got %q, want %q", place, got, want)
		}
	}
}

func TestFirstDefinitionThatParsesWins(t *testing.T) {
	c := NewCatalog()
	if _, origin := c.Of(oven); origin != NoOrigin {
		t.Fatalf("an empty catalog gives the origin %d", origin)
	}
	c.Add(strings.Join([]string{
		"{apiVersion: example.com/v1, kind: Oven}\n",
		defining("example.com", "Oven", "{type: [}"),
		defining("example.com", "Oven", "{type: boolean}"),
	}, "--- # next\n"))
	c.Add(defining("example.com", "Oven", "{type: string}"))
	if got, want := checkIn(t, c, oven, "{spec: 1}"), "Oven spec: wants a boolean"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyTheWantedDefinitionIsParsed(t *testing.T) {
	c := catalogOf(strings.Join([]string{
		defining("example.com", "OvenTray", "{description: part of an Oven}"), defining("example.com", "Oven", "{}"),
	}, "---\n"))
	c.Of(oven)
	if documents := c.sources[0].documents; documents[0].parsed || !documents[1].parsed {
		t.Errorf("parsed: %v and %v", documents[0].parsed, documents[1].parsed)
	}
}

func TestCatalogServesGoroutines(t *testing.T) {
	c, monitor := NewCatalog(), kube.Type{APIVersion: "monitoring.coreos.com/v1", Kind: "ServiceMonitor"}
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			c.Add(defining("example.com", "Oven", "{}"))
			if got, want := checkIn(t, c, monitor, "{spec: {endpoints: [{port: 80}]}}"), "spec.endpoints[] spec.endpoints[].port: wants a string"; got != want {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
	group.Wait()
}

func BenchmarkFirstUseOfBundledKind(b *testing.B) {
	for b.Loop() {
		root, _ := catalogOf(bundledTable).Of(kube.Type{APIVersion: "monitoring.coreos.com/v1", Kind: "ServiceMonitor"})
		root.Required()
	}
}
