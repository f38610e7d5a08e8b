package lsp

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/symbols"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

const (
	maxValuesInHover = 3 // a name in a helper can stand for another value at each call
	maxReadsInHover  = 10
)

// hover joins all that there is to say, from the value under the cursor outwards. The range is that of the first part.
func (s *snapshot) hover(_ context.Context, d *document, params documentParams) (any, error) {
	p, offset := s.client.newPage(), d.offset(params.Position)
	c, err := s.cursorAt(d, params.Position)
	if err != nil {
		return nil, err
	}
	var ranges []textRange
	for _, name := range c.names[:min(len(c.names), maxValuesInHover)] {
		if name.Keys == nil {
			continue
		}
		if err := describeValue(p, c.Release, name.Keys); err != nil {
			return nil, err
		}
		ranges = append(ranges, d.between(name.At.Start, name.At.End))
	}
	if c.onKey {
		s.describeReads(p, c.uses())
	}
	ranges = slices.Concat(ranges, s.describeCondition(p, d, offset), s.describeAPIs(p, d, offset))
	if len(ranges) == 0 {
		return nil, nil
	}
	return hover{p.content(), ranges[0]}, nil
}

func describeValue(p *page, release *chart.Release, keys []string) error {
	name, declared := p.code(".Values"+strings.ReplaceAll("."+strings.Join(keys, "."), "."+symbols.Item, "[]")), declarations(release.Root, keys)
	var value any
	if defaults := valuesAt(release.Values, keys); defaults != nil {
		value = defaults[0]
	} else if declared == nil { // merging drops some nulls
		p.add(name + " has no default")
		return nil
	}
	text, err := yaml.Marshal(value)
	if err != nil {
		return err
	}
	p.add(name + ": " + typeName(value) + ", by default")
	p.block("yaml", string(text))
	for _, d := range declared {
		if comment := d.comment(); comment != "" {
			p.block("text", comment)
			break
		}
	}
	return nil
}

// describeReads says nothing if it knows of none, since a key may yet be read through tpl or a computed name.
func (s *snapshot) describeReads(p *page, reads []source.Span) {
	var lines []string
	for _, at := range reads {
		lines = append(lines, p.code(s.inChart(at.File.Path)+":"+strconv.Itoa(at.Line())))
	}
	if lines = slices.Compact(lines); len(lines) > maxReadsInHover {
		lines = append(lines[:maxReadsInHover], strconv.Itoa(len(lines)-maxReadsInHover)+" more")
	}
	if lines != nil {
		p.add("Read at:")
		p.list(lines)
	}
}

func (s *snapshot) describeCondition(p *page, d *document, offset int) []textRange {
	for _, c := range s.conditionsIn(d) {
		start, end := d.file.Offset(c.Action.Line, c.Action.Column), d.file.Offset(c.Action.EndLine, c.Action.EndColumn)
		if offset < start || offset >= end {
			continue
		}
		var cases []string
		for _, words := range c.Holds {
			cases = append(cases, p.code(words))
		}
		if len(cases) == 1 {
			p.add("Holds: " + cases[0])
		} else {
			p.add("Holds, depending on the call or the turn of the loop:")
			p.list(cases)
		}
		if c.Versions != "" && !slices.Equal(c.Holds, []string{c.Versions}) {
			p.add("Taken: " + p.code(c.Versions))
		}
		return []textRange{d.between(start, end)}
	}
	return nil
}

func (s *snapshot) describeAPIs(p *page, d *document, offset int) []textRange {
	number, _ := d.file.Position(offset)
	line := d.file.Line(number).Trimmed()
	if s.analysis == nil || !strings.Contains(line.Text(), "apiVersion") { // asking reads every document of the chart
		return nil
	}
	var items []string
	for _, e := range s.analysis.Emissions(d.file.Path) {
		if e.Line.Line == number {
			items = append(items, p.code(cmp.Or(e.Versions, "every Kubernetes version"))+" gets "+p.code(strings.TrimSpace(e.APIVersion+" "+e.Kind)))
		}
	}
	if items == nil {
		return nil
	}
	p.list(items)
	return []textRange{d.between(line.Start, line.End)}
}
