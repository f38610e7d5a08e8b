package analyzer

import (
	"slices"

	"github.com/chartvet/chartvet/internal/source"
)

// locate is like the function, for a place that may show a secret.
func (a *Analyzer) locate(at source.Span) Location {
	l := locate(at)
	l.Source = a.secrets.Source(at.Written().File.Line(l.Line))
	return l
}

// maskTexts hides the secrets that the words and the output of a finding quote.
func (a *Analyzer) maskTexts(f *Finding) {
	f.Message, f.Help = a.secrets.Text(f.Message), a.secrets.Text(f.Help)
	for i, related := range f.Related {
		f.Related[i].Message = a.secrets.Text(related.Message)
	}
	if f.Output != nil {
		f.Output.Lines = a.maskEach(f.Output.Lines)
	}
}

func (a *Analyzer) maskEach(texts []string) []string {
	texts = slices.Clone(texts)
	for i, text := range texts {
		texts[i] = a.secrets.Text(text)
	}
	return texts
}
