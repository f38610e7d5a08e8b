package analyzer

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/explain/why"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/rules"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/posix"
	"github.com/chartvet/chartvet/parser"
)

// An Explanation says why the things that a target names are emitted, or are not.
type Explanation struct {
	// KubeVersion is the cluster that the answers are for.
	KubeVersion string `json:"kubeVersion"`
	// Refusal says why Helm emits nothing at all for the given inputs. The answers are then those of the templates alone.
	Refusal string   `json:"refusal,omitempty"`
	Targets []Answer `json:"targets"`
}

// An Answer is about one resource, one line, or one action that reads a value. For the last, Emitted says whether it runs.
type Answer struct {
	Kind string `json:"kind"` // of a resource
	// Value is the one that is read, and Affects names the fields or the objects that this is for.
	Value    string   `json:"value,omitempty"`
	Affects  []string `json:"affects,omitempty"`
	Names    []string `json:"names,omitempty"`
	Location Location `json:"location"`
	// Condition says in words when it is emitted. If Partial is set, that was too long, and it says only what decides now.
	Condition string `json:"condition"`
	Partial   bool   `json:"partial,omitempty"`
	Parts     []Part `json:"parts"`
	Emitted   bool   `json:"emitted"`
	// Change is the given inputs after the smallest change that flips Emitted. It is nil if none was found.
	Change *Witness `json:"change,omitempty"`
	// ChangeFlags is that change alone, as flags that are safe to paste into a POSIX shell.
	ChangeFlags string `json:"changeFlags,omitempty"`
	// Template is set if a plain 'helm template' answers otherwise than the cluster.
	Template *TemplateDifference `json:"helmTemplate,omitempty"`
}

// A Part is one test of a condition, for the given inputs.
type Part struct {
	Text     string    `json:"text"`
	Holds    *bool     `json:"holds"` // nil if it rests on something unknown
	Location *Location `json:"location,omitempty"`
}

// A TemplateDifference says how to make 'helm template' answer as the cluster does.
type TemplateDifference struct {
	// Assumes is the Kubernetes version that the newest Helm pretends to talk to.
	Assumes string `json:"assumes"`
	// Flags make the two agree. It is empty if none can, since Helm's own list of APIs cannot be shortened.
	Flags string `json:"flags,omitempty"`
}

var errNoManifests = errors.New("only an application chart emits resources")

// Why explains a kind, a Kind/name, a template file, a file:line or the path of a value.
// Values that the options do not name have their defaults, and the cluster is the newest that they allow.
func (a *Analyzer) Why(input *parser.Input, target string) (_ Explanation, err error) {
	defer recoverInto(&err, input.Path)
	loose := *a
	loose.given.Loose, loose.given.Exact, loose.helms = true, false, a.helms[len(a.helms)-1:]
	var asked why.Target
	finder, surveyed, versions, err := loose.evaluate(context.Background(), input, func(subject *run.Subject) (err error) {
		if subject.Program.TakesData() {
			return fmt.Errorf("%s: %w", input.Path, errNoManifests)
		}
		asked, err = why.ParseTarget(target, subject.Program)
		if subject.Watch = asked.Line; asked.Value != nil {
			subject.WatchesValue = asked.Watches
		}
		return err
	})
	if err == nil {
		err = surveyed.Unparsable()
	}
	if err != nil {
		return Explanation{}, err
	}
	s := finder.Space
	number, admitted := a.clusterFor(finder, versions)
	oldest := min(s.Kubes[number].Minor, kube.OldestMinor)
	finder.Searched = s.Or(s.Kube.Is(number), s.And(versions.admitted, s.WhereKube(func(k kube.Version) bool { return !k.Hypothetical && k.Minor >= oldest })))
	asker, err := why.NewAsker(finder, number)
	if err != nil {
		return Explanation{}, fmt.Errorf("%s: %w", input.Path, err)
	}
	answers, err := asker.Ask(asked)
	if err != nil {
		return Explanation{}, err
	}
	e := Explanation{KubeVersion: s.Kubes[number].String(), Refusal: a.secrets.Text(refusalOf(asker.Now))}
	if !admitted {
		e.Refusal = fmt.Sprintf("Chart.yaml's kubeVersion %q excludes %s", finder.Program.Release.Root.KubeVersion, e.KubeVersion)
	}
	for _, answer := range answers {
		e.Targets = append(e.Targets, a.exportAnswer(input, finder.Subject, asker.Now, answer))
	}
	return e, nil
}

// clusterFor returns the newest minor that the options select, if possible one that the chart admits, without a vendor's suffix.
func (a *Analyzer) clusterFor(finder *witness.Finder, versions versionGuards) (kube int, admitted bool) {
	s, best := finder.Space, []int(nil)
	for i, k := range s.Kubes {
		admits := s.Kube.Fix(versions.admitted, i)
		if rank := []int{-len(k.Suffix), int(admits), k.Minor, -k.Patch}; a.kubes.Searched(k) && slices.Compare(rank, best) > 0 {
			kube, best = i, rank
		}
	}
	return kube, best[1] == 1
}

func refusalOf(replay *run.Replay) string {
	stop := replay.Stop()
	if stop == nil {
		return ""
	}
	at, verb := stop.Visible().Span(), "rendering fails"
	if stop.Class == funcs.Refusal {
		verb = "the chart refuses them"
	}
	return fmt.Sprintf("%s at %s:%d: %s", verb, at.File.Path, at.Line(), stop.Message)
}

func (a *Analyzer) exportAnswer(input *parser.Input, subject *run.Subject, now *run.Replay, answer why.Answer) Answer {
	out := Answer{
		Kind: answer.Kind, Value: answer.Value, Affects: answer.Affects, Names: answer.Names, Location: a.locate(answer.At), Emitted: answer.Emitted,
		Condition: answer.Condition.Text, Partial: answer.Condition.Partial, Parts: []Part{},
	}
	for _, part := range answer.Parts {
		p := Part{Text: a.secrets.Text(part.Text)}
		if part.Known {
			p.Holds = &part.Holds
		}
		if part.At.File != nil {
			p.Location = new(locate(part.At))
		}
		out.Parts = append(out.Parts, p)
	}
	if answer.Change != nil {
		out.Change = a.exportWitness(input, subject, rules.Finding{Witness: answer.Change})
		out.ChangeFlags = posix.Shell(flagsBetween(now.Input, answer.Change.Replay.Input))
	}
	if d := answer.Template; d != nil {
		out.Template = &TemplateDifference{Assumes: minorName(kube.NewestMinor)}
		if d.Mendable {
			out.Template.Flags = posix.Shell(flagsBetween(run.Input{}, run.Input{Kube: now.Kube, APIVersions: d.APIs}))
		}
	}
	return out
}

// flagsBetween returns the flags that turn one input into another.
func flagsBetween(from, to run.Input) (words []string) {
	if to.Kube != from.Kube {
		words = append(words, "--kube-version", to.Kube.String())
	}
	for _, name := range to.APIVersions {
		if !slices.Contains(from.APIVersions, name) {
			words = append(words, "--api-versions", name)
		}
	}
	for _, flag := range witness.Flags(to.Changes) {
		words = append(words, flag.Name, flag.String())
	}
	if to.Upgrade {
		words = append(words, "--is-upgrade")
	}
	return words
}
