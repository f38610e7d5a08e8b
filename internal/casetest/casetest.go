// Package casetest runs the tests that are kept as txtar archives. Each holds files, below a header of prose and lines that start with a keyword:
//
//	want SEVERITY RULE FILE TEXT   a finding on the first line of FILE that holds TEXT
//	says TEXT                      the message or the help of some finding holds TEXT
//
// Any other finding fails the case, even a note. A test may give more keywords a meaning.
package casetest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/chartvet/chartvet/analyzer"
)

// A Case is one archive.
type Case struct{ *txtar.Archive }

// Run gives each archive in a folder a subtest.
func Run(t *testing.T, dir string, test func(*testing.T, Case)) {
	names, err := filepath.Glob(filepath.Join(dir, "*.txtar"))
	if err != nil || len(names) == 0 {
		t.Fatalf("no cases in %s: %v", dir, err)
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			test(t, Case{archive})
		})
	}
}

// Enter writes files to a new folder and makes it the working directory.
func Enter(t testing.TB, files []txtar.File) {
	t.Helper()
	dir := t.TempDir()
	if err := txtar.Write(&txtar.Archive{Files: files}, dir); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
}

// Lines returns the rest of each line of the header that starts with a keyword.
func (c Case) Lines(keyword string) (lines []string) {
	for line := range strings.SplitSeq(string(c.Comment), "\n") {
		if rest, ok := strings.CutPrefix(line, keyword+" "); ok {
			lines = append(lines, rest)
		}
	}
	return lines
}

// Check compares findings with what the header wants and says.
func (c Case) Check(t *testing.T, findings []analyzer.Finding) {
	t.Helper()
	var got, want []string
	said := ""
	for _, f := range findings {
		got = append(got, fmt.Sprintf("%s %s %s:%d", f.Severity, f.Rule, f.Location.File, f.Location.Line))
		said += f.Message + "; " + f.Help + "\n"
	}
	for _, line := range c.Lines("want") {
		want = append(want, c.locate(t, line))
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("findings (-want +got):\n%s\n%s", diff, said)
	}
	for _, text := range c.Lines("says") {
		if !strings.Contains(said, text) {
			t.Errorf("nothing says %q:\n%s", text, said)
		}
	}
}

// locate puts the number of a line in the place of the text of a wanted finding.
func (c Case) locate(t *testing.T, want string) string {
	t.Helper()
	if words := strings.SplitN(want, " ", 4); len(words) == 4 {
		for _, file := range c.Files {
			if before, _, found := strings.Cut(string(file.Data), words[3]); found && file.Name == words[2] {
				return fmt.Sprintf("%s:%d", strings.Join(words[:3], " "), 1+strings.Count(before, "\n"))
			}
		}
	}
	t.Fatalf("want %s: not SEVERITY RULE FILE TEXT, with a text that the file has", want)
	return ""
}
