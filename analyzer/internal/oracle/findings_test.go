package oracle

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"testing"
	"text/template"

	"github.com/Masterminds/semver/v3"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/strvals"
	"pgregory.net/rapid"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/internal/chart"
)

// TestGeneratedFindings holds the findings on generated charts to what Helm does on every input.
func TestGeneratedFindings(t *testing.T) {
	parent, seen := t.TempDir(), tally{}
	rapid.Check(t, func(t *rapid.T) { judge(t, programs.Draw(t, "program"), parent, seen) })
	seen.require(t, tally{
		"dead-branch": 300, comparison: 100, nilDereference: 30, invalidCall: 15, undefinedTemplate: 30, "failure that Helm finds": 200,
		"witness with values": 150, "witness with --set": 15, "witness on an old version": 20, "masked witness": 20,
	})
}

// TestPinnedFindings does the same for testdata/programs.txt, which keeps what the generator has turned up.
// There, " ; " parts the actions of a file, and " § " starts a file that is rendered later.
func TestPinnedFindings(t *testing.T) {
	data, err := os.ReadFile("testdata/programs.txt")
	check(t, err)
	for i, row := range strings.Split(string(data), "\n") {
		if row == "" || strings.HasPrefix(row, "# ") {
			continue
		}
		p := program{}
		for n, file := range strings.Split(row, " § ") {
			name := fmt.Sprintf("%c.yaml", 'z'-n)
			for action := range strings.SplitSeq(file, " ; ") {
				p[name] = append(p[name], line(action))
			}
		}
		t.Run(fmt.Sprint(i+1), func(t *testing.T) { judge(t, p, t.TempDir(), tally{}) })
	}
}

// A trial is a generated chart with its findings.
type trial struct {
	tester
	program
	parent   string
	findings []analyzer.Finding
	seen     tally
	// written is the chart itself. In probed nothing fails, and each arm says when it is taken.
	written, probed *helmchart.Chart
}

func judge(t tester, p program, parent string, seen tally) {
	tr := &trial{tester: t, program: p, parent: parent, seen: seen}
	input, err := load(p.chart(asWritten).write(t, parent))
	check(t, err)
	if tr.findings, err = analyze(input); err != nil {
		t.Fatalf("%v%v", p, err)
	}
	tr.written, tr.probed = tr.load(asWritten), tr.load(withProbes)

	dead := map[place]bool{}
	for _, f := range tr.findings {
		seen[f.Rule]++
		switch at := placeOf(f.Location); {
		case isFailure(f.Rule):
			tr.checkWitness(f)
		case f.Rule == "api-unreachable":
			t.Fatalf("%v%s at %v, though nothing gives an apiVersion: %s", p, f.Rule, at, f.Message)
		case f.Rule == "dead-branch" && !p.at(at).opensArm():
			t.Fatalf("%v%v is called dead, but opens no branch", p, at)
		case f.Rule == "dead-branch":
			dead[at] = true
		}
	}
	tr.checkEveryInput(dead)
}

func (tr *trial) checkEveryInput(dead map[place]bool) {
	reported := map[place]bool{}
	for _, pt := range tr.points() {
		taken, refused := tr.probe(pt.Input)
		for _, at := range taken {
			if dead[at] {
				tr.Fatalf("%v%v is called dead, but is taken on %v with %#v", tr.program, at, pt.Kube, pt.Changes)
			}
		}
		if refused || !pt.reasonable {
			continue
		}
		if s := tr.stopOn(tr.written, pt.Input); s != nil && !reported[s.spot()] {
			if !slices.ContainsFunc(tr.findings, func(f analyzer.Finding) bool { return isFailure(f.Rule) && mentions(f, s.spot()) }) {
				tr.Fatalf("%vnot reported: %v\non %v with %#v", tr.program, s, pt.Kube, pt.Changes)
			}
			reported[s.spot()] = true
			tr.seen["failure that Helm finds"]++
		}
	}
}

