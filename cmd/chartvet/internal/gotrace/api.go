package gotrace

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

func isTemplatePackage(p *types.Package) bool {
	return p != nil && (p.Path() == "text/template" || p.Path() == "html/template")
}

func isTemplate(t types.Type) bool {
	named, ok := types.Unalias(pointee(t)).(*types.Named)
	return ok && named.Obj().Name() == "Template" && isTemplatePackage(named.Obj().Pkg())
}

// isTracedMap reports whether a map may hold functions, data of several types, or templates.
func isTracedMap(t types.Type) bool {
	m, ok := t.Underlying().(*types.Map)
	return ok && (isTemplate(m.Elem()) || types.IsInterface(m.Elem()) && types.Identical(m.Key(), types.Typ[types.String]))
}

// apiName returns the name of the function or method of text/template or html/template that a call runs, or "".
func apiName(site ssa.CallInstruction) string {
	if callee := calleeOf(site); callee != nil && callee.Synthetic != "package initializer" && callee.FreeVars == nil {
		if object := callee.Object(); object != nil && isTemplatePackage(object.Pkg()) {
			return object.Name()
		}
	}
	return ""
}

func isTracedAPI(name string) bool {
	return slices.Contains([]string{"Parse", "ParseFiles", "ParseGlob", "ParseFS", "AddParseTree", "Funcs", "Delims", "Execute", "ExecuteTemplate"}, name)
}

// qualifiedName returns a name such as "os.ReadFile" or "(embed.FS).ReadFile" for a value that is a static call, or "".
func qualifiedName(v ssa.Value) string {
	if call, ok := v.(*ssa.Call); ok {
		if builtIn, ok := call.Call.Value.(*ssa.Builtin); ok {
			return builtIn.Name()
		}
		if callee := calleeOf(call); callee != nil && callee.FreeVars == nil {
			return callee.String()
		}
	}
	return ""
}

func isMethodCall(call *ssa.Call) bool { return call.Call.Signature().Recv() != nil }
