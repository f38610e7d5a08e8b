package oracle

import (
	"testing"

	"pgregory.net/rapid"
)

var programs = rapid.Custom(generateProgram)

func TestGeneratedOutput(t *testing.T) {
	parent, seen := t.TempDir(), tally{}
	rapid.Check(t, func(t *rapid.T) {
		p := programs.Draw(t, "program")
		dir, points := p.chart(asWritten).write(t, parent), p.points()
		for range 4 {
			in := rapid.SampledFrom(points).Draw(t, "point").Input
			helm, ours, err := runBoth(dir, in)
			check(t, err)
			if diff := difference(helm, ours, never); diff != "" {
				t.Fatalf("%von %v with %#v\n%s", p, in.Kube, in.Changes, diff)
			}
			if helm.stop == nil {
				seen[rendered]++
			} else {
				seen[helm.stop.class]++
			}
		}
	})
	seen.require(t, tally{rendered: 600, refusal: 20, comparison: 100, nilDereference: 30, invalidCall: 15, undefinedTemplate: 30})
}
