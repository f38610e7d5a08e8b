//go:build integration

package integration

import (
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// editorSetUp returns the first code block of a language in docs/editors.md.
func editorSetUp(ts *testscript.TestScript, language string) string {
	_, rest, ok := strings.Cut(ts.ReadFile(filepath.Join(ts.Getenv("SOURCE"), "docs", "editors.md")), "```"+language+"\n")
	if !ok {
		ts.Fatalf("the page has no %s block", language)
	}
	block, _, _ := strings.Cut(rest, "```")
	return block
}

// setUpCommand is "set-up LANGUAGE": it prints that block.
func setUpCommand(ts *testscript.TestScript, _ bool, args []string) {
	_, err := ts.Stdout().Write([]byte(editorSetUp(ts, args[0])))
	ts.Check(err)
}
