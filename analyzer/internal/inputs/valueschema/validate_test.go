package valueschema

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/internal/source"
)

func compile(t *testing.T, schema string) *Validator {
	t.Helper()
	v, err := Compile([]byte(schema))
	if err != nil {
		t.Fatalf("%.200s: %v", schema, err)
	}
	return v
}

func TestOutsideSchemaIsNotRead(t *testing.T) {
	const strict = `{"required": ["outside"]}`
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		requests.Add(1)
		fmt.Fprint(w, strict)
	}))
	defer server.Close()
	file := filepath.Join(t.TempDir(), "outside.json")
	if err := os.WriteFile(file, []byte(strict), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, url := range []string{server.URL + "/outside.json", "file://" + filepath.ToSlash(file), filepath.ToSlash(file)} {
		for _, keywords := range []string{`"$ref": %q`, `"allOf": [{"$ref": "%s#/a/b"}]`, `"$dynamicRef": %q`, `"$id": %q, "allOf": [{"$ref": "outside.json"}]`} {
			schema := `{"required": ["own"], ` + fmt.Sprintf(keywords, url) + "}"
			if got := violations(t, schema, map[string]any{}); got != "own: it is required;" {
				t.Errorf("%s gives %s", schema, got)
			}
		}
	}
	if got := compile(t, fmt.Sprintf(`{"$schema": %q}`, server.URL)).Violations(map[string]any{}); got != nil || requests.Load() > 0 {
		t.Errorf("got %v after %d requests", got, requests.Load())
	}
}

func TestRecursiveSchema(t *testing.T) {
	const schema = `{"type": "object", "properties": {"child": {"$ref": "#"}}}`
	values := map[string]any{"child": map[string]any{"child": "text"}}
	if got := violations(t, schema, values); got != "child.child: got string, want object;" {
		t.Errorf("got %s", got)
	}
	const circle = `{"type": "object", "allOf": [{"$ref": "#"}, {"$ref": "#"}]}`
	if compile(t, circle).Violations(values) == nil {
		t.Error("a circle is accepted, which Helm refuses")
	}
	if types := Read(&source.File{Text: circle}).Types(); len(types) == 0 || len(types) > budget.SchemaParts {
		t.Errorf("the types of a circle are %q", types)
	}
}

// doubling returns a schema that applies its last definition 2^levels times.
func doubling(draft, keyword string, levels int) string {
	var definitions strings.Builder
	for i := range levels {
		fmt.Fprintf(&definitions, `"%d": {%q: [{"$ref": "#/definitions/%[3]d"}, {"$ref": "#/definitions/%[3]d"}]},`, i, keyword, i+1)
	}
	return fmt.Sprintf(`{"$schema": %q, "allOf": [{"$ref": "#/definitions/0"}], "definitions": {%s "%d": {"type": "string"}}}`, draft, &definitions, levels)
}

func TestCostlyValidationAcceptsAll(t *testing.T) {
	for _, draft := range []string{"http://json-schema.org/draft-07/schema#", "https://json-schema.org/draft/2020-12/schema"} {
		for _, keyword := range []string{"allOf", "anyOf"} {
			if compile(t, doubling(draft, keyword, 5)).Violations(1.0) == nil {
				t.Errorf("%s in %s: a small schema has no effect", keyword, draft)
			}
			if got := compile(t, doubling(draft, keyword, 60)).Violations(1.0); got != nil {
				t.Errorf("%s in %s: got %d violations", keyword, draft, len(got))
			}
		}
	}
}

func TestCostlyPattern(t *testing.T) {
	if compile(t, `{"pattern": "^(a+)+$"}`).Violations(strings.Repeat("a", 10_000)+"b") == nil {
		t.Error("a pattern that would make other engines backtrack has no effect")
	}
	if got := compile(t, `{"pattern": "`+strings.Repeat("a{0,1000}", 50)+`b"}`).Violations(strings.Repeat("a", 1<<20)); got != nil {
		t.Errorf("got %v", got)
	}
}

func TestCostlySchemaIsNotCompiled(t *testing.T) {
	for _, schema := range []string{
		`{"pattern": "` + strings.Repeat("a{1000}", 1000) + `"}`,
		`{"multipleOf": 1e-999999}`,
		strings.Repeat(`{"not": `, 5000) + "{}" + strings.Repeat("}", 5000),
	} {
		if _, err := Compile([]byte(schema)); err == nil {
			t.Errorf("%.40s is compiled", schema)
		}
	}
}

func violations(t *testing.T, schema string, values any) (text string) {
	for _, v := range compile(t, schema).Violations(values) {
		if text += strings.Join(v.Path, ".") + ": " + v.Reason(); v.Conditional {
			text += ", as things are"
		}
		text += ";"
	}
	return text
}

func TestConditionalViolations(t *testing.T) {
	values := map[string]any{"a": "text", "b": true}
	for schema, want := range map[string]string{
		`{"properties": {"a": {"anyOf": [{"type": "number"}]}}}`:                         "a: got string, want number;",
		`{"anyOf": [{"properties": {"a": {"type": "number"}}}]}`:                         "a: got string, want number, as things are;",
		`{"if": {"required": ["b"]}, "then": {"properties": {"a": {"type": "number"}}}}`: "a: got string, want number, as things are;",
		`{"properties": {"a": {}}, "additionalProperties": false}`:                       "b: no such key is allowed;",
	} {
		if got := violations(t, schema, values); got != want {
			t.Errorf("%s gives %q", schema, got)
		}
	}
}
