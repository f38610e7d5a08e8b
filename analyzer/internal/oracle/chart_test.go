package oracle

import (
	"os"
	"path/filepath"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/parser"
)

// A tester is a *testing.T or a *rapid.T.
type tester interface {
	Helper()
	Errorf(format string, args ...any)
	Fatalf(format string, args ...any)
}

// files is a chart, by path.
type files map[string]string

func chartYAML(name string) string { return "apiVersion: v2\nname: " + name + "\nversion: 1.2.3\n" }

// write puts the chart into a new folder below parent.
func (f files) write(t tester, parent string) (dir string) {
	t.Helper()
	dir, err := os.MkdirTemp(parent, "chart")
	check(t, err)
	for name, text := range f {
		path := filepath.Join(dir, name)
		check(t, os.MkdirAll(filepath.Dir(path), 0o700))
		check(t, os.WriteFile(path, []byte(text), 0o600))
	}
	return dir
}

func check(t tester, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func load(dir string) (*parser.Input, error) { return parser.Load(parser.Target{Path: dir}, nil) }

// analyze returns the findings of a plain 'chartvet check'.
func analyze(input *parser.Input) ([]analyzer.Finding, error) {
	a, err := analyzer.New(analyzer.Options{})
	if err != nil {
		return nil, err
	}
	report, err := a.Analyze(input)
	return report.Findings, err
}
