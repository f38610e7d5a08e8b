package eval

import (
	"reflect"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A command is what follows the first word of one: its arguments, and the value piped into it.
type command struct {
	node  parse.Node
	args  []parse.Node
	final value.Value
	piped bool
}

func (c command) hasArguments() bool { return len(c.args) > 0 || c.piped }

func (s *state) evalPipeline(dot binding, pipe *parse.PipeNode) (v value.Value) {
	if pipe == nil {
		return nil
	}
	for i, cmd := range pipe.Cmds {
		v = s.evalCommand(dot, cmd.Args[0], command{cmd, cmd.Args[1:], v, i > 0})
	}
	for _, declared := range pipe.Decl {
		if pipe.IsAssign {
			s.node = declared
			s.setVar(declared.Ident[0], binding{value: v})
		} else {
			s.push(declared.Ident[0], binding{value: v})
		}
	}
	return v
}

func (s *state) evalCommand(dot binding, first parse.Node, cmd command) value.Value {
	if _, isNil := first.(*parse.NilNode); isNil && !cmd.hasArguments() {
		s.node = first
		return s.errorf("nil is not a command")
	}
	v, _ := s.evalWord(dot, first, cmd)
	return v
}

// evalWord also returns where a nil result is a loose one, which fits a parameter that is a map or a list.
func (s *state) evalWord(dot binding, word parse.Node, cmd command) (_ value.Value, nilFits bdd.Guard) {
	s.Spend(1)
	s.node = word
	switch word := word.(type) {
	case *parse.FieldNode:
		return s.evalFieldChain(dot, dot, word, word.Ident, cmd)
	case *parse.ChainNode:
		receiver, _ := s.evalWord(dot, word.Node, command{node: word.Node})
		return s.evalFieldChain(dot, binding{value: receiver}, word, word.Field, cmd)
	case *parse.IdentifierNode:
		return s.evalFunction(dot, word, cmd), bdd.True
	case *parse.VariableNode:
		if len(word.Ident) > 1 {
			return s.evalFieldChain(dot, s.varValue(word.Ident[0]), word, word.Ident[1:], cmd)
		}
	}
	if cmd.hasArguments() {
		return s.errorf("can't give argument to non-function %s", word), bdd.True
	}
	switch word := word.(type) {
	case *parse.PipeNode:
		return s.evalPipeline(dot, word), bdd.True
	case *parse.VariableNode:
		b := s.varValue(word.Ident[0])
		return b.value, bdd.Of(!b.boxed)
	case *parse.DotNode:
		return dot.value, bdd.Of(!dot.boxed)
	case *parse.BoolNode:
		return word.True, bdd.True
	case *parse.NumberNode:
		return s.idealConstant(word), bdd.True
	case *parse.StringNode:
		return word.Text, bdd.True
	}
	return nil, bdd.True
}

// idealConstant gives a number the type that its spelling suggests.
func (s *state) idealConstant(n *parse.NumberNode) value.Value {
	hexInteger := len(n.Text) > 2 && strings.EqualFold(n.Text[:2], "0x") && !strings.ContainsAny(n.Text, "pP")
	switch {
	case n.IsComplex:
		return n.Complex128
	case n.IsFloat && !hexInteger && n.Text[0] != '\'' && strings.ContainsAny(n.Text, ".eEpP"):
		return n.Float64
	case n.IsInt:
		return int(n.Int64)
	}
	return s.errorf("%s overflows int", n.Text)
}

func (s *state) evalFieldChain(dot, receiver binding, node parse.Node, names []string, cmd command) (_ value.Value, absent bdd.Guard) {
	if !receiver.boxed && s.Kinds(receiver.value)&value.Nil != 0 {
		absent = s.Is(receiver.value, value.Nil)
	}
	return s.Map(receiver.value, func(g bdd.Guard, v value.Value) value.Value {
		if v == nil && !receiver.boxed {
			return nil
		}
		g = s.And(g, absent.Not())
		for i, name := range names {
			last := command{node: node}
			if i == len(names)-1 {
				last = cmd
			}
			v = s.Map(v, func(inner bdd.Guard, v value.Value) value.Value {
				s.node = node
				return s.evalField(dot, s.And(g, inner), binding{v, receiver.boxed || i > 0}, name, last)
			})
		}
		return v
	}), absent
}

// evalField reads from one alternative of a receiver, which is the one in use where g holds.
func (s *state) evalField(dot binding, g bdd.Guard, receiver binding, name string, cmd command) (result value.Value) {
	if s.program.Go != nil {
		return s.evalTypedField(dot, g, receiver.value, name, cmd)
	}
	if method := funcs.Method(receiver.value, name); method != nil {
		s.under(g, func() { result = s.evalCall(dot, method, []value.Value{receiver.value}, cmd) })
		return result
	}
	events := len(s.events)
	result = s.ReadField(g, receiver.value, name, receiver.boxed)
	if c := s.chartOf(receiver.value); c != nil {
		result = s.chartField(g, c, name, result)
	}
	for _, e := range s.events[events:] {
		if e.fault != nil {
			e.fault.Name = name
		}
	}
	if cmd.hasArguments() {
		s.under(g, func() { result = s.evalUnknownMethod(dot, receiver.value, name, cmd) })
	}
	return result
}

// evalUnknownMethod is an error for a map, but data that is not known may have any method.
func (s *state) evalUnknownMethod(dot binding, receiver value.Value, name string, cmd command) value.Value {
	slot := value.SlotOf(receiver)
	mayHaveIt := slot != nil && slot.Role == value.Data || s.TraitsOf(s.Freeze(receiver))&value.Unknown != 0
	message := name + " is not a method but has arguments"
	if s.Kinds(receiver) == value.Other {
		message = name + " has arguments but cannot be invoked as function"
	}
	s.record(Fault{FromDependency: mayHaveIt, Fault: funcs.Fault{
		Guard: bdd.True, Class: funcs.InvalidCall, Message: message, Blame: funcs.Blame{Blameless: mayHaveIt},
	}})
	for _, arg := range cmd.args {
		s.evalWord(dot, arg, command{node: arg})
	}
	return s.Heap.Thaw(s.Blind(value.AnyKind, "a method of unknown data"))
}

func (s *state) evalFunction(dot binding, name *parse.IdentifierNode, cmd command) value.Value {
	f := s.program.Functions.Lookup(name.Ident)
	switch {
	case f == nil: // a syntax error, reported as such
		return s.Heap.Thaw(s.Unknown(value.AnyKind))
	case (name.Ident == "and" || name.Ident == "or") && cmd.hasArguments() && !s.program.Functions.Replaces(name.Ident):
		return s.evalAndOr(dot, name.Ident == "or", cmd)
	}
	return s.evalCall(dot, f, nil, cmd)
}

// evalAndOr returns the first argument whose truth is decisive, or else the last.
func (s *state) evalAndOr(dot binding, decisive bool, cmd command) value.Value {
	var alts []value.Alt
	open := bdd.True
	for i, arg := range cmd.args {
		s.whileOpen(arg, open, func() {
			v, _ := s.evalWord(dot, arg, command{node: arg})
			decides := open
			if cmd.piped || i < len(cmd.args)-1 {
				decides = s.And(open, s.If(s.Truthy(v), bdd.Of(decisive), bdd.Of(!decisive)))
			}
			alts, open = append(alts, value.Alt{Guard: decides, Value: v}), s.And(open, decides.Not())
		})
	}
	if cmd.piped {
		alts = append(alts, value.Alt{Guard: open, Value: cmd.final})
	}
	if len(alts) == 1 {
		return alts[0].Value
	}
	return s.Choose(alts)
}

// whileOpen runs f, which evaluates an operand, where an "and" or an "or" is still undecided. Old Helm runs it anyway.
func (s *state) whileOpen(operand parse.Node, open bdd.Guard, f func()) {
	if s.Helms[0].Go < kube.GoShortCircuit {
		open = s.Or(open, s.WhereGoBefore(kube.GoShortCircuit))
	}
	if s.Mode == value.Reasonable && !s.facts.Evaluated[operand] {
		s.facts.Evaluated[operand] = s.And(s.path, open) != bdd.False
	}
	s.under(open, f)
}

// evalCall calls a function, or a method if args holds its receiver.
func (s *state) evalCall(dot binding, f *funcs.Func, args []value.Value, cmd command) value.Value {
	wanted, given := f.Signature.NumIn()-len(args), len(cmd.args)
	if cmd.piped {
		given++
	}
	if f.Signature.IsVariadic() && given < wanted-1 {
		return s.errorf("wrong number of args for %s: want at least %d got %d", f.Name, wanted-1, len(cmd.args))
	} else if !f.Signature.IsVariadic() && given != wanted {
		return s.errorf("wrong number of args for %s: want %d got %d", f.Name, wanted, given)
	}
	call := funcs.Call{Env: &s.Env, Func: f, At: s.site(cmd.node), Args: append(make([]value.Value, 0, len(args)+given), args...)}
	for _, arg := range cmd.args {
		call.HasLiteralNil = call.HasLiteralNil || arg.Type() == parse.NodeNil
		call.Args = append(call.Args, s.evalArg(dot, f, funcs.ParamType(f.Signature, len(call.Args)), arg))
	}
	s.node, call.Path = cmd.node, s.path
	if cmd.piped {
		call.Args = append(call.Args, s.pass(f, funcs.ParamType(f.Signature, len(call.Args)), cmd.final, bdd.True))
	}
	if f.Foreign {
		s.handToForeign(call.Args)
	}
	return call.Do()
}

func (s *state) evalArg(dot binding, f *funcs.Func, param reflect.Type, node parse.Node) value.Value {
	s.node = node
	if param.Kind() != reflect.Interface {
		switch node.(type) {
		case *parse.NilNode:
			if !funcs.CanBeNil(param) {
				return s.errorf("cannot assign nil to %s", param)
			}
		case *parse.BoolNode, *parse.NumberNode, *parse.StringNode:
			return s.evalLiteral(param, node)
		}
	}
	v, nilFits := s.evalWord(dot, node, command{node: node})
	s.node = node
	return s.pass(f, param, v, nilFits)
}

// pass checks an argument, and returns it as the function gets it.
func (s *state) pass(f *funcs.Func, param reflect.Type, v value.Value, nilFits bdd.Guard) value.Value {
	if !f.HandsOn || param.Kind() != reflect.Interface {
		v = s.asHelmHasIt(v)
	}
	s.CheckArgument(v, param, nilFits)
	return v
}

// evalLiteral adapts a constant to a parameter, which no other argument does.
func (s *state) evalLiteral(param reflect.Type, node parse.Node) value.Value {
	number, _ := node.(*parse.NumberNode)
	switch value.KindOfType(param) {
	case value.Bool:
		if literal, ok := node.(*parse.BoolNode); ok {
			return literal.True
		}
		return s.errorf("expected bool; found %s", node)
	case value.String:
		if literal, ok := node.(*parse.StringNode); ok {
			return literal.Text
		}
		return s.errorf("expected string; found %s", node)
	case value.Int:
		if number != nil && number.IsInt {
			return reflect.ValueOf(number.Int64).Convert(param).Interface()
		}
		return s.errorf("expected integer; found %s", node)
	case value.Float:
		if number != nil && number.IsFloat {
			return number.Float64
		}
		return s.errorf("expected float; found %s", node)
	}
	return s.errorf("can't handle %s for arg of type %s", node, param)
}
