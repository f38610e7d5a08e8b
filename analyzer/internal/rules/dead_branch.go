package rules

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/prove"
	"github.com/chartvet/chartvet/internal/source"
)

var _ = register(&Rule{
	Name:     "dead-branch",
	Summary:  "No input takes this branch.",
	Severity: "warning; note if only the supported range of versions kills it",
	Text: `The proof covers any value of any type, any release name, namespace, app version, extra file or ` + "`lookup`" + ` result, and every
Kubernetes version that ` + "`kubeVersion`" + ` and a ` + "`--kube-version`" + ` range admit, future ones too. A refusal by ` + "`fail`, `required`" + ` or the
schema makes nothing dead.

Only the outermost dead branch is reported, only in the chart's own files, and never for a literal ` + "`if false`" + `, a variable that
holds one, or the test of an empty helper, which a parent chart may define anew. Where a slip kills the branch, the help names it.
In a helper, it must be dead whoever calls the helper and whatever they pass beside the root.`,
	Example: Example{
		Values:   "mode: single\n",
		Template: "{{- if and (eq .Values.mode \"cluster\") (eq .Values.mode \"sentinel\") }}\nreplicas: 3\n{{- end }}\n",
		Mended:   "{{- if or (eq .Values.mode \"cluster\") (eq .Values.mode \"sentinel\") }}\nreplicas: 3\n{{- end }}\n",
	},
	check: func(p *Pass) []Finding { return p.deadArms(false) },
})

// A deadArm is one side of a branch that no supported input takes.
type deadArm struct {
	*eval.Branch
	eval.Verdict
	isElse bool
	body   *parse.ListNode
}

func bodyOf(arm eval.ArmID) *parse.ListNode {
	if arm.Else {
		return arm.Node.ElseList
	}
	return arm.Node.List
}

// startProofs returns a function that waits for the dead arms that are worth a finding.
func (p *Pass) startProofs() func() []deadArm {
	explained, byNode := map[*eval.Branch]bool{}, map[*parse.BranchNode]*eval.Branch{}
	for _, operand := range p.Facts.Operands {
		explained[operand.Branch] = explained[operand.Branch] || p.constantCause(operand) != nil
	}
	proofs := prove.Start(p.Program, p.Facts, func(b *eval.Branch, arm eval.ArmID) bool {
		byNode[b.Node] = b
		return !isBlank(bodyOf(arm)) && p.isOwn(b.In) && !explained[b] && !isSwitchedByHand(b.Node.Pipe, b.In)
	}, func() eval.Inputs { return p.Finder.AnyInputs(p.Finder.Supported) })
	return sync.OnceValue(func() []deadArm {
		for range proofs().GivenUp {
			p.GiveUp(budget.Proof)
		}
		return p.missedArms(proofs().Dead, byNode)
	})
}

func (p *Pass) missedArms(verdicts map[eval.ArmID]eval.Verdict, byNode map[*parse.BranchNode]*eval.Branch) (dead []deadArm) {
	for _, b := range p.Facts.Branches {
		for _, arm := range []eval.ArmID{{Node: b.Node}, {Node: b.Node, Else: true}} {
			d := deadArm{b, verdicts[arm], arm.Else, bodyOf(arm)}
			if !d.Missed || p.AllSets.taken[arm] {
				continue
			}
			// An "else if" that no version at all can take is worse than the "else" that the supported ones leave out.
			if inner := byNode[source.BranchOf(d.body.Nodes[0])]; d.isElse && d.TakenElsewhere && inner != nil && inner.Site().IsChained() {
				if verdict := verdicts[eval.ArmID{Node: inner.Node}]; !verdict.TakenElsewhere && verdict.RuledOutBy != nil {
					d = deadArm{inner, verdict, false, inner.Node.List}
				}
			}
			dead = append(dead, d)
		}
	}
	return dead
}

// deadArms returns the findings for the dead arms that do, or do not, give an apiVersion.
func (p *Pass) deadArms(givingAPI bool) (findings []Finding) {
	for _, d := range p.dead() {
		if apiVersion := givenAPIVersion(d.body); (apiVersion != "") == givingAPI {
			findings = append(findings, p.describeDead(d, apiVersion))
		}
	}
	return findings
}

