package gotrace_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/gotrace"
)

// TestCases runs testdata/go. Each archive holds a module, below a header of prose and these lines:
//
//	want SEVERITY RULE FILE TEXT   a finding on the first line of FILE that holds TEXT
//	says TEXT                      the message or the help of some finding holds TEXT
//	traced N, untraced N           the counts of the summary
//
// Any other finding fails the case.
func TestCases(t *testing.T) {
	names, err := filepath.Glob("../../../../testdata/go/*.txtar")
	if err != nil || len(names) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	for _, name := range names {
		t.Run(strings.TrimSuffix(filepath.Base(name), ".txtar"), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			compare(t, archive, reportOf(t, load(t, archive)))
		})
	}
}

// load writes a module to a new working directory.
func load(t testing.TB, module *txtar.Archive) []gotrace.Package {
	t.Helper()
	dir := t.TempDir()
	if err := txtar.Write(module, dir); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	packages, errs := gotrace.Load(t.Context(), []string{"./..."}, "")
	if errs != nil {
		t.Fatal(errs)
	}
	return packages
}

func reportOf(t testing.TB, packages []gotrace.Package) analyzer.Report {
	t.Helper()
	program, err := gotrace.Trace(packages)
	if err != nil {
		t.Fatal(err)
	}
	a, err := analyzer.New(analyzer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	report, err := a.AnalyzeGo(".", program)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func compare(t *testing.T, archive *txtar.Archive, report analyzer.Report) {
	var got, want []string
	said, counts := "", map[string]int{"traced": report.Charts[0].Traced, "untraced": report.Charts[0].Untraced}
	for _, f := range report.Findings {
		got = append(got, fmt.Sprintf("%s %s %s:%d", f.Severity, f.Rule, f.Location.File, f.Location.Line))
		said += f.Message + "; " + f.Help + "\n"
	}
	for line := range strings.SplitSeq(string(archive.Comment), "\n") {
		switch word, rest, _ := strings.Cut(line, " "); word {
		case "want":
			words := strings.SplitN(rest, " ", 4)
			file := archive.Files[slices.IndexFunc(archive.Files, func(f txtar.File) bool { return f.Name == words[2] })]
			before, _, _ := strings.Cut(string(file.Data), words[3])
			want = append(want, fmt.Sprintf("%s:%d", strings.Join(words[:3], " "), 1+strings.Count(before, "\n")))
		case "says":
			if !strings.Contains(said, rest) {
				t.Errorf("nothing says %q:\n%s", rest, said)
			}
		case "traced", "untraced":
			if fmt.Sprint(counts[word]) != rest {
				t.Errorf("%s %d, want %s; gaps: %v", word, counts[word], rest, report.Charts[0].Gaps)
			}
		}
	}
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		t.Errorf("findings (-want +got):\n%s\n%s", diff, said)
	}
}
