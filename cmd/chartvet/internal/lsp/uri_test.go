package lsp

import "testing"

func TestPathOf(t *testing.T) {
	for uri, want := range map[string]string{
		"file:///c:/x":              "C:/x",
		"file:///C%3A/x":            "C:/x",
		"file:///a%20b/c+d":         "/a b/c+d",
		"file://localhost/a/../b/c": "/b/c",
		"file:///a%zz":              "",
		"git:/a":                    "",
	} {
		if got, ok := pathOf(uri); got != want || ok != (want != "") {
			t.Errorf("pathOf(%q) = %q, %t, want %q", uri, got, ok, want)
		}
	}
}
