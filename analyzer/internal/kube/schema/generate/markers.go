package main

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"
)

// markers are the comment lines of the form +name or +name=value, by name.
type markers map[string][]string

func markersIn(groups ...*ast.CommentGroup) markers {
	found := markers{}
	for _, group := range groups {
		for line := range strings.Lines(group.Text()) {
			if marker, ok := strings.CutPrefix(strings.TrimSpace(line), "+"); ok {
				name, value, _ := strings.Cut(marker, "=")
				found[name] = append(found[name], value)
			}
		}
	}
	return found
}

func (m markers) has(name string) bool { return m[name] != nil }

// scope returns that of a kind as the table spells it, or "" for a kind without a client.
func (m markers) scope() string {
	switch {
	case m.has("genclient:nonNamespaced"):
		return "cluster"
	case m.has("genclient"):
		return "namespaced"
	}
	return ""
}

// addMarkers gives a type all the comments since the declaration before it, as +genclient stands apart from the doc comment.
func (p *goPackage) addMarkers(file *ast.File) {
	comments := file.Comments
	for _, decl := range file.Decls {
		var above []*ast.CommentGroup
		for ; len(comments) > 0 && comments[0].Pos() < decl.End(); comments = comments[1:] {
			if comments[0].Pos() < decl.Pos() {
				above = append(above, comments[0])
			}
		}
		if decl, ok := decl.(*ast.GenDecl); ok && decl.Tok == token.TYPE && len(decl.Specs) == 1 {
			p.markers[decl.Specs[0].(*ast.TypeSpec).Name.Name] = markersIn(above...)
		}
	}
}

func (p *goPackage) addConstant(spec *ast.ValueSpec) {
	if len(spec.Values) != 1 {
		return
	}
	typeName, value := baseName(spec.Type), spec.Values[0]
	if conversion, ok := value.(*ast.CallExpr); ok && len(conversion.Args) == 1 {
		typeName, value = baseName(conversion.Fun), conversion.Args[0]
	}
	if text, ok := value.(*ast.BasicLit); ok && text.Kind == token.STRING {
		p.constants[spec.Names[0].Name] = unquote(text)
		p.members[typeName] = append(p.members[typeName], unquote(text))
	}
}

// traitsOf reads what the markers and tags of a field, and those of its type, declare.
func (r *reader) traitsOf(d declaration, f *ast.Field) traits {
	m, tag := markersIn(f.Doc), tagOf(f)
	var t traits
	t.members, t.enum = r.membersOf(d.with(f.Type))
	_, t.list = f.Type.(*ast.ArrayType)
	if m.has("default") {
		t.fallback = d.pkg.scalar(m["default"][0])
	}
	t.required = !m.has("optional") && !m.has("default") && r.zeroIsBlank(d.with(f.Type)) &&
		(m.has("required") || !strings.Contains(tag.Get("json"), ",omit"))
	switch key := tag.Get("patchMergeKey"); {
	case m.has("listType"):
		t.keys = m["listMapKey"]
	case key != "" && strings.Contains(tag.Get("patchStrategy"), "merge"): // what server-side apply falls back on
		t.keys = []string{key}
	}
	return t
}

// zeroIsBlank reports whether validation can tell that a field of this type was left out. A zero number, false
// and a struct of zeros are often valid, so they count as given.
func (r *reader) zeroIsBlank(d declaration) bool {
	switch d.expr.(type) {
	case *ast.StarExpr, *ast.ArrayType, *ast.MapType:
		return true
	}
	return r.spell(d) == "string"
}

// membersOf returns the constants of a named type, or of a list's items, and whether they are all its values.
func (r *reader) membersOf(d declaration) (members []string, enum bool) {
	pkg := d.pkg
	switch expr := d.expr.(type) {
	case *ast.StarExpr:
		return r.membersOf(d.with(expr.X))
	case *ast.ArrayType:
		return r.membersOf(d.with(expr.Elt))
	case *ast.MapType:
		return nil, false
	case *ast.SelectorExpr:
		pkg = r.load(d.imports[baseName(expr.X)])
	}
	name := baseName(d.expr)
	return slices.Clone(pkg.members[name]), pkg.markers[name].has("enum")
}

// scalar returns the text of a +default, or "" if that is no scalar.
func (p *goPackage) scalar(value string) string {
	if constant, ok := strings.CutPrefix(value, "ref("); ok {
		return p.constants[strings.TrimSuffix(constant, ")")]
	}
	if strings.ContainsAny(value, "[{ ") {
		return ""
	}
	return strings.Trim(value, `"`)
}
