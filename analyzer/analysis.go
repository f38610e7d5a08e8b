package analyzer

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/logic"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/analyzer/internal/words"
)

// An Analysis is a report together with what was learnt on the way. It is not safe for concurrent use.
type Analysis struct {
	Report Report
	finder *witness.Finder
}

// A Condition is that of an if, a with or a range.
type Condition struct {
	Action Location
	// Holds says in words when it is true. It has several entries if that differs between calls or turns.
	Holds []string
	// Versions says in words which Kubernetes versions can take the branch. It is empty if all can.
	Versions string
}

// Conditions returns those that are reached in a file, named as reports name it.
func (a *Analysis) Conditions(file string) (all []Condition) {
	s := a.finder.Space
	speaker := words.NewSpeaker(s, a.finder.Searched)
	for _, b := range a.finder.Facts.Branches {
		if b.In.File.Path != file || b.Holds == nil {
			continue
		}
		c, anywhere := Condition{Action: locate(b.Site().Action())}, logic.False
		for _, g := range b.Holds {
			text := "too many things to list"
			if said := speaker.Say(g, s.Defaults); !said.Partial {
				text = said.Text
			}
			if anywhere = s.Or(anywhere, g); !slices.Contains(c.Holds, text) {
				c.Holds = append(c.Holds, text)
			}
		}
		if s.DependsOnKube(anywhere) {
			c.Versions = speaker.Versions(anywhere)
		}
		all = append(all, c)
	}
	return all
}

// An Emission is an apiVersion and a kind that a line gives.
type Emission struct {
	API
	Line Location
	// Versions says in words which Kubernetes versions can get it. It is empty if all can.
	Versions string
}

// Emissions returns what the apiVersion lines of a file give.
func (a *Analysis) Emissions(file string) (all []Emission) {
	s := a.finder.Space
	var guards []logic.Guard
	for _, output := range a.finder.Facts.Outputs {
		for _, d := range manifest.ReadWithin(s, output.Text, output.Guard) {
			if d.At.File.Path != file || d.Supplied {
				continue
			}
			e := Emission{API: API(d.Type), Line: locate(d.At)}
			if i := slices.Index(all, e); i >= 0 {
				guards[i] = s.Or(guards[i], d.Guard)
			} else {
				all, guards = append(all, e), append(guards, d.Guard)
			}
		}
	}
	speaker := words.NewSpeaker(s, a.finder.Searched)
	for i := range all {
		all[i].Versions = speaker.Versions(guards[i])
	}
	return slices.DeleteFunc(all, func(e Emission) bool { return e.Versions == words.Never })
}
