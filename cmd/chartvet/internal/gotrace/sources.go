package gotrace

import (
	"go/ast"
	"go/token"
	"go/types"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/checkout"
	"github.com/chartvet/chartvet/internal/source"
)

// sources reads each text once, so that equal texts are one file with one parse tree.
type sources struct {
	fset     *token.FileSet
	here     string
	files    map[string]*source.File // nil for what cannot be read
	joined   map[[2]*source.File]*source.File
	parsed   map[delimited]*source.Template
	globs    map[glob][]match
	size     bounded.Size // of all that is parsed
	literals literals
	embeds   map[types.Object]*embedding
	calls    map[token.Pos]*ast.CallExpr // by their opening parenthesis
}

type delimited struct {
	file        *source.File
	left, right string
}

func newSources(packages []Package) *sources {
	s := &sources{
		fset: packages[0].Fset, here: checkout.Resolve("."), files: map[string]*source.File{}, joined: map[[2]*source.File]*source.File{},
		parsed: map[delimited]*source.Template{}, globs: map[glob][]match{}, literals: newLiterals(), embeds: map[types.Object]*embedding{},
		calls: map[token.Pos]*ast.CallExpr{},
	}
	for _, p := range packages {
		for _, file := range p.Files {
			ast.Inspect(file, func(node ast.Node) bool {
				switch node := node.(type) {
				case *ast.GenDecl:
					s.noteEmbeds(node, p.Info)
				case *ast.CallExpr:
					s.calls[node.Lparen] = node
				}
				return true
			})
			s.literals.add(file, p.Info)
		}
	}
	return s
}

// file returns nil for one that is missing, past the limit, or no text.
func (s *sources) file(name string) *source.File {
	file, seen := s.files[name]
	if !seen {
		if data, err := bounded.ReadFile(name, maxTemplateSize); err == nil && !source.IsUTF16(data) {
			file = &source.File{Path: checkout.Relative(s.here, checkout.Resolve(name)), Text: string(data)}
		}
		s.files[name] = file
	}
	return file
}

// position follows //line comments only in what cgo has generated.
func (s *sources) position(pos token.Pos) token.Position {
	at := s.fset.PositionFor(pos, false)
	if !strings.HasSuffix(at.Filename, ".go") || strings.HasSuffix(at.Filename, ".cgo1.go") {
		return s.fset.Position(pos)
	}
	return at
}

// span returns the place of some Go code.
func (s *sources) span(from, to token.Pos) source.Span {
	start := s.position(from)
	file := s.file(start.Filename)
	if file == nil {
		return (&source.File{Path: checkout.Relative(s.here, start.Filename)}).Whole()
	}
	offset := min(file.Line(start.Line).Start+max(start.Column-1, 0), len(file.Text))
	return source.Span{File: file, Start: offset, End: min(offset+int(to-from), len(file.Text))}
}

func (s *sources) spanOf(site ssa.CallInstruction) source.Span {
	pos := site.Common().Pos()
	call := s.calls[pos]
	if call == nil {
		return s.span(pos, pos)
	}
	if selector, ok := call.Fun.(*ast.SelectorExpr); ok { // a chain of calls may span many lines
		return s.span(selector.Sel.Pos(), call.End())
	}
	return s.span(call.Pos(), call.End())
}

// join returns nil past the limit.
func (s *sources) join(left, right *source.File) *source.File {
	key := [2]*source.File{left, right}
	if s.joined[key] == nil && s.afford(len(left.Text)+len(right.Text)) {
		var both source.Splice
		both.Add(left.Text, left.Whole())
		both.Add(right.Text, right.Whole())
		s.joined[key] = both.File()
	}
	return s.joined[key]
}

// parse returns nil past a limit.
func (s *sources) parse(text delimited) *source.Template {
	t, seen := s.parsed[text]
	if !seen && s.afford(len(text.file.Text)) {
		if t = source.Parse(source.WithBraces(text.file, text.left, text.right)); t.Err != nil && t.Err.PastLimit {
			t = nil
		}
		s.parsed[text] = t
	}
	return t
}

func (s *sources) afford(length int) bool {
	size := bounded.Size(length)
	if size > maxTemplateSize || s.size+size > maxTemplatesSize {
		return false
	}
	s.size += size
	return true
}
