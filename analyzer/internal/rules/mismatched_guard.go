package rules

import (
	"fmt"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/inputs"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/source"
)

var _ = register(&Rule{
	Name:     "mismatched-guard",
	Summary:  "A test of one value guards the printing of its namesake in another section.",
	Severity: "warning",
	Text: `A block was copied, and only half of it was changed. The value that is printed then takes effect only if the other one is set too.
Nothing is reported if the branch also uses the value that it tests, or if some test around or inside it is about the one that it prints.`,
	Example: Example{
		Values:   "web: {zone: \"\"}\nworker: {zone: \"\"}\n",
		Template: "apiVersion: example.com/v1\nkind: Worker\n{{- if .Values.web.zone }}\nzone: {{ .Values.worker.zone }}\n{{- end }}\n",
		Mended:   "apiVersion: example.com/v1\nkind: Worker\n{{- if .Values.worker.zone }}\nzone: {{ .Values.worker.zone }}\n{{- end }}\n",
	},
	isLate: true,
	check:  checkGuards,
})

func checkGuards(p *Pass) (findings []Finding) {
	if p.Program.TakesData() {
		return nil
	}
	for _, b := range p.Facts.Branches {
		words := b.Node.Pipe.Cmds[0].Args
		if !p.isOwn(b.In) || b.In.IsNotes() || b.Node.NodeType != parse.NodeIf || len(words) != 1 || len(b.Holds) != 1 {
			continue
		}
		tested := p.slotNamedBy(words[0])
		if tested == nil || value.IsTrue(tested.Default) || tested.Kinds == value.Bool || b.Holds[0] != p.Truthy(tested.Term()) {
			continue
		}
		printed, read := p.namesakeIn(b, tested)
		if printed == nil || value.IsTrue(printed.Default) || !inputs.MayChange(printed) {
			continue
		}
		goal := witness.Goal{Guard: p.And(b.Holds[0].Not(), p.Truthy(printed.Term())), Shown: func(*run.Replay) (int, bool) { return 0, true }}
		if !b.In.IsHelper() {
			goal.Guard, goal.Output = p.And(goal.Guard, p.whereEmits(b.In)), b.In
		}
		if w := p.findDespiteFailures(goal); w != nil {
			test := source.Site{File: b.In.File, Node: words[0]}.Span()
			f := Finding{
				Severity: Warning, At: test, Witness: w, Emitter: goal.Output, Help: "test " + printed.String() + ", or print " + tested.String(),
				Message: fmt.Sprintf("this tests %s, but the branch prints %s, which so has no effect on its own", tested, printed),
			}
			f.Relate(read, "it is printed here")
			f.proposeUnsafe("Test "+printed.String(), Edit{test, read.Text()})
			findings = append(findings, f)
		}
	}
	return findings
}

// slotNamedBy returns the value that a word names by its whole path, or nil.
func (p *Pass) slotNamedBy(word parse.Node) *value.Slot {
	names := namesOf(word)
	i := slices.Index(names, "Values")
	if i < 0 || i > 1 || i == len(names)-1 {
		return nil
	}
	slot := p.Finder.Values
	for _, name := range names[i+1:] {
		slot = slot.Child(name)
	}
	return slot
}

// namesakeIn returns a value that a branch prints in place of the one that it tests, and where. It may be nil.
func (p *Pass) namesakeIn(b *eval.Branch, tested *value.Slot) (printed *value.Slot, at source.Span) {
	usesTested := false
	source.Inspect(b.Node.List, func(node parse.Node) {
		if names := namesOf(node); slices.Contains(names, tested.Key) {
			if slot := p.slotNamedBy(node); slot == nil || slot.Within(tested) {
				usesTested = true
			} else if slot.Key == tested.Key && printed == nil {
				printed, at = slot, source.Site{File: b.In.File, Node: node}.Span()
			}
		}
	})
	if printed == nil || usesTested || printed.Path()[0] == "global" || tested.Path()[0] == "global" {
		return nil, at
	}
	isTested := slices.ContainsFunc(p.Facts.Branches, func(other *eval.Branch) bool {
		return other.In == b.In && other.Node.NodeType != parse.NodeRange && strings.Contains(other.Node.Pipe.String(), printed.String()) &&
			(encloses(other.Node, b.Node) || encloses(b.Node, other.Node))
	})
	if isTested {
		return nil, at
	}
	return printed, at
}

func encloses(outer, inner *parse.BranchNode) (does bool) {
	for _, list := range []*parse.ListNode{outer.List, outer.ElseList} {
		source.Inspect(list, func(node parse.Node) { does = does || source.BranchOf(node) == inner })
	}
	return does
}
