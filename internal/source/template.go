package source

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template/parse"
)

// A Template is a parsed file. Names of functions are not checked here, since they depend on the Helm version.
type Template struct {
	*File
	Body    *parse.ListNode // nil if the file does not parse
	Defines []*parse.Tree   // by name
	Err     *SyntaxError
}

// A SyntaxError says why a file does not parse.
type SyntaxError struct {
	At      Span
	Message string
	// PastLimit is set if chartvet refuses the file, which Go may well accept.
	PastLimit bool
}

// bodyName cannot be the name of a define, and has no % that the parser's messages would expand.
const bodyName = "\x00"

// Parse parses a file as a Go template.
func Parse(file *File) *Template {
	t := &Template{File: file}
	if t.Err = checkNesting(file); t.Err != nil {
		return t
	}
	tree, trees := parse.New(bodyName), map[string]*parse.Tree{}
	tree.Mode = parse.SkipFuncCheck
	if _, err := tree.Parse(file.Text, "", "", trees); err != nil {
		t.Err = locate(file, err.Error())
		return t
	}
	t.Body = tree.Root
	for _, name := range slices.Sorted(maps.Keys(trees)) {
		if name != bodyName {
			t.Defines = append(t.Defines, trees[name])
		}
	}
	return t
}

var (
	errorLine  = regexp.MustCompile(`(?s)^template: \x00:(\d+): (.*?)(?: started at \x00:(\d+))?$`)
	quotedWord = regexp.MustCompile(`"([^"\\]+)"|<(\w+)>|\{\{(\w+)\}\}|'(.)'`)
	definition = regexp.MustCompile(`\{\{-?\s*(?:define|block)\s+"([^"]*)"`)
)

// locate finds the spot of a parse error, which Go gives only as a line.
func locate(file *File, message string) *SyntaxError {
	m := errorLine.FindStringSubmatch(message)
	if m == nil {
		return &SyntaxError{At: file.Line(1), Message: message}
	}
	number, _ := strconv.Atoi(m[1])
	if m[3] != "" {
		number, _ = strconv.Atoi(m[3])
	}
	at := file.Line(number).Trimmed()
	for ; at.Start == at.End && number > 1; number-- { // an error at the end of the file
		at = file.Line(number - 1).Trimmed()
	}
	if open := strings.Index(at.Text(), "{{"); open >= 0 {
		at.Start += open
	}
	if word := quotedWord.FindStringSubmatch(m[2]); word != nil {
		text := strings.Join(word[1:], "")
		if strings.Count(at.Text(), text) == 1 {
			at.Start += strings.Index(at.Text(), text)
			at.End = at.Start + len(text)
		}
	}
	return &SyntaxError{At: at, Message: strings.TrimPrefix(m[2], "template: ")}
}

// IntendedDefines returns the names that a file which does not parse seems to define.
func (t *Template) IntendedDefines() (names []string) {
	for _, m := range definition.FindAllStringSubmatch(t.Text, -1) {
		names = append(names, m[1])
	}
	return names
}

// Inspect calls visit for each node of the body and of the defines, parents first.
func (t *Template) Inspect(visit func(parse.Node)) {
	Inspect(t.Body, visit)
	for _, define := range t.Defines {
		Inspect(define.Root, visit)
	}
}

// Inspect calls visit for a node and all below it, parents first.
func Inspect(node parse.Node, visit func(parse.Node)) {
	switch n := node.(type) {
	case *parse.ListNode:
		if n != nil {
			for _, child := range n.Nodes {
				Inspect(child, visit)
			}
		}
		return
	case *parse.PipeNode:
		if n != nil {
			visit(n)
			for _, command := range n.Cmds {
				Inspect(command, visit)
			}
		}
		return
	}
	visit(node)
	switch n := node.(type) {
	case *parse.ActionNode:
		Inspect(n.Pipe, visit)
	case *parse.TemplateNode:
		Inspect(n.Pipe, visit)
	case *parse.ChainNode:
		Inspect(n.Node, visit)
	case *parse.CommandNode:
		for _, arg := range n.Args {
			Inspect(arg, visit)
		}
	default:
		if branch := BranchOf(node); branch != nil {
			Inspect(branch.Pipe, visit)
			Inspect(branch.List, visit)
			Inspect(branch.ElseList, visit)
		}
	}
}

// BranchOf returns the common part of an if, with or range, and nil for other nodes.
func BranchOf(node parse.Node) *parse.BranchNode {
	switch n := node.(type) {
	case *parse.IfNode:
		return &n.BranchNode
	case *parse.WithNode:
		return &n.BranchNode
	case *parse.RangeNode:
		return &n.BranchNode
	}
	return nil
}
