package lsp

import (
	"context"
	"slices"

	"github.com/chartvet/chartvet/internal/source"
)

// definition leads from a template to a define or to values.yaml, and from a values file to where the key is read.
func (s *snapshot) definition(_ context.Context, d *document, params documentParams) (any, error) {
	c, err := s.cursorAt(d, params.Position)
	if c.onKey {
		return s.locations(c.uses()), nil
	}
	return s.locations(c.origins()), err
}

func (s *snapshot) references(_ context.Context, d *document, params documentParams) (any, error) {
	c, err := s.cursorAt(d, params.Position)
	if params.Context.IncludeDeclaration {
		return s.locations(slices.Concat(c.origins(), c.uses())), err
	}
	return s.locations(c.uses()), err
}

// origins returns the defines of a helper, or the keys in the values.yaml of the chart and its subcharts.
func (c cursor) origins() (all []source.Span) {
	for _, name := range c.names {
		if name.Keys == nil {
			all = append(all, c.index.Defines(name.Helper)...)
			continue
		}
		for _, declared := range declarations(c.Root, name.Keys) {
			all = append(all, declared.KeySpan())
		}
	}
	return all
}

func (c cursor) uses() (all []source.Span) {
	for _, name := range c.names {
		if name.Keys == nil {
			all = append(all, c.index.Calls(name.Helper)...)
		} else {
			all = append(all, c.index.Reads(name.Keys)...)
		}
	}
	return all
}

// locations leaves out repeats, and files that an editor cannot open or that have changed since they were read.
func (s *snapshot) locations(spans []source.Span) (all []location) {
	seen := map[location]bool{}
	for _, at := range spans {
		if in := s.document(at.File.Path); in != nil && in.file.Text == at.File.Text {
			if l := (location{in.uri, in.between(at.Start, at.End)}); !seen[l] {
				all, seen[l] = append(all, l), true
			}
		}
	}
	return all
}
