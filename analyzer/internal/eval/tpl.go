package eval

import (
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/source"
)

var (
	// opFinish is what Helm does to the result of tpl and of a file.
	opFinish = &value.Op{Name: "finish", Kinds: value.String, Prints: value.KeepsText, Truthy: funcs.Survivor, Run: func(args []any) (any, error) {
		return strings.ReplaceAll(value.Print(args[0]), value.NoValue, ""), nil
	}}
	// opTpl is tpl on text that a witness may change.
	opTpl = &value.Op{Name: "tpl", Kinds: value.String, Whole: true, Run: func(args []any) (any, error) {
		if strings.Contains(value.Print(args[0]), "{{") {
			return nil, value.ErrUnknown
		}
		return opFinish.Run(args)
	}}
)

// Tpl implements funcs.Host.
func (r *run) Tpl(text, dot value.Value) value.Value {
	s := r.current
	s.checkTplContext(dot)
	text = s.Freeze(text)
	if plain, ok := text.(string); ok {
		return s.runText(plain, dot)
	}
	if s.proof != nil || s.TraitsOf(text)&value.Templated == 0 {
		return s.passText(text, dot)
	}
	return s.Map(s.Unfold(text), func(outer bdd.Guard, text value.Value) value.Value {
		if s.TraitsOf(text)&value.Templated != 0 {
			text = s.Pin(text)
		}
		return s.Map(text, func(g bdd.Guard, text value.Value) (result value.Value) {
			result = ""
			s.under(s.And(outer, g), func() {
				if plain, ok := text.(string); ok {
					result = s.runText(plain, dot)
				} else {
					result = s.passText(text, dot)
				}
			})
			return result
		})
	})
}

// checkTplContext reports where Helm before 3.14 finds no template's name in the dot.
func (s *state) checkTplContext(dot value.Value) {
	if s.Helms[0].AtLeast(3, 14) || s.proof != nil || s.program.TakesData() {
		return
	}
	s.Fault(funcs.Fault{
		Guard: s.And(s.WhereHelm(func(h kube.Helm) bool { return !h.AtLeast(3, 14) }), s.Has(dot, "Template").Not()), Class: funcs.InvalidCall,
		Message: "error calling tpl: cannot retrieve Template.Basepath from values inside tpl function",
	})
}

// passText is tpl on text that the user supplies. A witness supplies no template, but a proof must allow for any.
func (s *state) passText(text, dot value.Value) value.Value {
	if s.proof != nil {
		s.escape(dot)
		return s.Unknown(value.String)
	}
	if value.SlotOf(dot) != nil {
		s.noteHandedOn(dot) // it is there for the user's text to read
	}
	switch _, printed := text.(*value.Text); {
	case printed:
		return s.Defer(opFinish, text)
	case s.TraitsOf(text)&(value.Templated|value.Unknown) != 0, s.Kinds(text)&value.String == 0:
		return &value.Term{Op: opTpl, Args: []value.Value{text}}
	case s.Kinds(text) != value.String:
		return s.Defer(value.OpPrint, text)
	}
	return text
}

func (s *state) runText(text string, dot value.Value) value.Value {
	if !strings.Contains(text, "{{") {
		return s.Defer(opFinish, text)
	}
	t := s.in.Texts[text]
	if t == nil {
		s.Spend(len(text) / 16)
		t = source.Parse(&source.File{Text: text})
		t.Inspect(func(node parse.Node) {
			if name, ok := node.(*parse.IdentifierNode); ok && funcs.Lookup(name.Ident) == nil && t.Err == nil {
				t.Err = &source.SyntaxError{At: source.Site{File: t.File, Node: node}.Span(), Message: "function \"" + name.Ident + "\" not defined"}
			}
		})
		s.in.Texts[text] = t
	}
	if t.Err != nil && t.Err.PastLimit {
		s.handOn(dot)
		return s.Blind(value.String, "text for tpl that is past a limit")
	}
	if t.Err != nil {
		return s.errorf("error calling tpl: cannot parse template %q: template: gotpl:%d: %s", text, t.Err.At.Line(), t.Err.Message)
	}
	if t.Defines != nil {
		defines := map[string]*Definition{}
		for _, define := range t.Defines {
			defines[define.Name] = &Definition{Name: define.Name, File: t.File, Body: define.Root}
		}
		outer := s.local
		s.local = append(s.local, defines)
		defer func() { s.local = outer }()
	}
	if s.texts[t] == nil {
		s.texts[t] = &Definition{Name: "tpl", File: t.File, Body: t.Body}
	}
	return s.Defer(opFinish, s.Freeze(s.call(s.texts[t], dot)))
}
