package lsp_test

import (
	"fmt"
	"strings"
	"testing"
)

// places asks where some text leads.
func (e *editor) places(method, name, text string, withDeclaration bool) string {
	e.Helper()
	params := e.on(name, text)
	params["context"] = object{"includeDeclaration": withDeclaration}
	var places []location
	e.ask(method, name, params, &places)
	var all []string
	for _, l := range places {
		all = append(all, fmt.Sprint(strings.TrimPrefix(l.URI, e.uri(".")+"/"), " ", l.Range))
	}
	return strings.Join(all, ", ")
}

func TestValuesFileLeadsToReads(t *testing.T) {
	const name = "ci/big-values.yaml"
	e := start(t, shop)
	e.open(name)
	for text, want := range map[string]string{
		"digest":  "templates/_helpers.tpl 0:58-0:65",
		"port":    "templates/b.yaml 1:42-1:47",
		"team":    "templates/b.yaml 2:27-2:39",
		"nothing": "",
		"80":      "",
	} {
		if got := e.places("definition", name, text, false); got != want {
			t.Errorf("definition of %s: got %q, want %q", text, got, want)
		}
	}
	if got, want := e.hover(name, "port"), "`.Values.hosts[].port` has no default\n\nRead at:\n\n- `templates/b.yaml:2`"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestReferences(t *testing.T) {
	const helpers, user = "templates/_helpers.tpl", "templates/b.yaml"
	e := start(t, shop)
	for _, name := range []string{helpers, user, "values.yaml"} {
		e.open(name)
	}
	for _, c := range []struct{ name, text, declaration, uses string }{
		{helpers, `"shop`, helpers + " 0:10-0:22", user + " 0:13-0:25, " + user + " 2:56-2:68"},
		{user, ".tag", "values.yaml 0:8-0:11", user + " 0:74-0:78"},
		{"values.yaml", "repository", "values.yaml 0:20-0:30", helpers + " 0:34-0:45"},
	} {
		if got := e.places("references", c.name, c.text, false); got != c.uses {
			t.Errorf("references to %s: got %q, want %q", c.text, got, c.uses)
		}
		if got, want := e.places("references", c.name, c.text, true), c.declaration+", "+c.uses; got != want {
			t.Errorf("references to %s with its declaration: got %q, want %q", c.text, got, want)
		}
	}
}

func TestNamesInAHalfTypedTemplate(t *testing.T) {
	e := start(t, shop)
	e.write(page, "{{ if .Values.image.tag }}\n{{ .Values.\n# {{ .Values.hosts }}\n")
	e.open(page)
	for text, want := range map[string]string{".tag": "values.yaml 0:8-0:11", ".hosts": "values.yaml 1:0-1:5"} {
		if got := e.places("definition", page, text, false); got != want {
			t.Errorf("definition of %s: got %q, want %q", text, got, want)
		}
	}
}