func isBlank(list *parse.ListNode) bool {
	return list == nil || !slices.ContainsFunc(list.Nodes, func(node parse.Node) bool {
		return node.Type() != parse.NodeText || strings.TrimSpace(node.String()) != ""
	})
}

// isSwitchedByHand reports whether a condition is, or has as an operand, a literal true or false, or a variable that holds one for good.
func isSwitchedByHand(node parse.Node, in *eval.Definition) bool {
	if names := namesOf(node); node.Type() == parse.NodeVariable && len(names) == 1 {
		return isToggle(names[0], in)
	}
	pipe, ok := node.(*parse.PipeNode)
	if !ok || len(pipe.Cmds) > 1 {
		return node.Type() == parse.NodeBool
	}
	words := pipe.Cmds[0].Args
	if len(words) == 1 {
		return words[0].Type() == parse.NodeNumber || isSwitchedByHand(words[0], in)
	}
	return slices.Contains([]string{"and", "or", "not"}, words[0].String()) &&
		slices.ContainsFunc(words[1:], func(word parse.Node) bool { return isSwitchedByHand(word, in) })
}

func isToggle(name string, in *eval.Definition) bool {
	var values []string
	source.Inspect(in.Body, func(node parse.Node) {
		if pipe, ok := node.(*parse.PipeNode); ok && slices.ContainsFunc(pipe.Decl, func(v *parse.VariableNode) bool { return v.Ident[0] == name }) {
			values = append(values, pipe.Cmds[len(pipe.Cmds)-1].String())
		}
	})
	return len(values) == 1 && (values[0] == "true" || values[0] == "false")
}

func (p *Pass) describeDead(d deadArm, apiVersion string) Finding {
	f := Finding{Severity: Warning, At: d.Site().Action(), Help: "remove the branch, or correct the condition"}
	if d.isElse {
		f.At = d.In.File.ElseAction(d.Node)
	}
	condition := source.Site{File: d.In.File, Node: d.Node.Pipe}.Span()
	never := map[bool]string{false: "never true", true: "always true"}[d.isElse]
	if d.Node.NodeType == parse.NodeRange {
		never = map[bool]string{false: "always empty", true: "never empty"}[d.isElse]
	}
	reason := fmt.Sprintf("`%s` is %s", code(condition), never)
	if d.isElse {
		f.Relate(condition, "this is "+never)
	}
	if d.RuledOutBy != nil {
		outerTest := source.Site{File: d.In.File, Node: d.RuledOutBy.Branch.Node.Pipe}.Span()
		outcome := map[bool]string{false: "passed", true: "failed"}[d.RuledOutBy.Else]
		reason += fmt.Sprintf(" once the test on line %d has %s", outerTest.Written().Line(), outcome)
		f.Relate(outerTest, "the branch is reached only if this has "+outcome)
	}
	subject := "this branch is never taken"
	if apiVersion != "" {
		subject = "no cluster gets " + apiVersion + " from this branch"
	}
	if d.TakenElsewhere {
		f.Severity, f.Help = Note, "remove the branch, unless the chart is to support more versions again"
		reason += " on the supported Kubernetes versions"
		if c := p.root(); c != nil && c.KubeVersion != "" {
			f.Relate(c.KubeVersionAt, "the supported versions are set here")
		}
	} else if d.RuledOutBy == nil && d.Constant {
		reason += p.whyConstant(d)
	}
	f.Message = subject + ": " + reason
	if p.describeSlip(&f, d, apiVersion) {
		return f
	}
	if apiVersion == "" || d.TakenElsewhere { // otherwise the branch is likely the right one, and the tests are in the wrong order
		p.proposeRemoval(&f, d)
	}
	return f
}

// whyConstant names a common cause of a condition that decides itself.
func (p *Pass) whyConstant(d deadArm) string {
	text := d.Node.Pipe.String()
	switch {
	case strings.Contains(text, ".APIVersions.Has"):
		return " on a real cluster"
	case strings.Contains(text, "include ") && !d.isElse:
		return ", whatever the helper prints (white space counts)"
	}
	return ""
}
