package gotrace_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

func module(code string) *txtar.Archive {
	const head = "package p\nimport \"text/template\"\ntype T struct{ A string }\n" +
		"func run(t *template.Template, err error) { _ = t.Execute(nil, T{}) }\n"
	return &txtar.Archive{Files: []txtar.File{{Name: "go.mod", Data: []byte("module p\ngo 1.24\n")}, {Name: "p.go", Data: []byte(head + code)}}}
}

// TestLimits checks that what is past a limit is counted, and gives no finding.
func TestLimits(t *testing.T) {
	const faulty = "{{ .B }}"
	outside := filepath.Join(t.TempDir(), "outside.tmpl")
	write(t, outside, faulty)
	doubling := "func f0() string { return `" + faulty + "` }\n"
	for i := range 40 {
		doubling += fmt.Sprintf("func f%d() string { return f%d() + f%[2]d() }\n", i+1, i)
	}
	for name, code := range map[string]string{
		"large file":    `func f() { run(template.ParseFiles("large.tmpl")) }`,
		"deep nesting":  `func f() { run(template.ParseFiles("deep.tmpl")) }`,
		"link":          `func f() { run(template.ParseFiles("link.tmpl")) }`,
		"absolute path": fmt.Sprintf(`func f() { run(template.ParseFiles(%q)) }`, outside),
		"parent folder": `func f() { run(template.ParseGlob("../*/outside.tmpl")) }`,
		"doubling":      doubling + `func f() { run(template.New("").Parse(f40())) }`,
		"recursion":     `func g(s string) string { return g(s + s) }; func f() { run(template.New("").Parse(g("{{ .B }}"))) }`,
	} {
		t.Run(name, func(t *testing.T) {
			packages := load(t, module(code))
			write(t, "large.tmpl", faulty+strings.Repeat(" ", 5<<20))
			write(t, "deep.tmpl", strings.Repeat("{{ if . }}", 1001)+faulty+strings.Repeat("{{ end }}", 1001))
			if err := os.Symlink(outside, "link.tmpl"); err != nil {
				t.Skip(err)
			}
			if report := reportOf(t, packages); len(report.Findings) > 0 || report.Charts[0].Untraced == 0 {
				t.Errorf("got %+v", report)
			}
		})
	}
}

// BenchmarkScaling traces and checks programs with ten times as many templates.
func BenchmarkScaling(b *testing.B) {
	for _, size := range []int{90, 900} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			var code strings.Builder
			for i := range size {
				fmt.Fprintf(&code, "func f%d() { run(template.New(\"\").Parse(\"%[1]d {{ if .A }}{{ .A }}{{ end }}\")) }\n", i)
			}
			packages := load(b, module(code.String()))
			for b.Loop() {
				if traced := reportOf(b, packages).Charts[0].Traced; traced != size {
					b.Fatalf("%d are traced", traced)
				}
			}
		})
	}
}
