package gotrace

import (
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/chartvet/chartvet/internal/goprogram"
	"github.com/chartvet/chartvet/internal/source"
)

func isExecution(call ref) bool {
	name := apiName(call.call())
	return name == "Execute" || name == "ExecuteTemplate"
}

// readExecution returns the templates that a call may execute, and the values that it may give them.
func (t *tracer) readExecution(call ref) (choice[handle], choice[ref]) {
	handles := t.handles(call.arg(0))
	if apiName(call.call()) == "ExecuteTemplate" {
		names := t.strings(call.arg(2))
		if names.unknown {
			names.known, names.unknown = append(names.known, namelessFor(call)), false
		}
		handles = flatMap(handles, func(h handle) choice[handle] {
			return flatMap(names, func(name string) choice[handle] { return one(handle{h.set, name}) })
		})
	}
	return handles, t.boxed(call.arg(-1))
}

// boxed returns the values that an interface may hold. The zero ref stands for nil.
func (t *tracer) boxed(r ref) choice[ref] {
	return follow(t, r, func(origin ref) choice[ref] {
		switch v := origin.value.(type) {
		case *ssa.MakeInterface:
			if !types.IsInterface(v.X.Type()) { // a type parameter
				return one(origin.with(v.X))
			}
		case *ssa.Const:
			if v.IsNil() {
				return one(ref{})
			}
		}
		return choice[ref]{unknown: true}
	})
}

type entry struct {
	set  *goprogram.Set
	name string
}

func (t *tracer) noteExecution(call ref) {
	if !isExecution(call) {
		return
	}
	handles, values := t.readExecution(call)
	entries := flatMap(handles, func(h handle) choice[entry] {
		return flatMap(t.setsOf(h.set, call.frame), func(set *goprogram.Set) choice[entry] { return one(entry{set, h.name}) })
	})
	// If both vary, nothing says which data goes with which template. So it is, too, if callers choose the one and a callee the other.
	calleeChooses := slices.ContainsFunc(values.known, func(v ref) bool { return v.frame != nil && v.frame.depth > 0 && call.frame.depth > 0 })
	arePaired := entries.isSingle() && values.isExact() && !calleeChooses || entries.isExact() && haveOneType(values)
	if entries.unknown || entries.known == nil {
		t.gap(outermost(call), "the template is not known")
	}
	for _, e := range entries.known {
		d, isDefined := e.set.Definitions[e.name]
		if !isDefined && (e.set.MoreDefinitions || isNameless(e.name) || !entries.isExact() || t.mayBeOptional(call)) || isDefined && d.Body == nil {
			e.set.MoreExecutions = e.set.MoreExecutions || !isDefined
			t.gap(outermost(call), "the template is not known")
			continue
		}
		if !arePaired || values.unknown {
			if entries.isExact() {
				t.execute(e, call, ref{})
			} else {
				e.set.MoreExecutions = true
			}
			t.gap(outermost(call), "the type of the data is not known, or not which template gets which")
		}
		for _, v := range values.known {
			if arePaired && t.execute(e, call, v) {
				t.program.Traced++
			}
		}
	}
}

// mayBeOptional reports whether a function on the way to an execution tests if some template is defined.
func (t *tracer) mayBeOptional(call ref) bool {
	for f := call.frame; f != nil; f = f.caller {
		if t.testsLookup[f.fn] {
			return true
		}
	}
	return false
}

func haveOneType(values choice[ref]) bool {
	return values.isSingle() || !values.unknown && values.known != nil && !slices.ContainsFunc(values.known, func(v ref) bool {
		return v.value == nil || hasOpenParts(v.value.Type()) || !types.Identical(v.value.Type(), values.known[0].value.Type())
	})
}

// outermost returns the call in the first function of a chain, where the operands are chosen.
func outermost(call ref) ref { return callIn(call.frame.root(), call) }

// callIn returns the call in a frame that leads to another. It returns that other if there is none.
func callIn(f *frame, call ref) ref {
	for inner := call.frame; inner.site != nil; inner = inner.caller {
		if site, ok := inner.site.(*ssa.Call); ok && inner.caller == f {
			return ref{site, f}
		}
	}
	return call
}

// execute adds an execution on a value, which may be zero, and reports whether it is new.
func (t *tracer) execute(e entry, call, data ref) bool {
	execution := goprogram.Execution{At: t.spanOf(callIn(data.frame, call).call()), Name: e.name, Data: t.dataOf(data, maxDataDepth)}
	if slices.ContainsFunc(e.set.Executions, func(other goprogram.Execution) bool {
		return other.At == execution.At && other.Name == e.name && sameData(other.Data, execution.Data)
	}) {
		return false
	}
	e.set.Executions = append(e.set.Executions, execution)
	return true
}

// addUnexecuted adds the sets that no execution leads to, so that all which needs no data is checked.
func (t *tracer) addUnexecuted(calls []ref) {
	isRun := map[*source.Template]bool{} // perhaps in a clone
	for _, set := range t.program.Sets {
		for _, file := range set.Files {
			isRun[file] = isRun[file] || set.Executions != nil || set.MoreExecutions
		}
	}
	executed, isNeeded := len(t.program.Sets), map[*goprogram.Set]bool{}
	for _, call := range calls {
		if !strings.HasPrefix(apiName(call.call()), "Parse") {
			continue
		}
		for _, h := range t.handles(call).known {
			for _, set := range t.setsOf(h.set, call.frame).known {
				// One that is only there to be cloned may have mere stubs for functions.
				isNeeded[set] = slices.ContainsFunc(set.Files, func(file *source.Template) bool { return !isRun[file] })
				if slices.ContainsFunc(set.Files, func(file *source.Template) bool { return !isRun[file] && file.Err == nil }) {
					t.gap(call, "it is not known where the template is executed")
				}
			}
		}
	}
	others := slices.DeleteFunc(t.program.Sets[executed:], func(set *goprogram.Set) bool { return !isNeeded[set] })
	t.program.Sets = t.program.Sets[:executed+len(others)]
}
