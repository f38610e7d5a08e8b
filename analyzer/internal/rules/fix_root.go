package rules

import (
	"slices"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/internal/source"
)

// proposeRoot puts $ before the reads that take a rebound dot for the root. One finding stands for all those of one with or range.
func (f *Finding) proposeRoot(failure *failure) {
	fault := failure.fault
	if fault.Dot == nil || !lostRoot(fault) {
		return
	}
	// The dot may really have the root's other fields, as one made with dict does.
	var lacking []string
	for _, stop := range failure.stops {
		if field, ok := stop.Node.(*parse.FieldNode); ok && slices.Contains(funcs.RootFields, field.Ident[0]) {
			lacking = append(lacking, field.Ident[0])
		}
	}
	var edits []Edit
	for _, field := range fieldsOfDot(fault.Dot.At.Node.(*parse.BranchNode).List) {
		if slices.Contains(lacking, field.Ident[0]) {
			edits = append(edits, insertBefore(source.Site{File: fault.Dot.At.File, Node: field}.Span(), "$"))
		}
	}
	f.propose("Read from the root with $", edits...)
}

// fieldsOfDot returns the fields that a list reads from its own dot.
func fieldsOfDot(list *parse.ListNode) (fields []*parse.FieldNode) {
	if list == nil {
		return nil
	}
	collect := func(node parse.Node) {
		if field, ok := node.(*parse.FieldNode); ok {
			fields = append(fields, field)
		}
	}
	for _, node := range list.Nodes {
		branch := source.BranchOf(node)
		if branch == nil {
			source.Inspect(node, collect)
			continue
		}
		if source.Inspect(branch.Pipe, collect); branch.NodeType == parse.NodeIf {
			fields = append(fields, fieldsOfDot(branch.List)...)
		}
		fields = append(fields, fieldsOfDot(branch.ElseList)...)
	}
	return fields
}
