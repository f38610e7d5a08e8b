package baseline

import (
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/chartvet/chartvet/analyzer"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// findingsIn writes a.yaml, and returns a finding for each line with BAD. It is a warning if the line has "mild".
func findingsIn(t *testing.T, text string) (findings []analyzer.Finding) {
	t.Helper()
	must(t, os.WriteFile("a.yaml", []byte(text), 0o600))
	for i, line := range strings.Split(text, "\n") {
		if column := strings.Index(line, "BAD") + 1; column > 0 {
			f := analyzer.Finding{Rule: "syntax", Severity: analyzer.Error, Location: analyzer.Location{
				File: "a.yaml", Line: i + 1, EndLine: i + 1, Column: column, EndColumn: column + 3, Source: line,
			}}
			if strings.Contains(line, "mild") {
				f.Severity = analyzer.Warning
			}
			findings = append(findings, f)
		}
	}
	return findings
}

func newLines(t *testing.T, b *Baseline, text string) (lines []int) {
	t.Helper()
	fresh, _ := b.Filter(findingsIn(t, text), []string{"."})
	for _, f := range fresh {
		lines = append(lines, f.Location.Line)
	}
	return lines
}

func TestWhichFindingsAreNew(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, test := range []struct {
		name, before, after string
		want                []int
	}{
		{"moved and indented", "a\nBAD\nb", "x\ny\n  BAD\nz", nil},
		{"line edited", "a: BAD", "b: BAD", nil},
		{"copy above", "a\nBAD\nb", "x\nBAD\ny\na\nBAD\nb", []int{2}},
		{"copy below", "a\nBAD\nb", "a\nBAD\nb\nx\nBAD\ny", []int{5}},
		{"copy between", "BAD\na\nb\nBAD\nc", "BAD\na\nx\nBAD\ny\nb\nBAD\nc", []int{4}},
		{"other key just above", "a\nold: BAD\nb", "a\nnew: BAD\nold: BAD\nb", []int{2}},
		{"copy above, comments added", "a\nBAD\nb", "BAD\nx\na\n# 1\n\nBAD\n{{/* 2 */}}\nb", []int{1}},
		{"grown graver", "BAD mild", "BAD", []int{1}},
		{"grown milder", "BAD", "BAD mild", nil},
		{"milder one added", "a\nBAD\nb", "a\nBAD mild\nb\nx\nBAD", []int{2}},
	} {
		b := New("base.json")
		b.Update(findingsIn(t, test.before), []string{"."})
		if got := newLines(t, b, test.after); !slices.Equal(got, test.want) {
			t.Errorf("%s: new findings on lines %v, want %v", test.name, got, test.want)
		}
	}
}

// Users have files like this one, so it must always load with the same meaning.
func TestVersion1(t *testing.T) {
	stored, err := os.ReadFile("testdata/version1.json")
	must(t, err)
	t.Chdir(t.TempDir())
	for _, text := range []string{string(stored), "\ufeff" + strings.ReplaceAll(string(stored), "\n", "\r\n")} {
		must(t, os.WriteFile("base.json", []byte(text), 0o600))
		b, err := Load("base.json")
		must(t, err)
		if got := newLines(t, b, "BAD\nx\na\nBAD\nb"); !slices.Equal(got, []int{1}) {
			t.Errorf("new findings on lines %v, want only 1", got)
		}
		if got := string(b.encode()); got != string(stored) {
			t.Errorf("saving gives\n%s", got)
		}
	}
}

func TestDamage(t *testing.T) {
	t.Chdir(t.TempDir())
	const start = "{\"version\": 1,\n\"accepted\": [\n"
	for text, want := range map[string]string{
		"":                                     ":1: not a valid baseline: unexpected end",
		"[]":                                   ":1: not a valid baseline: it must be an object",
		`{"version": 1, "findings": []}`:       ":1: not a valid baseline: it must be an object",
		"{\n\"version\": 2, \"accepted\": {}}": ":2: format version 2 needs a newer chartvet",
		start + "<<<<<<< HEAD\n":               ":3: not a valid baseline: it has an unresolved merge conflict",
		start + "{},\n]}":                      ":4: not a valid baseline: invalid character",
		start + "{\"file\": \"a\"}]}":          ":3: not a valid baseline: an entry needs",
		start + "]}\n{\"version\": 1}":         ":4: not a valid baseline: invalid character",
	} {
		must(t, os.WriteFile("base.json", []byte(text), 0o600))
		if _, err := Load("base.json"); err == nil || !strings.HasPrefix(err.Error(), "base.json"+want) {
			t.Errorf("%q: got error %v, want %q", text, err, want)
		}
	}
}

func TestSaveReplacesTheFile(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs links and permissions")
	}
	t.Chdir(t.TempDir())
	must(t, os.WriteFile("real.json", []byte("old"), 0o600))
	must(t, os.Link("real.json", "reader"))
	must(t, os.Symlink("real.json", "base.json"))
	must(t, New("base.json").Save())

	_, err := Load("real.json")
	must(t, err)
	if old, _ := os.ReadFile("reader"); string(old) != "old" {
		t.Errorf("the old file was written in place: %q", old)
	}
	if info, _ := os.Stat("real.json"); info.Mode().Perm() != 0o600 {
		t.Errorf("the mode became %v", info.Mode())
	}
	if files, _ := os.ReadDir("."); len(files) != 3 {
		t.Errorf("the folder holds %v", files)
	}
}
