package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/inputs"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/objects"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/witness"
)

// gluedBlocks finds the text that follows a block from toYaml on its line.
func (p *Pass) gluedBlocks(file *objects.File) (findings []Finding) {
	for _, glued := range file.Tree.Glued {
		at, slot := glued.At.Span(), value.SlotOf(glued.Block)
		if slot == nil || !p.isEditable(at.File) || p.hasFlawAt(at) || slices.ContainsFunc(findings, func(f Finding) bool { return f.At == at }) {
			continue
		}
		goal := witness.Goal{Guard: glued.Guard, Output: file.Entry, Shown: func(r *run.Replay) (int, bool) { return 0, !manifest.IsBroken(r.Output(file.Entry)) }}
		if example := slot.Shows(); !value.IsTrue(slot.Default) && value.KindOf(example)&slot.Kinds != 0 {
			goal.Seeds = inputs.SettingsOf(slot, example)
		}
		if w := p.findDespiteFailures(goal); w != nil {
			f := Finding{
				Severity: Warning, At: at, Witness: w, Emitter: file.Entry, Help: "remove it",
				Message: fmt.Sprintf("%q is glued to the last value of %s", glued.Text, slot),
			}
			f.propose("Remove the stray text", Edit{at, ""})
			p.noteWrongType(&f, func(text string) bool { return strings.HasSuffix(text, glued.Text) })
			findings = append(findings, f)
		}
	}
	return findings
}
