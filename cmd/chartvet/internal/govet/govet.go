// Package govet lets 'go vet -vettool' run the check of a Go program's templates, one package at a time.
package govet

import (
	"go/ast"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/unitchecker"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/config"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/gotrace"
)

// IsCaller reports whether a command line is one of go vet's.
func IsCaller(args []string) bool {
	if len(args) == 0 {
		return false
	}
	last := args[len(args)-1]
	return len(args) == 1 && (last == "-V=full" || last == "-flags") || filepath.Base(last) == "vet.cfg" && filepath.IsAbs(last)
}

// Main answers go vet, and ends the process.
func Main() {
	unitchecker.Main(&analysis.Analyzer{Name: "chartvet", Doc: "check templates against the functions and the data that they get", Run: run})
}

func run(pass *analysis.Pass) (any, error) {
	files := slices.DeleteFunc(slices.Clone(pass.Files), func(file *ast.File) bool {
		return strings.HasSuffix(pass.Fset.File(file.Pos()).Name(), "_test.go") // tests break templates on purpose
	})
	program, err := gotrace.Trace([]gotrace.Package{{Fset: pass.Fset, Types: pass.Pkg, Info: pass.TypesInfo, Files: pass.Files, Traced: files}})
	if err != nil || program.Sets == nil {
		return nil, err
	}
	c, err := new(config.Finder).For(".") // go vet starts its tool in the package's folder
	if err != nil {
		return nil, err
	}
	a, err := analyzer.New(analyzer.Options{})
	if err != nil {
		return nil, err
	}
	report, err := a.AnalyzeGo(pass.Pkg.Path(), program)
	if err != nil {
		return nil, err
	}
	places := places{pass.Fset, map[string]*token.File{}}
	for _, f := range c.Apply(report.Findings) {
		if !f.Severity.AtLeast(analyzer.Warning) { // whatever go vet shows fails it
			continue
		}
		d := analysis.Diagnostic{Category: f.Rule, Message: f.Message}
		if f.Help != "" {
			d.Message += "; " + f.Help
		}
		d.Message += " [" + f.Rule + "]"
		if d.Pos, err = places.of(f.Location); err != nil {
			return nil, err
		}
		pass.Report(d)
	}
	return nil, nil
}

// places adds files to a set, which has only Go's.
type places struct {
	fset  *token.FileSet
	files map[string]*token.File
}

func (p places) of(l analyzer.Location) (token.Pos, error) {
	if p.files[l.File] == nil {
		name, err := filepath.Abs(l.File)
		if err != nil {
			return token.NoPos, err
		}
		data, err := os.ReadFile(name)
		if err != nil {
			return token.NoPos, err
		}
		data = append(data, '\n', '\n') // so that a place at the very end has a line
		p.files[l.File] = p.fset.AddFile(name, -1, len(data))
		p.files[l.File].SetLinesForContent(data)
	}
	file, line := p.files[l.File], []rune(l.Source)
	return file.LineStart(min(l.Line, file.LineCount())) + token.Pos(len(string(line[:min(l.Column-1, len(line))]))), nil
}
