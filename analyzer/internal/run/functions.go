package run

import (
	"path"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/internal/near"
	"github.com/chartvet/chartvet/internal/source"
)

// functionsOf returns the functions of a plain template. declared is nil if the user has not said which there are.
func functionsOf(t *source.Template, declared []string) *funcs.Set {
	if declared != nil {
		return funcs.Declare(declared)
	}
	if path.Ext(t.Path) != ".gotmpl" {
		return funcs.Undeclared()
	}
	helmfile := funcs.Declare([]string{funcs.Helmfile})
	var others []string
	t.Inspect(func(node parse.Node) {
		if name, ok := node.(*parse.IdentifierNode); ok && !helmfile.Has(name.Ident) {
			others = append(others, name.Ident)
		}
	})
	// Other programs use the extension too, and give themselves away by their functions.
	if others != nil && !strings.HasPrefix(path.Base(t.Path), "helmfile") && !slices.Contains(strings.Split(t.Path, "/"), "helmfile.d") {
		return funcs.Undeclared()
	}
	names := helmfile.Names()
	// A name that is no slip for any of them may belong to a newer Helmfile.
	others = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(others))), func(name string) bool { return near.Name(name, names) != "" })
	return funcs.Declare(append(others, funcs.Helmfile))
}