func (tr *trial) checkWitness(f analyzer.Finding) {
	w, at := f.Witness, placeOf(f.Location)
	if w == nil || w.HelmVersion != "" {
		tr.Fatalf("%v%s at %v has no witness for the newest Helm", tr.program, f.Rule, at)
	}
	in := inputOf(tr, w)
	s, mended := tr.stopOn(tr.written, in), map[place]bool{}
	for w.Masked && s != nil && !tr.shows(s, f) { // it must show once what Helm stops at first is mended
		culprit := s.spot()
		if mentions(f, culprit) { // another call of the same helper
			culprit = s.trace[0]
		}
		if mended[culprit] || s.class == refusal || tr.at(culprit).opensArm() {
			break
		}
		mended[culprit] = true
		s = tr.stopOn(tr.load(without(mended)), in)
	}
	if s == nil || !tr.shows(s, f) {
		tr.Fatalf("%v%s at %v: %s\n%s (masked: %v)\nHelm gives %v", tr.program, f.Rule, at, f.Message, w.Command, w.Masked, s)
	}
	saysSo := slices.ContainsFunc(f.Related, func(r analyzer.Related) bool { return strings.Contains(r.Message, "would refuse the input") })
	if _, refused := tr.probe(in); refused && !saysSo {
		tr.Fatalf("%v%s at %v: %s\n%s\nthe chart turns this witness down", tr.program, f.Rule, at, f.Message, w.Command)
	}
	for what, is := range map[string]bool{
		"masked witness": w.Masked, "witness with values": w.Values != nil, "witness with --set": w.Set != nil,
		"witness on an old version": in.Kube.Minor < kube.NewestMinor,
	} {
		if is {
			tr.seen[what]++
		}
	}
}

func (p program) shows(s *stop, f analyzer.Finding) bool {
	at := placeOf(f.Location)
	hidden := p.at(at).keyword() == "template" // Helm's errors do not show that action
	return s.class == f.Rule && (hidden || slices.Contains(s.trace, at)) && mentions(f, s.spot())
}

// inputOf reads a witness as a user of the JSON report would.
func inputOf(tr tester, w *analyzer.Witness) run.Input {
	version, err := semver.NewVersion(w.KubeVersion)
	check(tr, err)
	in := run.Input{Kube: kube.VersionOf(version), Helm: kube.NewestHelm, APIVersions: w.APIVersions, Upgrade: w.Upgrade}
	data, err := json.Marshal(chart.Overlay(nil, w.Values))
	check(tr, err)
	check(tr, json.Unmarshal(data, &in.Changes))
	for _, assignment := range w.Set {
		check(tr, strvals.ParseInto(assignment, in.Changes))
	}
	return in
}

const nothing = `{{- "" }}`

func without(lines map[place]bool) func(place, line) string {
	return func(at place, l line) string {
		if lines[at] {
			return nothing
		}
		return asWritten(at, l)
	}
}

func withProbes(at place, l line) string {
	switch {
	case l.isPlanted():
		return nothing
	case l.opensArm():
		return asWritten(at, l) + fmt.Sprintf("{{ probe %q %d }}", at.file, at.line)
	default:
		return asWritten(at, l)
	}
}

// probe returns the arms that an input takes. It runs on past a refusal, as that makes nothing dead.
func (tr *trial) probe(in run.Input) (taken []place, refused bool) {
	result, err := render(tr.probed, in, template.FuncMap{
		"probe": func(file string, line int) string { taken = append(taken, place{file, line}); return "" },
		"fail":  func(string) string { refused = true; return "" },
	})
	if check(tr, err); result.stop != nil {
		tr.Fatalf("%van action that is not planted fails with %#v: %v", tr.program, in.Changes, result.stop)
	}
	return taken, refused
}

func (tr *trial) load(edit func(place, line) string) *helmchart.Chart {
	c, err := loadHelm(tr.chart(edit).write(tr, tr.parent))
	check(tr, err)
	return c
}

func (tr *trial) stopOn(c *helmchart.Chart, in run.Input) *stop {
	result, err := render(c, in, nil)
	if check(tr, err); result.stop != nil {
		for i, at := range result.stop.trace {
			result.stop.trace[i].file = path.Base(at.file)
		}
	}
	return result.stop
}

func placeOf(l analyzer.Location) place { return place{path.Base(l.File), l.Line} }

// mentions includes the related places, since one cause gives one finding.
func mentions(f analyzer.Finding, at place) bool {
	return placeOf(f.Location) == at || slices.ContainsFunc(f.Related, func(r analyzer.Related) bool { return placeOf(r.Location) == at })
}
