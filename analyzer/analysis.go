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
