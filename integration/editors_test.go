//go:build integration

package integration

import (
	"encoding/json"
	"path/filepath"
	"regexp"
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

// problemsCommand is "problems FILE": it prints what the documented VS Code task finds in a report, one problem on each line.
func problemsCommand(ts *testscript.TestScript, _ bool, args []string) {
	var file struct {
		Tasks [1]struct {
			ProblemMatcher struct {
				Pattern struct {
					Regexp                                      string
					File, Line, Column, Severity, Code, Message int
				}
			}
		}
	}
	ts.Check(json.Unmarshal([]byte(editorSetUp(ts, "json")), &file))
	p := file.Tasks[0].ProblemMatcher.Pattern
	for _, m := range regexp.MustCompile("(?m)"+p.Regexp).FindAllStringSubmatch(ts.ReadFile(args[0]), -1) {
		_, err := ts.Stdout().Write([]byte(strings.Join([]string{m[p.File], m[p.Line], m[p.Column], m[p.Severity], m[p.Code], m[p.Message]}, "|") + "\n"))
		ts.Check(err)
	}
}
