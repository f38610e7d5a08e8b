package rules

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/kube/schema"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/survey"
	"github.com/chartvet/chartvet/analyzer/internal/trial"
	"github.com/chartvet/chartvet/analyzer/internal/usage"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/internal/ahead"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

// A Pass is what rules read: one analysed input, and the work that several of them share.
type Pass struct {
	*value.Space
	Finder  *witness.Finder
	Program *eval.Program
	// Facts are those of the finder, or the part of them that findings are wanted for.
	Facts *eval.Facts
	Range kube.Range
	// Promised holds on the versions that a lower bound in Chart.yaml or on the command line says will work.
	Promised bdd.Guard
	// Survey holds the nodes that some Helm rejects.
	Survey *survey.Survey

	// AllSets is zero but for a Go program.
	AllSets AllSets

	// Objects returns the index of what the chart emits.
	Objects func() objects.Index
	// Loosened returns the pass in which the given values are mere defaults, and their reading is observed. It is nil if none are given.
	Loosened func() *Pass

	usage func() *usage.Usage

	dead         func() []deadArm
	failures     func() []*failure
	apiProblems  func() []*apiProblem
	flaws        func() []*trial.Flaw
	sketcher     func() *witness.Sketcher
	mangled      func() []Finding
	unquoted     func() []Finding
	catalog      func() *schema.Catalog
	release      func() *objects.Release
	replayed     map[*run.Replay]map[string]objects.Index // by file
	keys         func() *chart.Key
	unread       func() []usage.Unread
	misspellings func() []misspelling
}

// largeValues is the size in bytes of a values.yaml that nearly always has an unused key, and takes long to read.
const largeValues = 32 << 10

// NewPass returns the pass for the facts of a finder.
func NewPass(finder *witness.Finder, surveyed *survey.Survey, kubes kube.Range, promised bdd.Guard) *Pass {
	p := &Pass{Space: finder.Space, Finder: finder, Program: finder.Program, Facts: finder.Facts, Range: kubes, Promised: promised, Survey: surveyed}
	p.Objects = sync.OnceValue(p.readObjects)
	p.failures, p.apiProblems = sync.OnceValue(p.findFailures), sync.OnceValue(p.findAPIProblems)
	p.flaws, p.keys = sync.OnceValue(p.findFlaws), sync.OnceValue(func() *chart.Key { return p.root().Keys() })

	p.catalog, p.release, p.replayed = sync.OnceValue(p.readCatalog), sync.OnceValue(p.readRelease), map[*run.Replay]map[string]objects.Index{}
	p.sketcher, p.mangled, p.unquoted = sync.OnceValue(finder.NewSketcher), sync.OnceValue(p.findMangled), sync.OnceValue(p.findUnquoted)
	p.usage = sync.OnceValue(p.findUsage)
	p.unread, p.misspellings = sync.OnceValue(p.findUnread), sync.OnceValue(p.findMisspellings)
	return p
}

// Part returns a pass that finds what stands in one file, as far as that does not take the objects of the others.
// Its searches draw on a budget of their own.
func (p *Pass) Part(path string) *Pass {
	part := NewPass(new(*p.Finder), p.Survey, p.Range, p.Promised)
	part.Facts, part.keys, part.usage = p.Facts.Of(path), p.keys, p.usage
	return part
}

// startAhead begins the work that another core can do meanwhile.
func (p *Pass) startAhead() {
	p.dead = p.startProofs()
	if c := p.root(); c != nil && c.ValuesFile != nil && len(c.ValuesFile.Text) >= largeValues {
		ahead.Start(p.keys)
	}
}

// defaultAt returns the key of the chart's own values.yaml that gives a slot its default, or nowhere.
func (p *Pass) defaultAt(slot *value.Slot) source.Span {
	return p.keys().Find(slot.Path()...).At()
}

// root returns the chart that was asked for, or nil for a plain template.
func (p *Pass) root() *chart.Chart {
	if p.Program.Release == nil {
		return nil
	}
	return p.Program.Release.Root
}

// isOwn reports whether a definition stands in a file of the chart that was asked for.
func (p *Pass) isOwn(d *eval.Definition) bool { return d.File.Path != "" && d.Chart == p.root() }

// isEditable reports whether a file belongs to a chart of the maintainer.
func (p *Pass) isEditable(file *source.File) (editable bool) {
	isFile := func(t chart.Template) bool { return t.File == file }
	p.root().Walk(func(c *chart.Chart, _ []string) {
		editable = editable || !c.ThirdParty && (slices.ContainsFunc(c.Templates, isFile) || slices.ContainsFunc(c.CRDs, isFile))
	})
	return editable
}

// versionsOf says on which of the searched Kubernetes versions a guard can hold.
func (p *Pass) versionsOf(g bdd.Guard) string { return p.VersionsIn(p.And(g, p.Finder.Searched)) }

// VersionsIn says in words on which Kubernetes versions a guard can hold.
func (p *Pass) VersionsIn(g bdd.Guard) string {
	minorsOf := func(g bdd.Guard, vendors bool) (minors []int) {
		for i, k := range p.Kubes {
			if !k.Hypothetical && (vendors || k.Vendor() == "") && p.Kube.Fix(g, i) != bdd.False {
				minors = append(minors, k.Minor)
			}
		}
		return slices.Compact(minors)
	}
	where, minors := "Kubernetes ", minorsOf(g, false)
	if minors == nil {
		where, minors = "EKS and GKE ", minorsOf(g, true)
	}
	var ranges []string
	for i := 0; i < len(minors); i++ {
		first := minors[i]
		for i+1 < len(minors) && minors[i+1] == minors[i]+1 {
			i++
		}
		switch last := minors[i]; {
		case last == kube.NewestMinor && first < last:
			ranges = append(ranges, fmt.Sprintf("1.%d and later", first))
		case first == last:
			ranges = append(ranges, "1."+strconv.Itoa(first))
		default:
			ranges = append(ranges, fmt.Sprintf("1.%d to 1.%d", first, last))
		}
	}
	return where + strings.Join(ranges, ", ")
}

// code returns the text of a span on one line, short enough for a message.
func code(at source.Span) string { return shortened(at.Text()) }

func shortened(whole string) string { return shortenedTo(whole, 60) }

func shortenedTo(whole string, limit int) string {
	text := []rune(strings.Join(strings.Fields(whole), " "))
	if len(text) > limit {
		return string(text[:limit-1]) + "…"
	}
	return string(text)
}

// relateCalls adds the includes that lead to a place.
func (f *Finding) relateCalls(place eval.Place) {
	for _, call := range slices.Backward(place.Calls) {
		f.Relate(call.At.Span(), viaCall)
	}
}
