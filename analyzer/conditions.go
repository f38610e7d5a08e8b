package analyzer

import (
	"slices"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/explain/words"
	"github.com/chartvet/chartvet/internal/source"
)

// A Condition is that of an if, a with or a range. A plain else has the opposite one.
type Condition struct {
	Action Location
	// Holds says in words when it is true. It has several entries if that differs between calls or iterations.
	Holds []string
	// Versions says in words which Kubernetes versions can take the branch, given the branches around it in its file.
	// It is empty if all can, or if the condition does not depend on the version.
	Versions string
}

// Conditions returns those that are reached in a file, named as reports name it.
func (a *Analysis) Conditions(file string) (all []Condition) {
	branches := slices.DeleteFunc(slices.Clone(a.finder.Facts.Branches), func(b *eval.Branch) bool { return b.In.File.Path != file || b.Holds == nil })
	around := map[*parse.BranchNode][]bdd.Guard{}
	for _, b := range branches {
		for arm, list := range []*parse.ListNode{b.Node.List, b.Node.ElseList} {
			taken := a.anyOf(armGuards(b, arm))
			source.Inspect(list, func(node parse.Node) {
				if inner := source.BranchOf(node); inner != nil {
					around[inner] = append(around[inner], taken)
				}
			})
		}
	}
	for _, b := range branches {
		all = append(all, a.condition(b.Site().Action(), armGuards(b, 0), around[b.Node]))
		if list := b.Node.ElseList; list != nil {
			at := b.In.File.ElseAction(b.Node)
			if chained := at.End > int(list.Pos) && len(list.Nodes) == 1 && source.BranchOf(list.Nodes[0]) != nil; !chained {
				all = append(all, a.condition(at, armGuards(b, 1), around[b.Node]))
			}
		}
	}
	return all
}

// armGuards returns where each visit takes the body (0) or the else (1).
func armGuards(b *eval.Branch, arm int) []bdd.Guard {
	guards := slices.Clone(b.Holds)
	for i := range guards {
		if arm == 1 {
			guards[i] = guards[i].Not()
		}
	}
	return guards
}

func (a *Analysis) anyOf(guards []bdd.Guard) bdd.Guard {
	some := bdd.False
	for _, g := range guards {
		some = a.finder.Space.Or(some, g)
	}
	return some
}

func (a *Analysis) condition(at source.Span, holds, around []bdd.Guard) Condition {
	s, c := a.finder.Space, Condition{Action: locate(at)}
	taken := a.anyOf(holds)
	dependsOnKube := s.DependsOnKube(taken)
	for _, g := range around {
		taken = s.And(taken, g)
	}
	versions := a.finder.InUse()
	if !s.Overlap(taken, versions) { // a branch for very old clusters is not dead, so it must not read "never"
		versions = a.finder.Supported
	}
	speaker := words.NewSpeaker(s, versions)
	for _, g := range holds {
		text := "too many things to list"
		if said := speaker.Say(g, s.Defaults); !said.Partial {
			text = said.Text
		}
		if !slices.Contains(c.Holds, text) {
			c.Holds = append(c.Holds, text)
		}
	}
	if dependsOnKube {
		c.Versions = speaker.Versions(taken)
	}
	return c
}
