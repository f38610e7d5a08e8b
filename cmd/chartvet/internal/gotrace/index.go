package gotrace

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"
)

// An index says who calls each function, and who writes to each place.
type index struct {
	functions     []*ssa.Function
	templateCalls map[*ssa.Function][]*ssa.Call
	callers       map[*ssa.Function][]ssa.CallInstruction
	// isValue holds the functions that may also be called in ways that callers does not list.
	isValue map[*ssa.Function]bool
	stores  map[any][]*ssa.Store // by a variable's ssa.Value, or a field's *types.Var
	updates []*ssa.MapUpdate
	// testsLookup holds the functions that compare the result of a template's Lookup, as with nil.
	testsLookup map[*ssa.Function]bool
	// leaked lists the templates and the data that go to code which is not known.
	leaked []operand

	// The rest is filled by indexMaps. The keys are what makes each map or struct.
	writes     map[ssa.Value][]write
	leakedData map[ssa.Value]bool
	strayKeys  map[string]bool
}

type operand struct {
	value ssa.Value
	in    *ssa.Function
}

func newIndex(packages []Package) *index {
	x := &index{
		templateCalls: map[*ssa.Function][]*ssa.Call{}, callers: map[*ssa.Function][]ssa.CallInstruction{}, isValue: map[*ssa.Function]bool{},
		stores: map[any][]*ssa.Store{}, testsLookup: map[*ssa.Function]bool{},
		writes: map[ssa.Value][]write{}, leakedData: map[ssa.Value]bool{}, strayKeys: map[string]bool{},
	}
	program := build(packages)
	for _, p := range packages {
		x.addFunction(program.Package(p.Types).Func("init"))
		for _, file := range p.Traced {
			for _, declaration := range file.Decls {
				if d, ok := declaration.(*ast.FuncDecl); ok {
					x.addFunction(program.FuncValue(p.Info.Defs[d.Name].(*types.Func)))
				}
			}
		}
	}
	untraced := func(fn *ssa.Function) bool { // the initialiser also has the variables of tests
		return !slices.ContainsFunc(packages, func(p Package) bool { return p.Types == fn.Pkg.Pkg && len(p.Traced) == len(p.Files) })
	}
	for _, fn := range x.functions {
		for _, block := range fn.Blocks {
			for _, instruction := range block.Instrs {
				x.addInstruction(instruction)
			}
		}
		if x.templateCalls[fn] != nil && untraced(fn) {
			x.templateCalls[fn] = slices.DeleteFunc(x.templateCalls[fn], func(call *ssa.Call) bool { return !isTraced(packages, call.Pos()) })
		}
	}
	return x
}

func isTraced(packages []Package, pos token.Pos) bool {
	return slices.ContainsFunc(packages, func(p Package) bool {
		return slices.ContainsFunc(p.Traced, func(file *ast.File) bool { return file.FileStart <= pos && pos <= file.FileEnd })
	})
}

// build gives code to the packages, and only declarations to those that they import.
func build(packages []Package) *ssa.Program {
	program := ssa.NewProgram(packages[0].Fset, 0)
	for _, p := range packages {
		program.CreatePackage(p.Types, p.Files, p.Info, true)
	}
	var declare func(*types.Package)
	declare = func(p *types.Package) {
		for _, imported := range p.Imports() {
			if program.Package(imported) == nil {
				program.CreatePackage(imported, nil, nil, true)
				declare(imported)
			}
		}
	}
	for _, p := range packages {
		declare(p.Types)
	}
	for _, p := range packages {
		program.Package(p.Types).Build() // not in parallel, so that a panic can be recovered
	}
	return program
}

func (x *index) addFunction(fn *ssa.Function) {
	if fn == nil {
		return
	}
	x.functions = append(x.functions, fn)
	for _, inner := range fn.AnonFuncs {
		x.addFunction(inner)
	}
}

