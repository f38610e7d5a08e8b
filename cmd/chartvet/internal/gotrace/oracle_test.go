package gotrace_test

import (
	_ "embed"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/gotrace"
)

//go:embed subject_test.go
var subjectCode string

// loadSubject returns a program that gives execute the texts of some files.
func loadSubject(t testing.TB, files ...string) []gotrace.Package {
	code := "package gotrace_test\nimport \"os\"\nfunc run(name string) { text, _ := os.ReadFile(name); execute(string(text)) }\nfunc init() {\n"
	for _, name := range files {
		code += fmt.Sprintf("run(%q)\n", name)
	}
	return load(t, &txtar.Archive{Files: []txtar.File{
		{Name: "go.mod", Data: []byte("module subject\ngo 1.24\n")}, {Name: "subject.go", Data: []byte(subjectCode)}, {Name: "run.go", Data: []byte(code + "}\n")},
	}})
}

func write(t testing.TB, name, text string) {
	if err := os.WriteFile(name, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

var (
	operands = strings.Fields(`.Text .Label .Int .Int64 .ID .Float .Bool .Item .Ptr .Items .ListPtr .Array .ByName .ByLabel .ByInt .Table .Func
		.Seq .Seq2 .Time .Duration .ByName.a .Table.a .Item.Check (index_.Items_0) (len_.Items) (print_1) (not_1) "a" 0 0.5 true`)
	// Each has an operand in the place of @.
	uses = strings.Split(`(@).Name;(@).Value;(@).Pointer;(@).name;(@).a;(@).Size;(@).Add 1 2;(@).Add 1;(@).Name 1;(@).Nothing;(@).Pair;(@).Two;(@).Year;`+
		`text @;label @;float @;unsigned @;wide @;item @;pointer @;stringer @;anything @;list @;many @;many 1 "a" @;reflected @;@ | text;@ | float;`+
		`printf @;len @;index @ 0;index @ "a";(index @ 0).Pointer;(call @ 1).Name;call @;call .Func @;eq @ nil;lt @ nil;eq @;`+
		`eq @ "a";ne 1 @;eq @ 1.5;eq @ true;eq @ .Ptr;eq @ .Item;eq @ .Items;eq @ .ID;lt @ 1;ge "a" @;gt @ true;`+
		`range @}}{{end;range @}}{{.Name}}{{end;range @}}{{.Pointer}}{{end;range $k, $v := @}}{{$v.Name}}{{end;range $k, $v := @}}{{text $k}}{{end`, ";")
)

// TestAgainstGo holds the verdicts on every operand in every use to those of text/template.
func TestAgainstGo(t *testing.T) {
	files := make([]string, len(operands))
	for i := range files {
		files[i] = fmt.Sprint(i, ".tmpl")
	}
	packages, failures := loadSubject(t, files...), 0
	for _, use := range uses {
		texts := make([]string, len(operands))
		for i, operand := range operands {
			texts[i] = "{{" + strings.ReplaceAll(use, "@", strings.ReplaceAll(operand, "_", " ")) + "}}"
			write(t, files[i], texts[i])
		}
		findings := reportOf(t, packages).Findings
		for i, text := range texts {
			err := execute(text)
			found := slices.IndexFunc(findings, func(f analyzer.Finding) bool { return f.Location.File == files[i] && f.Severity == analyzer.Error })
			switch {
			case err == nil && found >= 0:
				t.Errorf("%s works, but: %s", text, findings[found].Message)
			case err != nil && found < 0:
				t.Errorf("%s is not reported: %v", text, err)
			case err != nil:
				failures++
			}
		}
	}
	t.Logf("%d of %d templates fail", failures, len(uses)*len(operands))
}

// FuzzTemplate looks for crashes, and for errors in templates that have no branch and that Go runs.
func FuzzTemplate(f *testing.F) {
	for i, use := range uses {
		f.Add("{{" + strings.ReplaceAll(use, "@", strings.ReplaceAll(operands[i%len(operands)], "_", " ")) + "}}")
	}
	f.Add(`{{define "a"}}{{with $x := .Ptr}}{{$x = 1}}{{template "a" $}}{{else}}{{slice $.Text 1}}{{end}}{{end}}{{if or .Err .hidden}}{{.Stringer.String}}{{end}}`)
	files := []string{"fuzzed.tmpl"}
	packages := loadSubject(f, files...)
	dir, _ := os.Getwd()
	f.Fuzz(func(t *testing.T, text string) {
		t.Chdir(dir)
		write(t, files[0], text)
		findings := reportOf(t, packages).Findings
		if slices.ContainsFunc(strings.Fields("if with range and or define block"), func(word string) bool { return strings.Contains(text, word) }) {
			return
		}
		if i := slices.IndexFunc(findings, func(f analyzer.Finding) bool { return f.Severity == analyzer.Error }); i >= 0 && execute(text) == nil {
			t.Errorf("it works, but: %s", findings[i].Message)
		}
	})
}
