package lsp

import (
	"context"
	"slices"
	"strings"
	"text/template/parse"
	"unicode/utf8"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

func (s *snapshot) definition(_ context.Context, d *document, params documentParams) (any, error) {
	r := referenceAt(source.Parse(d.file), d.offset(params.Position))
	if r == nil {
		return nil, nil
	}
	if t := s.input.Plain(); t != nil {
		return s.definesOf(r.helper, t), nil
	}
	release, err := s.release()
	if err != nil {
		return nil, err
	}
	if r.keys != nil {
		return s.keysOf(declarations(release.Root, r.keys)), nil
	}
	var templates []*source.Template
	release.Root.Walk(func(c *chart.Chart, _ []string) {
		for _, t := range c.Templates {
			if !slices.Contains(templates, t.Template) {
				templates = append(templates, t.Template)
			}
		}
	})
	return s.definesOf(r.helper, templates...), nil
}

func (s *snapshot) keysOf(declared []declaration) (all []location) {
	for _, d := range declared {
		if in := s.document(d.file.Path); in != nil {
			key := d.key
			at := analyzer.Location{Line: key.Line, Column: key.Column, EndLine: key.Line, EndColumn: key.Column + utf8.RuneCountInString(key.Value)}
			if key.Style != 0 {
				at.EndColumn += len(`""`)
			}
			all = append(all, location{in.uri, in.rangeOf(at)})
		}
	}
	return all
}

// definesOf returns the name in each define of a helper, the chart's own first.
func (s *snapshot) definesOf(helper string, templates ...*source.Template) (all []location) {
	for _, t := range templates {
		i := slices.IndexFunc(t.Defines, func(define *parse.Tree) bool { return define.Name == helper })
		if i < 0 {
			continue
		}
		// The tree starts behind the action that names it.
		start := strings.LastIndex(t.Text[:t.Defines[i].Root.Pos], `"`+helper+`"`)
		if in := s.document(t.Path); in != nil && in.file.Text == t.Text && start >= 0 {
			all = append(all, location{in.uri, in.between(start, start+len(helper)+len(`""`))})
		}
	}
	return all
}
