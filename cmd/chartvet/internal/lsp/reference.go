package lsp

import (
	"maps"
	"slices"
	"text/template/parse"

	"github.com/chartvet/chartvet/internal/source"
)

// A reference is a name under the cursor: a helper's, or a key's below .Values.
type reference struct {
	start, end int
	helper     string
	keys       []string
}

// A scope says what the dot and the variables stand for, as the fields that lead there.
// Where they start from is left open, so that .context.Values in a helper counts too.
type scope map[string][]string

// A seeker walks a template to the reference at an offset.
type seeker struct {
	file   *source.File
	offset int
	found  *reference
}

func referenceAt(t *source.Template, offset int) *reference {
	k := &seeker{file: t.File, offset: offset}
	k.walk(t.Body, scope{})
	for _, define := range t.Defines {
		k.walk(define.Root, scope{})
	}
	return k.found
}

func (k *seeker) walk(list *parse.ListNode, names scope) {
	if list == nil {
		return
	}
	for _, node := range list.Nodes {
		switch n := node.(type) {
		case *parse.ActionNode:
			k.eval(n.Pipe, names)
		case *parse.TemplateNode:
			k.offer(int(n.Pos), int(n.Pos)+len(n.Name)+len(`""`), reference{helper: n.Name})
			if n.Pipe != nil {
				k.eval(n.Pipe, names)
			}
		case *parse.IfNode, *parse.WithNode, *parse.RangeNode:
			k.walkBranch(source.BranchOf(n), maps.Clone(names))
		}
	}
}

func (k *seeker) walkBranch(b *parse.BranchNode, names scope) {
	fields := k.eval(b.Pipe, names)
	k.walk(b.ElseList, maps.Clone(names))
	switch b.NodeType {
	case parse.NodeWith:
		names["."] = fields
	case parse.NodeRange:
		delete(names, ".")
		for _, v := range b.Pipe.Decl {
			delete(names, v.Ident[0])
		}
	}
	k.walk(b.List, names)
}

// eval returns the fields that an expression stands for, or nil.
func (k *seeker) eval(node parse.Node, names scope) (fields []string) {
	switch n := node.(type) {
	case *parse.DotNode:
		k.offerKeys(int(n.Pos), int(n.Pos)+1, names["."])
		return names["."]
	case *parse.FieldNode:
		return k.evalFields(n, names["."], n.Ident)
	case *parse.VariableNode:
		start := source.Site{File: k.file, Node: n}.Span().Start
		k.offerKeys(start, start+len(n.Ident[0]), names[n.Ident[0]])
		return k.evalFields(n, names[n.Ident[0]], n.Ident[1:])
	case *parse.ChainNode:
		return k.evalFields(n, k.eval(n.Node, names), n.Field)
	case *parse.PipeNode:
		for _, command := range n.Cmds {
			fields = k.evalCommand(command, names)
		}
		for _, v := range n.Decl {
			names[v.Ident[0]] = fields
		}
	}
	return fields
}

func (k *seeker) evalFields(node parse.Node, from, fields []string) []string {
	end := source.Site{File: k.file, Node: node}.Span().End
	for i, field := range slices.Backward(fields) {
		start := end - len("."+field)
		k.offerKeys(start, end, slices.Concat(from, fields[:i+1]))
		end = start
	}
	return slices.Concat(from, fields)
}

func (k *seeker) evalCommand(command *parse.CommandNode, names scope) (fields []string) {
	function := ""
	if name, ok := command.Args[0].(*parse.IdentifierNode); ok {
		function = name.Ident
	}
	indexes := function == "index" || function == "get"
	for i, arg := range command.Args {
		text, isText := arg.(*parse.StringNode)
		switch value := k.eval(arg, names); {
		case len(command.Args) == 1, indexes && i == 1:
			fields = value
		case isText && indexes && fields != nil:
			fields = append(slices.Clip(fields), text.Text)
			k.offerKeys(int(text.Pos), int(text.Pos)+len(text.Quoted), fields)
		case isText && function == "include" && i == 1:
			k.offer(int(text.Pos), int(text.Pos)+len(text.Quoted), reference{helper: text.Text})
		default:
			fields = nil
		}
	}
	return fields
}

func (k *seeker) offerKeys(start, end int, fields []string) {
	if i := slices.Index(fields, "Values"); i >= 0 && i+1 < len(fields) {
		k.offer(start, end, reference{keys: fields[i+1:]})
	}
}

func (k *seeker) offer(start, end int, r reference) {
	if start <= k.offset && k.offset < end {
		r.start, r.end = start, end
		k.found = &r
	}
}
