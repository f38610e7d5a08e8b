package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path"
	"path/filepath"
	"strings"
)

// A goPackage holds what the table needs from the source of one package.
type goPackage struct {
	path       string
	apiVersion string // empty unless the package declares GroupName
	types      map[string]declaration
	markers    map[string]markers  // by type
	constants  map[string]string   // name -> text
	members    map[string][]string // type -> the texts of its constants
	ownDecoder map[string]bool     // types whose JSON form does not follow from their declaration
}

// A declaration is a type expression, with what is needed to resolve the names in it.
type declaration struct {
	expr    ast.Expr
	pkg     *goPackage
	imports map[string]string
}

func (d declaration) with(expr ast.Expr) declaration {
	d.expr = expr
	return d
}

func parsePackage(importPath, folder string) (*goPackage, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil, err
	}
	pkg := &goPackage{
		path: importPath, types: map[string]declaration{}, ownDecoder: map[string]bool{},
		markers: map[string]markers{}, constants: map[string]string{}, members: map[string][]string{},
	}
	for _, entry := range entries {
		name := entry.Name()
		// Generated files are most of the source and declare no API type.
		if !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") || strings.Contains(name, "generated") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(folder, name), nil, parser.SkipObjectResolution|parser.ParseComments)
		if err != nil {
			return nil, err
		}
		pkg.add(file)
		pkg.addMarkers(file)
	}
	return pkg, nil
}

func (p *goPackage) add(file *ast.File) {
	imports := map[string]string{}
	for _, spec := range file.Imports {
		if imported := unquote(spec.Path); spec.Name != nil {
			imports[spec.Name.Name] = imported
		} else {
			imports[path.Base(imported)] = imported
		}
	}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.TypeSpec:
			p.types[node.Name.Name] = declaration{node.Type, p, imports}
		case *ast.ValueSpec:
			p.addConstant(node)
			if node.Names[0].Name == "GroupName" && len(node.Values) == 1 {
				if group, ok := node.Values[0].(*ast.BasicLit); ok {
					p.apiVersion = path.Join(unquote(group), path.Base(p.path))
				}
			}
		case *ast.FuncDecl:
			if node.Recv != nil && (node.Name.Name == "UnmarshalJSON" || node.Name.Name == "UnmarshalText") {
				p.ownDecoder[baseName(node.Recv.List[0].Type)] = true
			}
			return false
		}
		return true
	})
}

// baseName returns T for T, *T and pkg.T.
func baseName(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.StarExpr:
		return baseName(expr.X)
	case *ast.SelectorExpr:
		return expr.Sel.Name
	}
	return ""
}

func unquote(literal *ast.BasicLit) string { return literal.Value[1 : len(literal.Value)-1] }
