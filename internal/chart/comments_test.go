package chart

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartvet/chartvet/internal/source"
)

func TestShowsInComment(t *testing.T) {
	for _, test := range []struct {
		name, values, path string
		want               bool
	}{
		{"top level", "# token: abc\n", "token", true},
		{"no space", "#token: abc\n", "token", true},
		{"two signs", "## token:\n", "token", true},
		{"quoted", "# \"token\": abc\n", "token", true},
		{"no final newline", "# token:", "token", true},
		{"CRLF", "auth:\r\n  # token:\r\n", "auth.token", true},
		{"in the key's column", "auth:\n  # token: abc\n", "auth.token", true},
		{"in the parent's column", "auth:\n#   token: abc\n", "auth.token", true},
		{"below an empty map", "auth: {}\n# token: abc\n", "auth.token", true},
		{"a whole block", "# auth:\n#   oidc:\n#     issuer: x\n", "auth.oidc.issuer", true},
		{"after a nested sibling", "auth:\n  oidc:\n    issuer: x\n  # token: abc\n", "auth.token", true},
		{"dotted", "# auth.token: abc\n", "auth.token", true},
		{"a real key", "auth:\n  token: abc\n", "auth.token", false},
		{"under another parent", "auth:\n  user: x\nproxy:\n  # token: abc\n", "auth.token", false},
		{"deeper than asked", "auth:\n  # token: abc\n", "token", false},
		{"only the parent", "# auth:\n", "auth.token", false},
		{"a longer name", "# tokenFile: abc\n", "token", false},
		{"prose", "# set the token: it is needed\n", "token", false},
		{"a URL", "# https://example.com\n", "https", false},
		{"a real key hangs under no comment", "proxy:\n# auth:\n  user: x\n  # token: abc\n", "auth.token", false},
	} {
		c := &Chart{ValuesFile: &source.File{Text: test.values}}
		if got := c.ShowsInComment(strings.Split(test.path, ".")); got != test.want {
			t.Errorf("%s: got %v for %s in %q", test.name, got, test.path, test.values)
		}
	}
}

func TestShowsInCommentWithoutValuesFile(t *testing.T) {
	if new(Chart).ShowsInComment([]string{"token"}) {
		t.Error("a chart without values.yaml shows a key")
	}
}

func TestExample(t *testing.T) {
	for _, test := range []struct{ name, values, path, want string }{
		{"scalar", "port: \"\"\n# port: 8080\n", "port", "8080"},
		{"block scalar", "text: false\n# text: |\n#   deny all;\n", "text", "deny all;\n"},
		{"above the key", "## e.g:\n## env:\n##   - name: A\n##     value: b\n##\nenv: []\n", "env", "[map[name:A value:b]]"},
		{"list as deep as its key", "# env:\n# - a\n# - b\nenv: []\n", "env", "[a b]"},
		{"entries below", "notes: {}\n  # a/b: c\n  # d: e\nnext: 1\n", "notes", "map[a/b:c d:e]"},
		{"items below", "hosts: []\n# - a\n# Prose follows.\n", "hosts", "[a]"},
		{"CRLF", "a:\r\n  # b:\r\n  #   c: 1\r\n", "a.b", "map[c:1]"},
		{"as far as it is YAML", "# a:\n#   b: 1\n#   or else: [\n", "a", "map[b:1]"},
		{"a description", "# port: The port to listen on\nport: \"\"\n", "port", "<nil>"},
		{"the next key's comment", "notes: {}\n# ref: https://example.com\nnext: 1\n", "notes", "<nil>"},
		{"no comment", "a: {}", "a", "<nil>"},
	} {
		c := &Chart{ValuesFile: &source.File{Text: test.values}}
		if got := fmt.Sprint(c.Example(strings.Split(test.path, "."))); got != test.want {
			t.Errorf("%s: got %q", test.name, got)
		}
	}
}

func TestAlternatives(t *testing.T) {
	for values, want := range map[string]string{
		"# One of `Always`, `Never`, or `IfNotPresent`.\nkey: always\n": "[Never IfNotPresent]",
		"key: always # always|never\n":                                  "[never]",
		"# It is always on, or off.\nkey: always\n":                     "[]",
		"# always or never\nother: 1\nkey: always\n":                    "[]",
	} {
		c := &Chart{ValuesFile: &source.File{Text: values}}
		if got := fmt.Sprint(c.Alternatives([]string{"key"}, "always")); got != want {
			t.Errorf("got %s for %q", got, values)
		}
	}
}
