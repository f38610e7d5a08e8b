package gotrace

import (
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/chartvet/chartvet/internal/source"
)

// literals finds the code of a constant string, of which the SSA form keeps only the value.
type literals struct {
	byValue      map[string][]expression
	declarations map[types.Object]expression
	texts        map[ast.Expr]*source.File
}

type expression struct {
	ast.Expr
	info *types.Info
}

func newLiterals() literals {
	return literals{map[string][]expression{}, map[types.Object]expression{}, map[ast.Expr]*source.File{}}
}

func (e expression) text() (string, bool) {
	if v := e.info.Types[e.Expr].Value; v != nil && v.Kind() == constant.String {
		return constant.StringVal(v), true
	}
	return "", false
}

func (l literals) add(file *ast.File, info *types.Info) {
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.ValueSpec:
			for i, name := range node.Names {
				if c, ok := info.Defs[name].(*types.Const); ok && i < len(node.Values) {
					l.declarations[c] = expression{node.Values[i], info}
				}
			}
		case ast.Expr:
			if text, ok := (expression{node, info}).text(); ok {
				l.byValue[text] = append(l.byValue[text], expression{node, info})
				return false
			}
		}
		return true
	})
}

// literal returns the text of a constant in a function, or nil. Among equal ones, it takes that which is nearest to a use.
func (s *sources) literal(text string, in *ssa.Function, use token.Pos) *source.File {
	candidates := s.literals.byValue[text]
	if candidates == nil {
		return nil
	}
	if code := in.Syntax(); code != nil && (use < code.Pos() || use > code.End()) {
		use = code.Pos() + (code.End()-code.Pos())/2
	}
	distance := func(e expression) int { return int(max(e.Pos()-use, use-e.End())) }
	return s.textOf(slices.MinFunc(candidates, func(a, b expression) int { return distance(a) - distance(b) }))
}

// textOf returns nil past a limit.
func (s *sources) textOf(e expression) *source.File {
	if file, seen := s.literals.texts[e.Expr]; seen {
		return file
	}
	var splice source.Splice
	if text, _ := e.text(); len(text) > int(maxTemplateSize) {
		return nil
	}
	if declared, ok := s.literals.declarationOf(e); ok {
		return s.textOf(declared)
	}
	s.spell(e, &splice)
	s.literals.texts[e.Expr] = splice.File()
	return s.literals.texts[e.Expr]
}

func (l literals) declarationOf(e expression) (declared expression, ok bool) {
	switch name := ast.Unparen(e.Expr).(type) {
	case *ast.Ident:
		declared, ok = l.declarations[e.info.Uses[name]]
	case *ast.SelectorExpr:
		declared, ok = l.declarations[e.info.Uses[name.Sel]]
	}
	return declared, ok
}

// spell adds a constant to a splice, literal by literal.
func (s *sources) spell(e expression, to *source.Splice) {
	text, _ := e.text()
	if declared, ok := s.literals.declarationOf(e); ok && text != "" {
		s.spell(declared, to)
		return
	}
	switch node := ast.Unparen(e.Expr).(type) {
	case *ast.BinaryExpr:
		s.spell(expression{node.X, e.info}, to)
		s.spell(expression{node.Y, e.info}, to)
		return
	case *ast.BasicLit:
		// The end of a raw literal's node leaves out its carriage returns.
		if at := s.span(node.Pos(), node.Pos()); unquote(at.File, at.Start, new(source.Splice)) == text {
			unquote(at.File, at.Start, to)
			return
		}
	}
	to.Add(text, s.span(e.Pos(), e.End()))
}

// unquote adds the value of the string literal that starts at an offset to a splice, and returns it.
func unquote(file *source.File, offset int, to *source.Splice) string {
	var value strings.Builder
	at := min(offset+1, len(file.Text))
	take := func(length int, text string) {
		to.Add(text, source.Span{File: file, Start: at, End: at + length})
		value.WriteString(text)
		at += length
	}
	special := "\"\\"
	if strings.HasPrefix(file.Text[offset:], "`") {
		special = "`\r"
	}
	for {
		rest := file.Text[at:]
		plain := max(strings.IndexAny(rest, special), 0)
		take(plain, rest[:plain])
		if rest = rest[plain:]; !strings.HasPrefix(rest, special[1:]) {
			return value.String()
		}
		if rest[0] == '\r' {
			at++
			continue
		}
		r, isRune, tail, err := strconv.UnquoteChar(rest, '"')
		switch {
		case err != nil:
			return value.String()
		case isRune:
			take(len(rest)-len(tail), string(r))
		default:
			take(len(rest)-len(tail), string([]byte{byte(r)}))
		}
	}
}
