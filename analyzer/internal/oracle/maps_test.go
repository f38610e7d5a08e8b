package oracle

import (
	"errors"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/inputs"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// TestGeneratedMapsOnOneInput holds the sharing of nested maps to Go's, with all inputs fixed.
func TestGeneratedMapsOnOneInput(t *testing.T) {
	parent := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		p := mapPrograms().Draw(t, "program")
		in := rapid.SampledFrom(p.points()).Draw(t, "point").Input
		helm, ours, err := runBoth(p.chart(asWritten).write(t, parent), in)
		if check(t, err); helm.stop != nil {
			t.Fatalf("%vthe generator is at fault; Helm gives %v", p, helm.stop)
		}
		if diff := difference(helm, ours, never); diff != "" {
			t.Fatalf("%vwith %#v\n%s", p, in.Changes, diff)
		}
	})
}

// TestGeneratedMapsOnAllInputs does the same for the one run that covers every position of the switches.
func TestGeneratedMapsOnAllInputs(t *testing.T) {
	parent, seen := t.TempDir(), tally{}
	programs := symbolicMapPrograms(itemOfUniq, loopOverUniq, loopOverValues)
	rapid.Check(t, func(t *rapid.T) { compareOnAllInputs(t, programs.Draw(t, "program"), parent, seen) })
	seen.require(t, tally{rendered: 3800})
}

func compareOnAllInputs(t tester, p program, parent string, seen tally) {
	dir := p.chart(asWritten).write(t, parent)
	c, err := loadHelm(dir)
	check(t, err)
	input, err := load(dir)
	check(t, err)
	subject, err := run.NewSubject(input, inputs.Given{})
	check(t, err)
	subject.Space = value.NewSpace(value.Reasonable, budget.NewMeter(), []kube.Version{on(30).Kube}, []kube.Helm{kube.NewestHelm})
	facts := subject.Run(bdd.True)
	for n := range 4 {
		assignment := subject.Space.Defaults.Having([]value.Setting{
			{Slot: subject.Values.Child("a"), Value: n&1 != 0}, {Slot: subject.Values.Child("b"), Value: n&2 != 0},
		})
		in := subject.InputOf(assignment)
		helm, err := render(c, in, nil)
		check(t, err)
		for _, file := range facts.Outputs {
			got, err := assignment.Eval(file.Text)
			if errors.Is(err, value.ErrUnknown) {
				seen["unknown"]++
				continue
			}
			check(t, err)
			if want := helm.output[file.Entry.Name]; strings.ReplaceAll(got.(string), value.NoValue, "") != want {
				t.Fatalf("%vwith %v, in %s\nHelm: %s\nours: %s", p, in.Changes, file.Entry.Name, want, got)
			}
			seen[rendered]++
		}
	}
}

// TestGeneratedMapFindings is for the proofs: a write through one name of a map must keep a test through another alive.
func TestGeneratedMapFindings(t *testing.T) {
	parent, seen := t.TempDir(), tally{}
	programs := symbolicMapPrograms(itemOfUniq, loopOverUniq)
	rapid.Check(t, func(t *rapid.T) { judge(t, programs.Draw(t, "program"), parent, seen) })
	seen.require(t, tally{"dead-branch": 50})
}
