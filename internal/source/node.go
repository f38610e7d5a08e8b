package source

import (
	"regexp"
	"strings"
	"text/template/parse"
)

// A Site is a node in its file. Parse trees know only one offset in each node, so spans are worked out on demand.
type Site struct {
	File *File
	Node parse.Node
}

// Span returns the text of an expression, or the whole action of a statement.
func (s Site) Span() Span {
	switch n := s.Node.(type) {
	case *parse.TextNode:
		return Span{s.File, int(n.Pos), int(n.Pos) + len(n.Text)}
	case *parse.ActionNode, *parse.TemplateNode, *parse.BranchNode, *parse.IfNode, *parse.WithNode, *parse.RangeNode,
		*parse.BreakNode, *parse.ContinueNode:
		return s.Action()
	}
	start, end := s.File.extent(s.Node)
	return Span{s.File, start, min(max(start, end), len(s.File.Text))}
}

// Action returns the {{ … }} that holds the node.
func (s Site) Action() Span {
	actions, position := s.File.Actions(), int(s.Node.Position())
	if before := len(actions) - len(s.File.ActionsFrom(position)); before > 0 {
		return actions[before-1]
	}
	return Span{s.File, position, position}
}

var (
	plainElse   = regexp.MustCompile(`\{\{-?\s*else\s*-?\}\}`)
	chainedElse = regexp.MustCompile(`^\{\{-?\s*else\s`)
)

// IsChained reports whether the site is the second half of an "else if" or "else with".
func (s Site) IsChained() bool { return chainedElse.MatchString(s.Action().Text()) }

// ElseAction returns the action that opens the else arm of a branch in the file.
func (f *File) ElseAction(branch *parse.BranchNode) Span {
	if nodes := branch.ElseList.Nodes; len(nodes) == 1 && BranchOf(nodes[0]) != nil && (Site{f, nodes[0]}).IsChained() {
		return Site{f, nodes[0]}.Action()
	}
	from := int(branch.Pos)
	all := plainElse.FindAllStringIndex(f.Text[from:branch.ElseList.Pos], -1)
	if all == nil {
		return Site{f, branch}.Action()
	}
	return Span{f, from + all[len(all)-1][0], from + all[len(all)-1][1]}
}

func (f *File) extent(node parse.Node) (start, end int) {
	start = int(node.Position())
	switch n := node.(type) {
	case *parse.PipeNode:
		_, end = f.extent(n.Cmds[len(n.Cmds)-1])
		return int(n.Cmds[0].Pos), end
	case *parse.CommandNode:
		_, end = f.operandExtent(n.Args[len(n.Args)-1])
		return start, end
	case *parse.ChainNode:
		start, end = f.operandExtent(n.Node)
		return start, end + len("."+strings.Join(n.Field, "."))
	case *parse.FieldNode: // a dotted name is placed at its second part
		if len(n.Ident) > 1 {
			start -= len("." + n.Ident[0])
		}
	case *parse.VariableNode:
		if len(n.Ident) > 1 {
			start -= len(n.Ident[0])
		}
	}
	return start, start + len(node.String())
}

// operandExtent includes the parentheses around a pipeline.
func (f *File) operandExtent(node parse.Node) (start, end int) {
	start, end = f.extent(node)
	if _, ok := node.(*parse.PipeNode); ok && end <= len(f.Text) {
		start = max(0, strings.LastIndexByte(f.Text[:start], '('))
		end += strings.IndexByte(f.Text[end:], ')') + 1
	}
	return start, end
}
