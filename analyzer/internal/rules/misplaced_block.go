package rules

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

// misplacedBlocks returns a finding for each action whose block is confirmed to miss its key.
func (p *Pass) misplacedBlocks() (findings []Finding) {
	if p.Survey.Unparsable() != nil {
		return nil
	}
	for _, file := range p.Objects() {
		var blocks []objects.MisplacedBlock
		p.Try(budget.Reading, budget.Queries, func() { blocks = file.MisplacedBlocks() })
		for _, b := range blocks {
			at := indentingAction(b.Splice.At)
			if !p.isEditable(at.File) || slices.ContainsFunc(findings, func(f Finding) bool { return f.At == at }) {
				continue
			}
			if w := p.confirmBlock(file.Entry, b); w != nil {
				f := Finding{Severity: Error, At: at, API: &b.Object, Witness: w, Emitter: file.Entry, Versions: p.versionsOf(b.Guard)}
				describeBlock(b, &f)
				f.Relate(b.Splice.At.Outermost().Action(), viaCall)
				findings = append(findings, f)
			}
		}
	}
	return findings
}

var indentation = regexp.MustCompile(`\b(n?indent) +(\d+)`)

// indentingAction returns the innermost action around a place that gives a width, or else the outermost.
func indentingAction(at yamltree.Origin) source.Span {
	for at.Outer != nil && !indentation.MatchString(at.Site.Action().Text()) {
		at = *at.Outer
	}
	return at.Site.Action()
}

// confirmBlock looks for a witness in whose output a key of the block stands below another key than it should.
func (p *Pass) confirmBlock(entry *eval.Definition, b objects.MisplacedBlock) *witness.Witness {
	goal := witness.Goal{Guard: b.Guard, Output: entry, Shown: func(r *run.Replay) (int, bool) {
		text := r.Output(entry)
		return 0, text != nil && slices.ContainsFunc(manifest.Holders(text, markerIn(r, b)), func(holder string) bool {
			return b.Under == nil && holder != b.Meant.Key || b.Under != nil && holder == b.Under.Key
		})
	}}
	if api, builtIn := kube.Lookup(b.Object.APIVersion, b.Object.Kind); builtIn {
		goal.Guard = p.And(goal.Guard, p.WhereKube(func(k kube.Version) bool { return api.Served(k.Minor) }))
	}
	if b.IsList {
		goal.Seeds = []value.Setting{{Slot: b.Input.Element(0).Child(b.Marker), Value: value.SampleText}}
	} else if b.IsAdded {
		goal.Seeds = []value.Setting{{Slot: b.Input.Extra(0), Value: value.SampleText}}
	}
	return p.findDespiteFailures(goal)
}

// markerIn returns the key that stands for a block's marker in a replay, where a made-up one has got a proper name.
func markerIn(r *run.Replay, b objects.MisplacedBlock) string {
	given, _ := chart.At(r.Changes, b.Input.Path()...)
	if list, _ := given.([]any); len(list) > 0 {
		given = list[0]
	}
	if table, _ := given.(map[string]any); len(table) > 0 && b.IsAdded && table[b.Marker] == nil {
		return slices.Min(slices.Collect(maps.Keys(table)))
	}
	return b.Marker
}

func describeBlock(b objects.MisplacedBlock, f *Finding) {
	f.Relate(b.Meant.At.Span(), "the key that was opened for it")
	if b.Under != nil {
		f.Message = fmt.Sprintf("%s lands under %s, not under %s", b.Input, b.Under.Key, b.Meant.Key)
		f.Help = fmt.Sprintf("print it directly below %s, and open that key whenever the value is set", b.Meant.Key)
		f.Relate(b.Under.At.Span(), "the key that gets it")
		return
	}
	const step = 2
	f.Message, f.Help = fmt.Sprintf("%s lands beside %s, not under it", b.Input, b.Meant.Key), f.widen(f.At, b.Meant.Column+step-b.Splice.Column)
}

// widen says how to move what an action prints to the right, and offers that. A helper's other callers may need the width as it is.
func (f *Finding) widen(action source.Span, columns int) string {
	if m := indentation.FindStringSubmatchIndex(action.Text()); m != nil {
		width, _ := strconv.Atoi(action.Text()[m[4]:m[5]])
		call, propose := fmt.Sprintf("%s %d", action.Text()[m[2]:m[3]], width+columns), f.proposeUnsafe
		if f.Emitter != nil && f.Emitter.File == action.File {
			propose = f.propose
		}
		propose("Use "+call, replaceRange(action.File, action.Start+m[0], action.Start+m[1], call))
		return "use " + call
	}
	return fmt.Sprintf("indent it by %d more", columns)
}
