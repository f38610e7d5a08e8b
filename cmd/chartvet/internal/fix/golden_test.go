package fix

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/tools/txtar"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/config"
	"github.com/chartvet/chartvet/parser"
)

var update = flag.Bool("update", false, "rewrite the fixed texts in testdata")

const (
	manifest     = "apiVersion: v2\nname: app\nversion: 1.0.0\n"
	templatePath = "templates/a.yaml"
)

// TestGolden runs testdata/RULE.txtar. Each "case NAME" is the one template of a chart, in which the rule must find something.
// It is followed by "fixed", unless no safe fix may be made, and then by "fixed unsafely", if the unsafe fixes give another text.
// Other files join the chart from there on.
func TestGolden(t *testing.T) {
	names, err := filepath.Glob("testdata/*.txtar")
	if err != nil || names == nil {
		t.Fatalf("no test data: %v", err)
	}
	for _, name := range names {
		archive, err := txtar.ParseFile(name)
		if err != nil {
			t.Fatal(err)
		}
		rule, files := strings.TrimSuffix(filepath.Base(name), ".txtar"), map[string]string{}
		for i, f := range archive.Files {
			title, isCase := strings.CutPrefix(f.Name, "case ")
			if !isCase {
				files[f.Name] = string(f.Data)
				continue
			}
			delete(files, "fixed")
			delete(files, "fixed unsafely")
			files[templatePath] = string(f.Data)
			want, rest := &f, archive.Files[i+1:]
			for _, section := range []string{"fixed", "fixed unsafely"} {
				before, own := string(want.Data), len(rest) > 0 && rest[0].Name == section
				if own {
					want, rest = &rest[0], rest[1:]
				}
				t.Run(rule+"/"+title+"/"+section, func(t *testing.T) {
					got := fixed(t, jobWith(t, rule, files), Options{Unsafe: section != "fixed"}, files[templatePath])
					if own && got == before {
						t.Fatal("these fixes change nothing")
					}
					if own && *update {
						want.Data = []byte(got)
					}
					if diff := cmp.Diff(string(want.Data), got); diff != "" {
						t.Errorf("-want +got:\n%s", diff)
					}
				})
			}
		}
		if *update {
			write(t, name, string(txtar.Format(archive)))
		}
	}
}

// jobWith writes a chart in which a rule must find something.
func jobWith(t *testing.T, rule string, files map[string]string) Job {
	j := newJob(t, files)
	findings := open(t, j).report.Findings
	if !slices.ContainsFunc(findings, func(f analyzer.Finding) bool { return f.Rule == rule }) {
		t.Fatalf("no %s finding among %+v", rule, findings)
	}
	return j
}

// fixed returns the template after its fixes, and checks that a second run would find nothing to do.
func fixed(t *testing.T, j Job, options Options, text string) string {
	t.Helper()
	for _, c := range Plan(t.Context(), []Job{j}, options).Changes {
		if err := c.Write(); err != nil {
			t.Fatal(err)
		}
		if strings.HasSuffix(c.Path, templatePath) {
			text = c.new
		}
	}
	if again := Plan(t.Context(), []Job{j}, options).Changes; again != nil {
		t.Errorf("a second run changes %+v", again)
	}
	return text
}

// newJob writes a chart. Its Chart.yaml gives only the lines that are not the usual ones.
func newJob(t testing.TB, files map[string]string) Job {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		write(t, filepath.Join(dir, name), text)
	}
	write(t, filepath.Join(dir, "Chart.yaml"), manifest+files["Chart.yaml"])
	targets, errs := parser.Find([]string{dir})
	a, err := analyzer.New(analyzer.Options{})
	if errs != nil || err != nil {
		t.Fatal(errs, err)
	}
	return Job{targets[0], &config.Config{}, a}
}

func open(t *testing.T, j Job) *draft {
	t.Helper()
	d, err := j.open(t.Context(), nil)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func write(t testing.TB, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}
