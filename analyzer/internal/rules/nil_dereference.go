package rules

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/chart"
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

func describeNilDereference(p *Pass, f *failure, out *Finding) {
	fault := f.fault
	expression := fault.At.Node.String()
	receiver := strings.TrimSuffix(expression[:strings.LastIndex(expression+".", "."+f.replayed.Name+".")+1], ".")
	state := "nil"
	if len(f.replayed.Operands) > 0 && f.replayed.Operands[0] != nil {
		state = f.Witness.Replay.Space.Kinds(f.replayed.Operands[0]).String()
	}
	switch slot := fault.Subject; {
	case describeLostRoot(fault, out):
	case f.replayed.Operands == nil && fault.Name == "HelmVersion":
		out.Message, out.Help = expression+" fails before Helm 3.3", `pass --helm-version '>=3.3' if older Helm need not work`
	case f.replayed.Operands == nil:
		out.Message, out.Help = fmt.Sprintf("%s fails in Helm 3, where .Chart has no field %s", expression, fault.Name), "the fields of .Chart start with a capital"
		out.suggest(fault.Name, slices.Sorted(maps.Keys(p.root().Metadata)))
	case p.describeWithdrawn(f, expression, receiver, out):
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
		if p.root() == nil {
			out.Help = fmt.Sprintf("read .%s only where %s is a struct or a map", f.replayed.Name, cmp.Or(receiver, "the dot"))
		}
		out.suggest(receiver[strings.LastIndex(receiver, ".")+1:], funcs.RootFields)
	}
}

// describeWithdrawn words a read of a subchart's default that Helm has taken away, and reports whether it is one.
func (p *Pass) describeWithdrawn(f *failure, expression, receiver string, out *Finding) (is bool) {
	if p.Program.TakesData() || f.fault.Subject != nil || f.fault.Operands[0] != nil {
		return false
	}
	p.root().Walk(func(c *chart.Chart, _ []string) {
		if !p.Overlap(f.fault.Guard, p.Facts.Enabled[c]) {
			is, out.Message = true, fmt.Sprintf("%s fails: the subchart %s is off, and so gives %s no default", expression, c.Name, receiver)
			out.Help = "read it only under the subchart's condition, or give the default in this chart's values.yaml too"
		}
		_, nulled := c.Nulls()
		for _, path := range nulled {
			if !is && f.Witness.Replay.Helm.NullRemovesSubchartDefault() && strings.HasSuffix(receiver, "."+path[len(path)-1]) {
				is, out.Message = true, fmt.Sprintf("%s fails: the null in the values of %s removes the default of %s", expression, c.Name, receiver)
				out.Help = fmt.Sprintf("remove the null, or read it as (%s).%s", receiver, f.replayed.Name)
				out.Relate(c.Keys().Find(path...).At(), "this removes it")
			}
		}
	})
	return is
}

// describeLostRoot words a fault that comes from a wrong dot, and reports whether it is one.
func describeLostRoot(fault *eval.Fault, out *Finding) bool {
	expression := fault.At.Node.String()
	switch {
	case !lostRoot(fault):
		return false
	case fault.At.File.Path == "" && fault.Dot == nil:
		out.Message = fmt.Sprintf("%s fails: tpl's second argument is not the root", expression)
		out.Help = "give tpl $ as its second argument; inside a with or a range, the dot is no longer the root"
	case fault.Dot != nil:
		out.Message = fmt.Sprintf("%s fails: here the dot is %s", expression, describeDot(fault.Dot))
		out.Help = "use $" + expression
		out.Relate(fault.Dot.At.Action(), "the dot changes here")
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
