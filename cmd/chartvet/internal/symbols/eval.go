package symbols

import (
	"slices"
	"strconv"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/internal/source"
)

// An argument is one that a function gets.
type argument struct {
	node  parse.Node
	value meanings
}

// literal returns the text of a string, or else nil.
func (a argument) literal() *parse.StringNode {
	text, _ := a.node.(*parse.StringNode)
	return text
}

func (f *frame) evalPipeline(dot meanings, pipe *parse.PipeNode) (value meanings) {
	if pipe == nil {
		return nil
	}
	for i, command := range pipe.Cmds {
		var args []argument
		for _, node := range command.Args[1:] {
			args = append(args, argument{node, f.eval(dot, node)})
		}
		if i > 0 {
			args = append(args, argument{value: value})
		}
		if function, ok := command.Args[0].(*parse.IdentifierNode); ok {
			value = f.evalFunction(function.Ident, args)
		} else {
			value = f.eval(dot, command.Args[0])
		}
	}
	for _, declared := range pipe.Decl {
		if pipe.IsAssign { // perhaps in a branch that is not taken
			v := f.variable(declared.Ident[0])
			v.value = union(value, v.value)
		} else {
			f.variables = append(f.variables, variable{declared.Ident[0], value})
		}
	}
	return value
}

func (f *frame) eval(dot meanings, node parse.Node) meanings {
	f.steps++
	switch n := node.(type) {
	case *parse.DotNode:
		f.referToKeys(f.span(int(n.Pos), len(".")), dot)
		return dot
	case *parse.FieldNode:
		return f.evalFields(n, dot, n.Ident)
	case *parse.VariableNode:
		value := f.variable(n.Ident[0]).value
		if f.file == f.focus {
			f.referToKeys(f.span(source.Site{File: f.file, Node: n}.Span().Start, len(n.Ident[0])), value)
		}
		return f.evalFields(n, value, n.Ident[1:])
	case *parse.ChainNode:
		return f.evalFields(n, f.eval(dot, n.Node), n.Field)
	case *parse.PipeNode:
		return f.evalPipeline(dot, n)
	}
	return nil
}

func (f *frame) evalFields(node parse.Node, value meanings, names []string) meanings {
	if len(names) == 0 {
		return value
	}
	start := source.Site{File: f.file, Node: node}.Span().End - len("."+strings.Join(names, "."))
	for i, name := range names {
		value = f.read(value, name, f.span(start, len("."+name)), i == len(names)-1)
		start += len("." + name)
	}
	return value
}

// read follows a field or a key that is written out. last says whether its path ends there.
func (f *frame) read(from meanings, name string, at source.Span, last bool) meanings {
	if name == marker {
		f.cursor.reach(from, f.variables)
	}
	if from == nil && name == "Values" { // whatever has such a field is taken for the root
		from = f.root
	}
	value := from.field(name)
	for _, s := range value {
		switch {
		case s.parent == nil || s.name != name: // a dict has handed it on under another name
		case last:
			s.taken = append(s.taken, at)
		default:
			s.passed = append(s.passed, at)
		}
	}
	f.referToKeys(at, value)
	return value
}

func (f *frame) referToKeys(at source.Span, value meanings) {
	for _, s := range value {
		if f.file == f.focus && s.parent != nil {
			f.refer(Reference{At: at, Keys: s.path()})
		}
	}
}

// evalFunction knows the functions that hand on their arguments, or parts of them.
func (f *frame) evalFunction(name string, args []argument) (value meanings) {
	if len(args) == 0 {
		return nil
	}
	first, last := args[0], args[len(args)-1]
	switch strings.ToLower(strings.TrimPrefix(name, "must")) {
	case "include":
		if text := first.literal(); text != nil {
			f.call(text.Text, f.span(int(text.Pos), len(text.Quoted)), last.value)
		} else {
			useWhole(last.value)
		}
	case "index", "get":
		return f.lookUp(first.value, args[1:])
	case "haskey":
		f.lookUp(first.value, args[1:])
	case "dig":
		if len(args) > 2 {
			return union(f.lookUp(last.value, args[:len(args)-2]), args[len(args)-2].value)
		}
	case "dict":
		fields := map[string]meanings{}
		for pair := range slices.Chunk(args, 2) {
			if key := pair[0].literal(); key != nil && len(pair) == 2 {
				fields[key.Text] = pair[1].value
			}
		}
		return f.recordOf(fields)
	case "list", "tuple":
		items := map[string]meanings{}
		for i, arg := range args {
			items[strconv.Itoa(i)] = arg.value
		}
		return f.recordOf(items)
	case "set":
		if len(args) == 3 && args[1].literal() != nil {
			return union(first.value, f.recordOf(map[string]meanings{args[1].literal().Text: last.value}))
		}
		return first.value
	case "first", "last":
		return first.value.field(Item)
	case "deepcopy", "omit", "pick", "unset", "without", "uniq", "compact", "reverse", "rest", "initial", "append", "prepend":
		return first.value
	case "required", "and":
		return last.value
	case "ternary":
		return union(first.value, args[min(1, len(args)-1)].value)
	case "default":
		return union(last.value, first.value)
	case "coalesce", "or", "merge", "mergeoverwrite", "concat":
		for _, arg := range args {
			value = union(value, arg.value)
		}
	case "not", "empty", "len", "kindis", "kindof", "typeis", "typeof": // these look at no key
	default:
		for _, arg := range args {
			useWhole(arg.value)
		}
	}
	return value
}

func (f *frame) lookUp(value meanings, keys []argument) meanings {
	for i, key := range keys {
		number, isNumber := key.node.(*parse.NumberNode)
		switch text := key.literal(); {
		case text != nil:
			value = f.read(value, text.Text, f.span(int(text.Pos), len(text.Quoted)), i == len(keys)-1)
		case isNumber && len(value) == 1 && value[0].record != nil:
			value = value.field(number.Text)
		default:
			value = value.field(Item)
		}
	}
	return value
}
