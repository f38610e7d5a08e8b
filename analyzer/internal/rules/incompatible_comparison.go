package rules

import (
	"fmt"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

var _ = register(&Rule{
	Name:     "incompatible-comparison",
	Summary:  "eq, ne, lt, le, gt or ge fails.",
	Severity: "error; warning if only a number from --set triggers it; note for a comparison with nil that only old Helm rejects",
	Text: `Go's comparisons take two values of one kind, and integers and floats are different kinds. A number is a float64 when it comes from a
values file and an int64 when it comes from ` + "`--set`" + `, so no literal suits both: convert first. A helper returns text, never a boolean.

Helm before 3.8 also rejects a comparison with nil. That is a note, unless ` + "`--helm-version`" + ` selects such a release.`,
	Example: Example{
		Values:   "replicas: 1\n",
		Template: "{{- if gt .Values.replicas 1 }}\nleaderElection: true\n{{- end }}\n",
		Mended:   "{{- if gt (int .Values.replicas) 1 }}\nleaderElection: true\n{{- end }}\n",
	},
	check: func(p *Pass) []Finding { return p.failuresOf(funcs.Comparison, describeComparison) },
})

func describeComparison(p *Pass, f *failure, out *Finding) {
	p.proposeConversion(f, out)
	operands, name := f.replayed.Operands, "the comparison"
	if command, ok := f.fault.At.Node.(*parse.CommandNode); ok {
		name = command.Args[0].String()
	}
	var words [2]string
	kinds := value.Kind(0)
	for i, operand := range operands {
		kind := f.Witness.Replay.Space.Kinds(operand)
		kinds, words[i] = kinds|kind, kind.String()
		if slot := value.SlotOf(f.fault.Operands[i]); slot != nil && slot.Parent != nil {
			words[i] = fmt.Sprintf("%s (%s%s)", slot, kind, map[value.Kind]string{value.Int: ", from --set", value.Float: ", from a values file"}[kind])
		} else if value.IsPlain(f.fault.Operands[i]) && kind&value.Scalar != 0 {
			words[i] = fmt.Sprintf("%#v (%s)", operand, kind)
		}
	}
	out.Message = fmt.Sprintf("%s cannot compare %s with %s", name, words[0], words[1])
	switch helm := f.Witness.Replay.Helm; {
	case !p.Program.Functions.Has("toString"):
		out.Help = "compare two strings, two integers or two floats"
	case kinds&value.Nil != 0 && helm.Go < kube.GoNilAgainstAnyKind && (name == "eq" || name == "ne"):
		out.Message += " in Helm " + helm.String()
		out.Help = `test for nil with kindIs "invalid"`
	case kinds&^(value.Number|value.Nil) == 0:
		out.Help = "convert the value with int, and compare it with an integer"
	case kinds&(value.Slice|value.Map) != 0:
		out.Help = "use deepEqual, or empty, for lists and maps"
	default:
		out.Help = "bring both to one kind first, with toString or int"
	}
}
