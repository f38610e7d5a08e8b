package main

import (
	"errors"
	"fmt"
	"go/ast"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/kube"
)

// A release holds the structs that the built-in kinds of one minor reach: struct, then JSON field.
type release map[string]map[string]field

// A field is that of a struct in one release.
type field struct {
	spelling string // of its type, as in the table
	traits
}

// apiPackages holds a pattern for the folders in which a module declares kinds.
var apiPackages = map[string]string{apiModule: "*/*", aggregatorModule: "pkg/apis/apiregistration/*"}

// ownDecoders spells the types that decode themselves. One that is missing here stops the generator.
var ownDecoders = map[string]string{
	machineryModule + "/pkg/api/resource.Quantity":   "quantity",
	machineryModule + "/pkg/apis/meta/v1.Duration":   "duration",
	machineryModule + "/pkg/apis/meta/v1.FieldsV1":   "any",
	machineryModule + "/pkg/apis/meta/v1.MicroTime":  "microtime",
	machineryModule + "/pkg/apis/meta/v1.Time":       "time",
	machineryModule + "/pkg/runtime.RawExtension":    "any",
	machineryModule + "/pkg/util/intstr.IntOrString": "intorstring",
}

// A reader collects its errors, so that one run shows all that a new release needs.
type reader struct {
	modules  map[string]string
	packages map[string]*goPackage
	structs  release
	errs     []error
}

func readRelease(modules map[string]string) (release, error) {
	r := reader{modules: modules, packages: map[string]*goPackage{}, structs: release{}}
	for module, folder := range modules {
		if apiPackages[module] == "" {
			continue
		}
		registers, err := fs.Glob(os.DirFS(folder), apiPackages[module]+"/register.go")
		if err != nil {
			return nil, err
		}
		for _, register := range registers {
			r.addKinds(r.load(path.Join(module, path.Dir(register))))
		}
	}
	return r.structs, errors.Join(r.errs...)
}

func (r *reader) addKinds(pkg *goPackage) {
	for name := range pkg.types {
		if _, ok := kube.Lookup(pkg.apiVersion, name); !ok {
			continue
		}
		fields := r.structs[r.spellNamed(pkg, name)]
		if metadata, ok := fields["metadata"]; ok {
			metadata.scope = pkg.markers[name].scope()
			fields["metadata"] = metadata
		}
	}
}

func (r *reader) load(importPath string) *goPackage {
	if pkg := r.packages[importPath]; pkg != nil {
		return pkg
	}
	pkg, err := &goPackage{path: importPath}, fmt.Errorf("%s is outside the modules that are read", importPath)
	for module, folder := range r.modules {
		if rest, ok := strings.CutPrefix(importPath, module+"/"); ok {
			var parsed *goPackage
			if parsed, err = parsePackage(importPath, filepath.Join(folder, rest)); err == nil {
				pkg = parsed
			}
		}
	}
	r.packages[importPath], r.errs = pkg, append(r.errs, err)
	return pkg
}

// spell returns a type as the table spells it, and records the structs that it reaches.
func (r *reader) spell(d declaration) string {
	switch expr := d.expr.(type) {
	case *ast.StarExpr:
		return r.spell(d.with(expr.X))
	case *ast.ArrayType:
		if baseName(expr.Elt) == "byte" {
			return "bytes"
		}
		return "[]" + r.spell(d.with(expr.Elt))
	case *ast.MapType:
		return "{}" + r.spell(d.with(expr.Value))
	case *ast.SelectorExpr:
		return r.spellNamed(r.load(d.imports[baseName(expr.X)]), expr.Sel.Name)
	case *ast.Ident:
		switch expr.Name {
		case "string", "bool", "int32", "int64":
			return expr.Name
		case "int":
			return "int64"
		}
		return r.spellNamed(d.pkg, expr.Name)
	}
	return r.unsupported(d.pkg, types.ExprString(d.expr))
}

func (r *reader) spellNamed(pkg *goPackage, name string) string {
	if spelling, ok := ownDecoders[pkg.path+"."+name]; ok {
		return spelling
	}
	d, ok := pkg.types[name]
	if !ok || pkg.ownDecoder[name] {
		return r.unsupported(pkg, name)
	}
	full := pkg.apiVersion + "." + name
	if r.structs[full] != nil {
		return full
	}
	if body, ok := d.expr.(*ast.StructType); ok {
		r.structs[full] = map[string]field{} // first, as a struct may reach itself
		r.addFields(r.structs[full], d, body)
		return full
	}
	underlying := r.spell(d)
	if fields := r.structs[underlying]; fields != nil { // type List metav1.List
		r.structs[full] = fields
		return full
	}
	return underlying
}

// addFields names fields as encoding/json does.
func (r *reader) addFields(fields map[string]field, d declaration, body *ast.StructType) {
	own := map[string]field{}
	for _, f := range body.Fields.List {
		tagged, _, _ := strings.Cut(tagOf(f).Get("json"), ",")
		switch {
		case tagged == "-":
		case tagged != "":
			own[tagged] = field{r.spell(d.with(f.Type)), r.traitsOf(d, f)}
		case f.Names == nil:
			maps.Copy(fields, r.structs[r.spell(d.with(f.Type))])
		default:
			for _, name := range f.Names {
				if name.IsExported() {
					own[name.Name] = field{spelling: r.spell(d.with(f.Type))}
				}
			}
		}
	}
	maps.Copy(fields, own) // a struct's own fields hide those of an inline one
}

func tagOf(f *ast.Field) reflect.StructTag {
	if f.Tag == nil {
		return ""
	}
	return reflect.StructTag(unquote(f.Tag))
}

func (r *reader) unsupported(pkg *goPackage, name string) string {
	r.errs = append(r.errs, fmt.Errorf("%s: the JSON form of %s is not known", pkg.path, name))
	return "any"
}
