package support

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/trial"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
	"github.com/chartvet/chartvet/internal/source"
)

// failureOn says why the newest Helm does not render the defaults on a minor, or returns nil.
func (t *tabulator) failureOn(minor int) *Bound {
	for _, stage := range []func(int) *Bound{t.schemaFailure, t.templateFailure, t.yamlFailure} { // in Helm's order
		if b := stage(minor); b != nil {
			return b
		}
	}
	return nil
}

func (t *tabulator) schemaFailure(minor int) *Bound {
	root := t.finder.Program.Release.Root
	broken := t.finder.Violations(t.minors[minor], t.finder.Facts.Enabled)
	if broken == nil || root.Missing != nil { // the defaults of a missing dependency may meet the schema
		return nil
	}
	slot := broken[0].Slot
	at := source.Span{File: root.Manifest}
	if key := root.Keys().Find(slot.Path()...); key != nil {
		at = key.At()
	}
	return &Bound{at, "values.schema.json turns down " + slot.String()}
}

func (t *tabulator) templateFailure(minor int) *Bound {
	replay := t.finder.Replay(t.finder.InputOf(t.minors[minor]))
	if replay == nil {
		t.GiveUp(budget.Search)
		return nil
	}
	stop := replay.Stop()
	switch {
	case stop == nil, slices.ContainsFunc(t.finder.Facts.Faults, func(f *eval.Fault) bool { return f.FromDependency && f.At == stop.At }):
		return nil
	case stop.Class == funcs.Refusal:
		return &Bound{stop.Visible().Span(), "the chart refuses them: " + stop.Message}
	}
	return &Bound{stop.Visible().Span(), "rendering fails: " + stop.Message}
}

func (t *tabulator) yamlFailure(minor int) *Bound {
	defaults, syntax := t.minors[minor], trial.New(t.finderOn(minor), nil, bdd.False)
	for _, file := range t.index {
		syntax.Try(file, manifest.Unparsable, slices.DeleteFunc(slices.Clone(file.SyntaxDoubts()), func(doubt yamltree.Doubt) bool {
			holds, _ := defaults.Holds(doubt.Guard)
			return !holds
		}))
	}
	for _, flaw := range syntax.Flaws {
		if flaw.Class == manifest.Unparsable && flaw.HappensIn(defaults) {
			return &Bound{flaw.At, "the output is not valid YAML: " + flaw.Name}
		}
	}
	return nil
}
