//go:build integration

package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"
)

var (
	yamlBlock = regexp.MustCompile("(?ms)^```ya?ml\n(.*?)^```")
	jobsKey   = regexp.MustCompile(`(?m)^jobs:`)
	ownAction = regexp.MustCompile(`uses: chartvet/chartvet@\S+`)
)

func TestDocumentedWorkflows(t *testing.T) {
	source := snapshot(t)
	pages, _ := filepath.Glob(filepath.Join(source, "docs", "*.md"))
	front, _ := filepath.Glob(filepath.Join(source, "*.md"))
	var workflows []string
	for _, page := range append(pages, front...) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		for i, block := range yamlBlock.FindAllSubmatch(text, -1) {
			if !jobsKey.Match(block[1]) {
				continue
			}
			// actionlint checks an action's inputs and outputs only if it is local.
			name := fmt.Sprintf("%s.block%d.yml", page, i+1)
			if err := os.WriteFile(name, ownAction.ReplaceAll(block[1], []byte("uses: ./")), 0o644); err != nil {
				t.Fatal(err)
			}
			workflows = append(workflows, name)
		}
	}
	if len(workflows) == 0 {
		t.Fatal("no page has a workflow")
	}
	// actionlint knows the root of a repository by this folder.
	if err := os.MkdirAll(filepath.Join(source, ".github", "workflows"), 0o755); err != nil {
		t.Fatal(err)
	}
	run(t, source, "actionlint", workflows...)
}
