package analyzer

import (
	"cmp"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/explain/words"
)

// An Emission is an apiVersion and a kind that a line gives.
type Emission struct {
	API
	Line Location
	// Versions says in words which Kubernetes versions can get it. It is empty if all can.
	Versions string
}

// Emissions returns what the apiVersion lines of a file give, first what the oldest versions get.
func (a *Analysis) Emissions(file string) (all []Emission) {
	s, guards := a.finder.Space, map[Emission]bdd.Guard{}
	for _, output := range a.objects {
		for _, d := range output.Objects {
			if d.At.File.Path != file || d.Supplied {
				continue
			}
			e := Emission{API: API(d.Type), Line: locate(d.At)}
			if _, known := guards[e]; !known {
				all = append(all, e)
			}
			guards[e] = s.Or(guards[e], d.Guard)
		}
	}
	slices.SortStableFunc(all, func(x, y Emission) int { return cmp.Compare(a.oldestKube(guards[x]), a.oldestKube(guards[y])) })
	speaker := words.NewSpeaker(s, a.finder.InUse())
	for i, e := range all {
		all[i].Versions = speaker.Versions(guards[e])
	}
	return slices.DeleteFunc(all, func(e Emission) bool { return e.Versions == words.Never })
}

// oldestKube returns the number of the first version on which a guard can hold.
func (a *Analysis) oldestKube(g bdd.Guard) (number int) {
	s := a.finder.Space
	for number < len(s.Kubes) && s.Kube.Fix(g, number) == bdd.False {
		number++
	}
	return number
}
