package rules

import (
	"cmp"
	"fmt"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/source"
)

var _ = register(&Rule{
	Name:     "nil-dereference",
	Summary:  "A field is read from nil, or from something that has no fields.",
	Severity: "error; warning if the user left unset a key that they are meant to supply",
	Text: `The usual causes are a misspelt parent key, and ` + "`.Values`" + ` inside a ` + "`with` or a `range`" + `, where the dot is no longer the root.
If a helper fails because of what one caller passes, the finding stands at that call.

Whoever fills in a list or an optional map is taken to fill it in properly, so a key missing there is no finding.
A key counts as meant to be supplied if values.yaml gives it as null or ` + "`\"\"`" + `, or shows it in a comment at its full path.`,
	Example: Example{
		Values:   "hosts: []\n",
		Template: "{{- range .Values.hosts }}\n{{ . }}: {{ .Release.Name }}\n{{- end }}\n",
		Mended:   "{{- range .Values.hosts }}\n{{ . }}: {{ $.Release.Name }}\n{{- end }}\n",
	},
	check: func(p *Pass) []Finding { return p.failuresOf(funcs.NilDereference, describeNilDereference) },
})

func describeNilDereference(_ *Pass, f *failure, out *Finding) {
	fault := f.fault
	expression := fault.At.Node.String()
	receiver := strings.TrimSuffix(expression[:strings.LastIndex(expression+".", "."+f.replayed.Name+".")+1], ".")
	state := "nil"
	if len(f.replayed.Operands) > 0 && f.replayed.Operands[0] != nil {
		state = f.Witness.Replay.Space.Kinds(f.replayed.Operands[0]).String()
	}
	switch slot := fault.Subject; {
	case describeLostRoot(fault, out):
	case f.replayed.Operands == nil:
		out.Message = fmt.Sprintf("%s fails in Helm 3, where the fields of .Chart start with a capital", expression)
		out.Help = "write ." + strings.ToUpper(fault.Name[:1]) + fault.Name[1:]
	case slot != nil && slot.Role == value.ValuesKey && !slot.Misplaced:
		out.Message = fmt.Sprintf("%s fails: %s is %s", expression, slot, strings.Replace(state, "nil", "not set", 1))
		out.Help = fmt.Sprintf("give %s a default in values.yaml, or read it as (%s).%s", slot, receiver, f.replayed.Name)
		if state != "nil" {
			out.Help = fmt.Sprintf("make the template and values.yaml agree on what %s holds", slot)
		}
		if state == "nil" {
			out.suggestSibling(slot)
		}
	default:
		out.Message = fmt.Sprintf("%s fails: %s is %s", expression, cmp.Or(receiver, "the dot"), state)
		out.Help = fmt.Sprintf("read .%s only where %s is a map", f.replayed.Name, cmp.Or(receiver, "the dot"))
		out.suggest(receiver[strings.LastIndex(receiver, ".")+1:], funcs.RootFields)
	}
}

// describeLostRoot words a fault that comes from a wrong dot, and reports whether it is one.
func describeLostRoot(fault *eval.Fault, out *Finding) bool {
	expression := fault.At.Node.String()
	switch {
	case !lostRoot(fault):
		return false
	case fault.Dot != nil:
		out.Message = fmt.Sprintf("%s fails: here the dot is %s", expression, describeDot(fault.Dot))
		out.Help = "use $" + expression
		out.relate(fault.Dot.At.Action(), "the dot changes here")
	case fault.At.File.Path != "" && !out.At.Contains(fault.At.Span()):
		out.Message = fmt.Sprintf("the helper reads %s, which this call's argument lacks", expression)
		out.Help = "pass what the helper expects; inside a with or a range, the root is $"
	default:
		return false
	}
	return true
}

func describeDot(dot *eval.Rebinding) string {
	pipe := dot.At.Node.(*parse.BranchNode).Pipe
	what := code(source.Site{File: dot.At.File, Node: pipe}.Span())
	if dot.Item {
		return "an item of " + what
	}
	return what
}
