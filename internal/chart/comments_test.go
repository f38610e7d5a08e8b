package chart

import (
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
