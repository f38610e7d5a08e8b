// Package gotrace finds where a Go program parses templates, which functions it gives them, and on what types it executes them.
//
// It starts at each call of text/template or html/template, and follows the operands backwards through the program's SSA form.
// Where they come from parameters, it looks at each caller apart. What it cannot follow is unknown, and leaves a gap.
package gotrace

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"runtime/debug"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/goprogram"
	"github.com/chartvet/chartvet/internal/source"
)

// The limits are listed in docs/limits.md.
const (
	maxCallers      = 4    // levels of callers that are told apart
	maxContexts     = 1000 // chains of callers and items of loops, for one function
	maxCalls        = 12   // in one chain, with the callees that a value comes from
	maxSteps        = 20_000
	maxNesting      = 12 // of searches that need others
	maxAlternatives = 32
	maxFiles        = 1000 // for one call
	maxDataDepth    = 3

	maxTemplateSize  = 5 * bounded.MiB
	maxTemplatesSize = 32 * bounded.MiB
)

// A Package has been type-checked without errors. Those that are traced together share their file set and their types.
type Package struct {
	Fset  *token.FileSet
	Types *types.Package
	Info  *types.Info
	Files []*ast.File
	// Traced are those of the files whose functions count.
	Traced []*ast.File
}

// A tracer holds all that is known of a program.
type tracer struct {
	*index
	*sources
	frames  map[frame]*frame
	changes map[ssa.Value][]change // by the call that makes their set
	// strays holds the packages in which some change could not be tied to one set.
	strays map[stray]bool

	watch   watch
	nesting int
	steps   int

	program goprogram.Program
	sets    map[string]*goprogram.Set // by their content
	counted map[source.Span]bool
}

// Trace returns what some packages do with templates.
func Trace(packages []Package) (program *goprogram.Program, err error) {
	defer func() {
		if r := recover(); r != nil {
			program, err = nil, fmt.Errorf("internal error in chartvet: %v\n%s", r, debug.Stack())
		}
	}()
	if !slices.ContainsFunc(packages, mentionsTemplates) {
		return &goprogram.Program{}, nil
	}
	t := &tracer{
		index: newIndex(packages), sources: newSources(packages), frames: map[frame]*frame{}, changes: map[ssa.Value][]change{},
		strays: map[stray]bool{}, sets: map[string]*goprogram.Set{}, counted: map[source.Span]bool{},
	}
	t.indexMaps()
	var calls []ref
	for _, fn := range t.functions {
		if t.templateCalls[fn] != nil {
			calls = append(calls, t.callsIn(fn)...)
		}
	}
	for _, call := range calls {
		t.noteChange(call)
	}
	t.noteLeaks()
	for _, call := range calls {
		t.noteExecution(call)
	}
	t.addUnexecuted(calls)
	return &t.program, nil
}

func mentionsTemplates(p Package) bool {
	for _, used := range p.Info.Uses {
		if isTemplatePackage(used.Pkg()) {
			return true
		}
	}
	return false
}

// callsIn returns a function's template calls, once for each context that gives them other operands.
func (t *tracer) callsIn(fn *ssa.Function) (calls []ref) {
	readOperands := func(f *frame) {
		for _, site := range t.templateCalls[fn] {
			if call := (ref{site, f}); isExecution(call) {
				_, values := t.readExecution(call)
				for _, v := range values.known {
					t.dataOf(v, maxDataDepth)
				}
			} else {
				t.readChange(call)
			}
		}
	}
	seen := map[ref]bool{}
	for _, f := range t.contexts(t.root(fn), maxCallers, readOperands) {
		for _, site := range t.templateCalls[fn] {
			if call := t.outsideLoop(ref{site, f}); !seen[call] {
				seen[call], calls = true, append(calls, call)
			}
		}
	}
	return calls
}

// gap counts each call once.
func (t *tracer) gap(call ref, reason string) {
	if at := t.spanOf(call.call()); !t.counted[at] {
		t.counted[at], t.program.Gaps = true, append(t.program.Gaps, goprogram.Gap{At: at, Reason: reason})
	}
}
