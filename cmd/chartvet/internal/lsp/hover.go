package lsp

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

// hover joins all that there is to say, from the value under the cursor outwards. The range is that of the first part.
func (s *snapshot) hover(_ context.Context, d *document, params documentParams) (any, error) {
	p, offset := s.client.newPage(), d.offset(params.Position)
	var ranges []textRange
	if r := referenceAt(source.Parse(d.file), offset); r != nil && r.keys != nil && s.input.Plain() == nil {
		if err := s.describeValue(p, r.keys); err != nil {
			return nil, err
		}
		ranges = append(ranges, d.between(r.start, r.end))
	}
	ranges = slices.Concat(ranges, s.describeCondition(p, d, offset), s.describeAPIs(p, d, offset))
	if len(ranges) == 0 {
		return nil, nil
	}
	return hover{p.content(), ranges[0]}, nil
}

func (s *snapshot) describeValue(p *page, keys []string) error {
	release, err := s.release()
	if err != nil {
		return err
	}
	name, declared := p.code(".Values."+strings.Join(keys, ".")), declarations(release.Root, keys)
	value, present := chart.At(release.Values, keys...)
	if !present && declared == nil { // merging drops some nulls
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

func (s *snapshot) describeCondition(p *page, d *document, offset int) []textRange {
	for _, c := range s.conditionsIn(d) {
		start, end := d.offsetAt(c.Action.Line, c.Action.Column), d.offsetAt(c.Action.EndLine, c.Action.EndColumn)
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
	if !strings.Contains(line.Text(), "apiVersion") { // asking reads every document of the chart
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