func (x *index) addInstruction(instruction ssa.Instruction) {
	in, operands := instruction.Parent(), instruction.Operands(nil)
	switch i := instruction.(type) {
	case ssa.CallInstruction:
		x.addCall(i)
		operands = operands[1:] // the callee is not used as a value
	case *ssa.MakeClosure:
		fn := i.Fn.(*ssa.Function)
		operands = nil
		if method, isBound := fn.Object().(*types.Func); isBound {
			x.isValue[in.Prog.FuncValue(method)] = true
		}
	case *ssa.Store:
		if place := placeOf(i.Addr); place != nil {
			x.stores[place] = append(x.stores[place], i)
		}
		if isShared(i.Addr) && (isTemplate(i.Val.Type()) || isTracedMap(i.Val.Type())) {
			x.leaked = append(x.leaked, operand{i.Val, in})
		}
	case *ssa.MapUpdate:
		if isTracedMap(i.Map.Type()) {
			x.updates = append(x.updates, i)
		}
	case *ssa.BinOp:
		if call, ok := i.X.(*ssa.Call); ok && apiName(call) == "Lookup" {
			x.testsLookup[in] = true
		}
	case *ssa.MakeInterface:
		if isTemplate(i.X.Type()) {
			x.leaked = append(x.leaked, operand{i.X, in})
		}
	}
	for _, o := range operands {
		if fn, ok := (*o).(*ssa.Function); ok {
			x.isValue[fn] = true
		} else if closure, ok := (*o).(*ssa.MakeClosure); ok {
			x.isValue[closure.Fn.(*ssa.Function)] = true
		}
	}
}

func (x *index) addCall(site ssa.CallInstruction) {
	in := site.Parent()
	if name := apiName(site); name != "" {
		if call, ok := site.(*ssa.Call); ok && isTracedAPI(name) {
			x.templateCalls[in] = append(x.templateCalls[in], call)
		}
		return
	}
	if callee := calleeOf(site); callee != nil && callee.Blocks != nil {
		x.callers[callee] = append(x.callers[callee], site)
		return
	}
	if _, isBuiltIn := site.Common().Value.(*ssa.Builtin); isBuiltIn {
		return
	}
	for _, arg := range site.Common().Args {
		if boxed, ok := arg.(*ssa.MakeInterface); ok { // as for json.Unmarshal
			arg = boxed.X
		}
		if field, ok := arg.(*ssa.FieldAddr); ok && types.IsInterface(pointee(field.Type())) {
			arg = field.X
		}
		if isTemplate(arg.Type()) || isTracedMap(pointee(arg.Type())) || hasOpenParts(arg.Type()) && !isStruct(arg.Type()) {
			x.leaked = append(x.leaked, operand{arg, in})
		}
	}
}

// isShared reports whether an address is a variable that packages which are not traced can reach.
func isShared(address ssa.Value) bool {
	global, ok := address.(*ssa.Global)
	return ok && token.IsExported(global.Name()) && global.Pkg.Pkg.Name() != "main"
}

// calleeOf returns the generic function for an instance, and nil for a dynamic call.
func calleeOf(site ssa.CallInstruction) *ssa.Function {
	callee := site.Common().StaticCallee()
	if callee != nil && callee.Origin() != nil {
		return callee.Origin()
	}
	return callee
}

// placeOf returns the key in stores for an address, or nil.
func placeOf(address ssa.Value) any {
	switch a := address.(type) {
	case *ssa.Global, *ssa.Alloc:
		return a
	case *ssa.FreeVar:
		if bound := bindingOf(a); bound != nil {
			return placeOf(bound)
		}
	case *ssa.FieldAddr:
		if field := fieldOf(a.X.Type(), a.Field); field != nil {
			return field
		}
	}
	return nil
}

// bindingOf returns the variable of the enclosing function that a closure's stands for, or nil.
func bindingOf(v *ssa.FreeVar) ssa.Value {
	if uses := v.Parent().Referrers(); uses != nil {
		for _, use := range *uses {
			if closure, ok := use.(*ssa.MakeClosure); ok && closure.Fn == v.Parent() {
				return closure.Bindings[slices.Index(v.Parent().FreeVars, v)]
			}
		}
	}
	return nil
}

// fieldOf takes a struct or a pointer to one. It returns nil for a type parameter.
func fieldOf(t types.Type, i int) *types.Var {
	if structure, ok := pointee(t).Underlying().(*types.Struct); ok {
		return structure.Field(i).Origin()
	}
	return nil
}

func pointee(t types.Type) types.Type {
	if pointer, ok := t.Underlying().(*types.Pointer); ok {
		return pointer.Elem()
	}
	return t
}
