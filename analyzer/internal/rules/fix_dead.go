package rules

import (
	"regexp"
	"slices"
	"strings"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/internal/source"
)

// proposeRemoval removes a dead arm so that the output stays the same to the byte.
func (p *Pass) proposeRemoval(f *Finding, d deadArm) {
	marks, ok := markersOf(d.Site().Action())
	if !ok || p.mayLiveOffline(d) {
		return
	}
	remove := p.removeBody
	if d.isElse {
		remove = p.removeElse
	}
	propose := f.proposeUnsafe // its author meant it to run
	if d.TakenElsewhere {
		propose = f.propose
	}
	if edits := remove(d, marks); !slices.ContainsFunc(edits, joinsBraces) {
		propose("Remove the dead branch", edits...)
	}
}

func (p *Pass) removeBody(d deadArm, m markers) []Edit {
	switch {
	case !p.isIdle(d.Node.Pipe):
		return nil
	case isChained(m.open):
		return []Edit{takePlace(m.open, m.next, false)}
	case m.next == m.end || len(d.Node.ElseList.Nodes) == 0:
		return []Edit{cut(m.open, m.end)}
	case isChained(m.next):
		return []Edit{takePlace(m.open, m.next, true)}
	case d.Node.NodeType == parse.NodeRange && strings.Contains(d.Node.ElseList.String(), "{{break}}"):
		return nil // there, it ends this range and not the one around it
	case canStandAlone(d.Node.ElseList, m.end):
		return []Edit{cut(m.open, m.next), cut(m.end, m.end)}
	}
	return nil
}

func (p *Pass) removeElse(d deadArm, m markers) []Edit {
	dropElse := takePlace(m.next, m.end, false)
	switch {
	case d.Node.NodeType != parse.NodeIf || !p.isIdle(d.Node.Pipe): // the action is still needed
	case isChained(m.open):
		return []Edit{{m.open, opener(m.open) + "else" + closer(m.open)}, dropElse}
	case canStandAlone(d.Node.List, m.end):
		return []Edit{cut(m.open, m.open), cut(m.next, m.end)}
	}
	return []Edit{dropElse}
}

// mayLiveOffline reports whether the proof may rest on what a real cluster serves, or on the versions of Helm that were chosen.
// 'helm template' claims other APIs, and so can take the branch.
func (p *Pass) mayLiveOffline(d deadArm) bool {
	var tests parse.Node = d.Node.Pipe
	if d.RuledOutBy != nil || strings.Contains(strings.ReplaceAll(tests.String(), "$.", ""), "$") {
		tests = d.In.Body // outer tests and variables have a part in it
	}
	return p.reaches(tests, map[*eval.Definition]bool{}, func(node parse.Node) bool {
		return slices.ContainsFunc(namesOf(node), func(name string) bool { return name == "APIVersions" || name == "Has" || name == "HelmVersion" })
	})
}

var effectful = []string{"fail", "required", "set", "unset", "merge", "mergeOverwrite", "mustMerge", "mustMergeOverwrite", "tpl"}

// isIdle reports whether a condition does nothing but give its answer.
func (p *Pass) isIdle(condition *parse.PipeNode) bool {
	return variablesSetIn(condition) == nil && !p.reaches(condition, map[*eval.Definition]bool{}, func(node parse.Node) bool {
		name, ok := node.(*parse.IdentifierNode)
		return ok && slices.Contains(effectful, name.Ident)
	})
}

// reaches reports whether a node below root, or in a helper that it calls, matches. A helper with a computed name may hold anything.
func (p *Pass) reaches(root parse.Node, seen map[*eval.Definition]bool, matches func(parse.Node) bool) (found bool) {
	enter := func(name string) {
		if helper := p.Program.Definitions[name]; helper != nil && !seen[helper] {
			seen[helper] = true
			found = found || p.reaches(helper.Body, seen, matches)
		}
	}
	source.Inspect(root, func(node parse.Node) {
		found = found || matches(node)
		switch node := node.(type) {
		case *parse.TemplateNode:
			enter(node.Name)
		case *parse.CommandNode:
			if function, ok := node.Args[0].(*parse.IdentifierNode); !ok || function.Ident != "include" || len(node.Args) < 2 {
				return
			}
			if name, ok := node.Args[1].(*parse.StringNode); ok {
				enter(name.Text)
			} else {
				found = true
			}
		}
	})
	return found
}

// canStandAlone reports whether an arm means the same without its branch, whose end also ends the arm's variables.
func canStandAlone(arm *parse.ListNode, end source.Span) bool {
	rest := end.File.Text[end.End:]
	for _, node := range arm.Nodes {
		if source.BranchOf(node) != nil {
			continue // its variables end with it
		}
		if slices.ContainsFunc(variablesSetIn(node), func(v variable) bool {
			return v.declared && regexp.MustCompile(regexp.QuoteMeta(v.name)+`(?:\W|$)`).MatchString(rest)
		}) {
			return false
		}
	}
	return !isBlank(arm) // or the cuts on its two sides would meet
}

type variable struct {
	name     string
	declared bool // rather than assigned
}

func variablesSetIn(root parse.Node) (all []variable) {
	source.Inspect(root, func(node parse.Node) {
		if pipe, ok := node.(*parse.PipeNode); ok {
			for _, v := range pipe.Decl {
				all = append(all, variable{v.Ident[0], !pipe.IsAssign})
			}
		}
	})
	return all
}
