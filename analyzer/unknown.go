package analyzer

import (
	"context"
	"slices"

	"github.com/chartvet/chartvet/parser"
)

// whateverIsGiven drops the findings that need a value to be unset although something unknown, such as ${HOST}, sets it.
// A stand-in for that value may have the wrong type or form, so a finding counts only if it shows both with and without one.
func (a *Analyzer) whateverIsGiven(ctx context.Context, input *parser.Input, findings []Finding) ([]Finding, error) {
	filled, differs := a.given.Sources.WithStandIns()
	if !differs || !slices.ContainsFunc(findings, func(f Finding) bool { return f.Witness != nil }) {
		return findings, nil
	}
	second := *a
	second.given.Sources, second.given.Values = filled, filled.Values()
	analysis, err := second.Inspect(ctx, input, Preview{})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(findings, func(f Finding) bool {
		return f.Witness != nil && !slices.ContainsFunc(analysis.Report.Findings, func(again Finding) bool {
			return again.Rule == f.Rule && again.Location == f.Location && again.Message == f.Message
		})
	}), nil
}
