// Package goprogram describes what a Go program does with its templates.
package goprogram

import (
	"go/types"
	"text/template/parse"

	"github.com/chartvet/chartvet/internal/source"
)

// A Program is the outcome of tracing some packages.
type Program struct {
	Sets []*Set
	// Traced counts the executions whose template and data are both known.
	Traced int
	// Gaps lists the other executions, and the templates whose text or use is not known.
	Gaps []Gap
}

// A Gap is a call that could not be traced.
type Gap struct {
	At     source.Span
	Reason string
}

// A Set is the templates that can call each other. Sets that share a text share its parse tree.
type Set struct {
	Files       []*source.Template
	Definitions map[string]Definition
	// Funcs has nil for a function whose signature is not known.
	Funcs map[string]*types.Signature
	// LateFuncs has the call that gives a function, for each that comes only after a file has been parsed.
	LateFuncs map[FuncOf]source.Span
	// MoreDefinitions and MoreFuncs are set if the program may add others.
	MoreDefinitions, MoreFuncs bool
	Executions                 []Execution
	// MoreExecutions is set if any of the definitions may also be run on other data.
	MoreExecutions bool
}

// A FuncOf is the name of a function in one file.
type FuncOf struct {
	File *source.File
	Name string
}

// A Definition is a named template. Its body is nil if that is not known.
type Definition struct {
	File *source.File
	Body *parse.ListNode
}

// An Execution is one way in which the program runs a template. The set may lack its name.
type Execution struct {
	At   source.Span
	Name string
	Data *Data // nil if it is not known
}

// Data is what is known of a value.
type Data struct {
	Type types.Type
	// Parts says what the fields or keys that have an interface type hold, if they hold anything.
	Parts map[string]*Data
	// Keys lists, sorted, all that the program gives a map. It is nil if there may be others.
	Keys []string
	// StrayKeys are those that the program gives to maps which could not be traced, and so perhaps to this one.
	StrayKeys map[string]bool
}
