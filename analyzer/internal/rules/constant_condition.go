package rules

import (
	"fmt"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/source"
)

var _ = register(&Rule{
	Name:     "constant-condition",
	Summary:  "A condition, or an operand of its and, or or not, only looks like a test.",
	Severity: "warning",
	Text: `Three forms are reported, each in place of the dead ` + "`else`" + ` that it may cause:

- A helper that prints ` + "`false`" + ` on some path, or only white space. ` + "`include`" + ` returns text, and all text but the empty one is true.
- A switch piped through ` + "`default true`. `default`" + ` takes false for empty, so the switch cannot be turned off.
- Text in quotes, such as a quoted values path.`,
	Example: Example{
		Values:   "metrics: true\n",
		Template: "{{- if .Values.metrics | default true }}\nport: 9090\n{{- end }}\n",
		Mended:   "{{- if ne (toString .Values.metrics) \"false\" }}\nport: 9090\n{{- end }}\n",
	},
	check: checkConstantConditions,
})

func checkConstantConditions(p *Pass) (findings []Finding) {
	for _, operand := range p.Facts.Operands {
		if f := p.constantCause(operand); f != nil && p.isOwn(operand.Branch.In) {
			findings = append(findings, *f)
		}
	}
	return append(findings, p.printedFalses(findings)...)
}

// printedFalses returns one finding for each place at which a helper that is tested prints false on some inputs only.
func (p *Pass) printedFalses(known []Finding) (findings []Finding) {
	reported := map[source.Site]int{}
	for _, group := range p.observations(funcs.TestedTextIsFalse) {
		o, at := group.all[0], group.at.Span()
		from := o.Value.(*value.Text).Pieces[0].At
		if !p.isOwn(o.In()) || slices.ContainsFunc(known, func(f Finding) bool { return f.At == at }) {
			continue
		}
		if i, ok := reported[from]; ok {
			findings[i].Relate(at, "the same happens here")
		} else if w := p.confirmObservation(o); w != nil {
			f := Finding{
				Severity: Warning, At: at, Witness: w, Help: `print nothing for no, or compare the text with "true"`,
				Message: fmt.Sprintf("`%s` is true even where it says no: it prints the text \"false\", and only empty text is false", code(at)),
			}
			f.Relate(from.Span().Trimmed(), "printed here")
			reported[from], findings = len(findings), append(findings, f)
		}
	}
	return findings
}

// constantCause returns the finding for an operand that is always true, or nil if that may be on purpose.
func (p *Pass) constantCause(operand *eval.Operand) *Finding {
	if operand.Varies {
		return nil
	}
	f := &Finding{Severity: Warning, At: operand.Site.Span()}
	switch literal, isLiteral := operand.Site.Node.(*parse.StringNode); {
	case isLiteral:
		f.Message = fmt.Sprintf("%s is text, not a test, so it is always true", code(f.At))
		f.Help = "compare something with it"
		if strings.HasPrefix(literal.Text, ".") || strings.HasPrefix(literal.Text, "$") {
			f.Help = "remove the quotes"
		}
	case defaultsToTrue(operand.Site.Node):
		f.Message = fmt.Sprintf("`%s` is always true: default replaces false too, so the switch cannot be turned off", code(f.At))
		f.Help = `give the default in values.yaml and test the value itself, or test ne (toString VALUE) "false"`
	case operand.Printed != "" && !p.isPrintedByHook(operand):
		f.Message = fmt.Sprintf("`%s` is always true: it says no with the text %q, and only empty text is false", code(f.At), operand.Printed)
		f.Help = `print nothing for no, or compare the text with "true"`
		if operand.From.File != nil {
			f.Relate(operand.From.Span().Trimmed(), "printed here")
		}
	default:
		return nil
	}
	return f
}

func (p *Pass) isPrintedByHook(operand *eval.Operand) (is bool) {
	for def := range p.Facts.CallSites {
		is = is || def.File == operand.From.File && def.IsHook() && slices.Contains(def.Body.Nodes, operand.From.Node)
	}
	return is
}

func defaultsToTrue(node parse.Node) bool {
	pipe, ok := node.(*parse.PipeNode)
	if !ok {
		return false
	}
	words := pipe.Cmds[len(pipe.Cmds)-1].Args
	return len(words) > 1 && words[0].String() == "default" && strings.Trim(words[1].String(), `"`) == "true"
}
