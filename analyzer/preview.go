package analyzer

import (
	"maps"
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/rules"
	"github.com/chartvet/chartvet/parser"
)

// A Preview asks for the findings of one file of a chart ahead of the rest. Only a large chart gives one.
type Preview struct {
	File string // as reports name it
	// Show gets the findings that stand in the file. The whole report may yet merge one with another file's,
	// and add those that take the objects of other files.
	Show func([]Finding)
}

// largeChart is the number of steps of evaluation from which on a preview is worth its cost.
const largeChart = 100_000

func (a *Analyzer) show(preview Preview, input *parser.Input, whole *rules.Pass) {
	if preview.Show == nil || preview.File == "" || whole.Spent() <= largeChart {
		return
	}
	ledger := maps.Clone(whole.Abandoned) // the whole pass will try it all again
	findings := a.check(input, whole.Part(preview.File)).Findings
	whole.Abandoned = ledger
	preview.Show(slices.DeleteFunc(findings, func(f Finding) bool {
		return f.Location.File != preview.File || f.Rule == rules.UnusedSuppression.Name // its finding may be yet to come
	}))
}
