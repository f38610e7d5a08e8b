package rules

import (
	"slices"
	"text/template/parse"

	"github.com/chartvet/chartvet/internal/source"
)

// proposeEnabled tests the switch of a map that is named by its whole path. A variable or a dot may hold other things at other times.
func (f *Finding) proposeEnabled(operand source.Site) {
	if slices.Contains(namesOf(operand.Node), "Values") {
		// The parentheses allow for a user who sets the map to null. One who sets it to true would now get a failure.
		f.proposeUnsafe("Test "+operand.Node.String()+".enabled", insertBefore(operand.Span(), "("), insertAfter(operand.Span(), ").enabled"))
	}
}

// proposeSorting sorts the result of keys. That of values is left alone, as sortAlpha would turn each item into text.
func (f *Finding) proposeSorting(call source.Site) {
	if command, ok := call.Node.(*parse.CommandNode); ok && command.Args[0].String() == "keys" {
		f.propose("Sort the keys with sortAlpha", insertAfter(call.Span(), " | sortAlpha"))
	}
}

// namesOf returns the parts of a field or a variable, and nil for other nodes.
func namesOf(node parse.Node) []string {
	switch node := node.(type) {
	case *parse.FieldNode:
		return node.Ident
	case *parse.VariableNode:
		return node.Ident
	}
	return nil
}

// proposePipe adds a function to the end of an action that prints one value.
func (f *Finding) proposePipe(action source.Site, function string) {
	if node, ok := action.Node.(*parse.ActionNode); ok && len(node.Pipe.Cmds) == 1 && len(node.Pipe.Cmds[0].Args) == 1 {
		f.propose("Pipe it through "+function, insertAfter(source.Site{File: action.File, Node: node.Pipe}.Span(), " | "+function))
	}
}
