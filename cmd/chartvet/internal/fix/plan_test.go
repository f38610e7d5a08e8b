package fix

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/parser"
)

// A meddler counts analyses, and rewrites the fixes of each finding.
type meddler struct {
	Inspector
	rewrite  func(*analyzer.Finding)
	analyses int
}

func (m *meddler) Inspect(ctx context.Context, input *parser.Input, preview analyzer.Preview) (*analyzer.Analysis, error) {
	m.analyses++
	analysis, err := m.Inspector.Inspect(ctx, input, preview)
	for i := 0; err == nil && i < len(analysis.Report.Findings); i++ {
		if f := &analysis.Report.Findings[i]; f.Fixes != nil {
			f.Fixes[0].Unsafe = false
			m.rewrite(f)
		}
	}
	return analysis, err
}

// switches returns a chart with one ignored switch in each of n files.
func switches(t testing.TB, n int, rewrite func(*analyzer.Finding)) (Job, *meddler) {
	files := map[string]string{}
	for i := range n {
		files["values.yaml"] += fmt.Sprintf("m%d: {enabled: false}\n", i)
		files[fmt.Sprintf("templates/%03d.yaml", i)] = fmt.Sprintf("{{- if .Values.m%d }}\na: 1\n{{- end }}\n", i)
	}
	j := newJob(t, files)
	m := &meddler{Inspector: j.Analyzer, rewrite: rewrite}
	j.Analyzer = m
	return j, m
}

func isIn(f *analyzer.Finding, file int) bool {
	return strings.HasSuffix(f.Location.File, fmt.Sprintf("%03d.yaml", file))
}

func TestBatches(t *testing.T) {
	const files = 32
	spoil := func(text string, which ...int) func(*analyzer.Finding) {
		return func(f *analyzer.Finding) {
			if which == nil || slices.ContainsFunc(which, func(file int) bool { return isIn(f, file) }) {
				f.Fixes[0].Edits[0].NewText = text
			}
		}
	}
	for _, row := range []struct {
		name            string
		rewrite         func(*analyzer.Finding)
		fixed, analyses int
	}{
		{"all pass", func(*analyzer.Finding) {}, files, 2},
		{"one leaves its finding", spoil(" ", 20), files - 1, 18},
		{"two bring a failure", spoil(".enabled.deeper", 0, 31), files - 2, 24},
		{"all fail", spoil(" "), 0, files + 6},
		{"the second choice passes", func(f *analyzer.Finding) {
			if isIn(f, 0) {
				f.Fixes = slices.Insert(f.Fixes, 0, analyzer.Fix{Title: "Leave it", Edits: []analyzer.Edit{{Location: f.Fixes[0].Edits[0].Location}}})
			}
		}, files, 14},
	} {
		t.Run(row.name, func(t *testing.T) {
			j, m := switches(t, files, row.rewrite)
			changes := Plan(t.Context(), []Job{j}, Options{}).Changes
			if len(changes) != row.fixed || m.analyses > row.analyses {
				t.Errorf("%d files change in %d analyses, want %d in at most %d", len(changes), m.analyses, row.fixed, row.analyses)
			}
			for _, c := range changes {
				if !strings.Contains(c.new, ".enabled }}") || len(c.Fixes) != 1 {
					t.Errorf("%s becomes %q by %q", c.Path, c.new, c.Fixes)
				}
			}
			fixed(t, j, Options{}, "")
		})
	}
}

func TestUnsafeFixesWaitToBeAskedFor(t *testing.T) {
	j, _ := switches(t, 3, func(f *analyzer.Finding) {
		unsafe := f.Fixes[0]
		unsafe.Unsafe = true
		if isIn(f, 0) {
			f.Fixes = []analyzer.Fix{unsafe, f.Fixes[0]}
		} else {
			f.Fixes = []analyzer.Fix{unsafe, unsafe}
		}
	})
	if r := Plan(t.Context(), []Job{j}, Options{}); len(r.Changes) != 1 || r.Unsafe != 2 {
		t.Errorf("without them, got %+v", r)
	}
	if r := Plan(t.Context(), []Job{j}, Options{Unsafe: true}); len(r.Changes) != 3 || r.Unsafe != 0 {
		t.Errorf("with them, got %+v", r)
	}
}

func TestRemovalsComeLast(t *testing.T) {
	j := newJob(t, map[string]string{
		"values.yaml": "m: {enabled: false}\n",
		templatePath:  "{{- if and .Values.x (not .Values.x) }}\nb: 1\n{{- end }}\n" + ignoredSwitch,
	})
	titles := Plan(t.Context(), []Job{j}, Options{Unsafe: true}).Changes[0].Fixes
	if len(titles) != 2 || !strings.HasSuffix(titles[1], "[dead-branch]") {
		t.Errorf("got %q", titles)
	}
}

func BenchmarkPlan(b *testing.B) {
	for _, files := range []int{50, 200, 800} {
		b.Run(fmt.Sprint(files, " files"), func(b *testing.B) {
			j, _ := switches(b, files, func(*analyzer.Finding) {})
			for b.Loop() {
				if n := len(Plan(b.Context(), []Job{j}, Options{}).Changes); n != files {
					b.Fatalf("%d files change", n)
				}
			}
		})
	}
}
