package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/terminal"
)

// WhyJSON writes an explanation as one object.
func WhyJSON(w io.Writer, e analyzer.Explanation) error { return writeJSON(w, e) }

// maxInFull is how many answers are given with their parts. More get a line each, so that they fit a screen.
const maxInFull = 2

// WhyText writes an explanation for people.
func WhyText(w io.Writer, e analyzer.Explanation, options TextOptions) error {
	p := printer{Writer: bufio.NewWriter(w), color: options.Color}
	if e.Refusal != "" {
		p.printf("%s Helm emits nothing for these inputs: %s\n\n", p.paint("warning:", color.FgYellow, color.Bold), terminal.Safe(shorten(e.Refusal, 300)))
	}
	if len(e.Targets) > 0 && e.Targets[0].Value != "" {
		p.reads(e.Targets)
		return p.Flush()
	}
	for i, answer := range e.Targets {
		if len(e.Targets) > maxInFull {
			p.headline(answer, e.KubeVersion)
			continue
		}
		if i > 0 {
			p.printf("\n")
		}
		p.headline(answer, e.KubeVersion)
		p.answer(answer)
	}
	if len(e.Targets) > maxInFull {
		p.printf("\nAsk about one of these %d, by Kind/name or by its file, to see why.\n", len(e.Targets))
	}
	return p.Flush()
}

// maxAffected is how many fields are named for one read.
const maxAffected = 6

// reads lists the places that read a value.
func (p printer) reads(answers []analyzer.Answer) {
	for i, a := range answers {
		verdict := p.paint("is not read here", color.FgRed, color.Bold)
		if a.Emitted {
			verdict = p.paint("is read here", color.FgGreen, color.Bold)
		}
		if i > 0 {
			p.printf("\n")
		}
		p.printf("%s: %s %s with your values\n", line(a.Location), p.paint(terminal.Safe(a.Value), color.Bold), verdict)
		affects := strings.Join(a.Affects[:min(len(a.Affects), maxAffected)], ", ")
		if len(a.Affects) > maxAffected {
			affects += fmt.Sprintf(" and %d more", len(a.Affects)-maxAffected)
		}
		rows := [][]string{{"  code:", shorten(strings.TrimSpace(a.Location.Source), 160)}, {"  changes:", affects}, {"  when:", a.Condition}, {"  needs:", a.ChangeFlags}}
		rows = slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "" })
		for _, row := range rows {
			row[1] = terminal.Safe(row[1])
		}
		p.table(rows)
	}
}

func (p printer) headline(a analyzer.Answer, kubeVersion string) {
	what := a.Kind
	if what == "" {
		what = "the line"
	} else if len(a.Names) > 0 {
		what += "/" + a.Names[0]
	}
	if len(a.Names) > 1 {
		what += fmt.Sprintf(" and %d more", len(a.Names)-1)
	}
	verdict := p.paint("is not emitted", color.FgRed, color.Bold)
	if a.Emitted {
		verdict = p.paint("is emitted", color.FgGreen, color.Bold)
	}
	p.printf("%s: %s %s on %s\n", line(a.Location), p.paint(terminal.Safe(what), color.Bold), verdict, kubeVersion)
}

func line(l analyzer.Location) string { return terminal.Safe(fmt.Sprintf("%s:%d", l.File, l.Line)) }

func (p printer) answer(a analyzer.Answer) {
	switch {
	case a.Partial:
		p.printf("\nThe whole condition is too long to read. These parts decide it for your inputs:\n")
	case len(a.Parts) == 0:
		p.printf("\nIt is %s emitted.\n", terminal.Safe(a.Condition))
	default:
		p.printf("\nIt is emitted when %s.\n", terminal.Safe(a.Condition))
	}
	rows := make([][]string, len(a.Parts))
	for i, part := range a.Parts {
		rows[i] = []string{"  unknown", terminal.Safe(part.Text), ""}
		if part.Holds != nil {
			rows[i][0] = fmt.Sprint("  ", *part.Holds)
		}
		if part.Location != nil {
			rows[i][2] = line(*part.Location)
		}
	}
	p.table(rows)
	goal := map[bool]string{false: "To get it", true: "To leave it out"}[a.Emitted]
	if a.Change != nil {
		p.printf("\n%s: %s\n", goal, p.paint(terminal.Safe(a.ChangeFlags), color.Bold))
	} else if len(a.Parts) > 0 {
		p.printf("\n%s: no change was found that the chart accepts.\n", goal)
	}
	if d := a.Template; d != nil {
		p.printf("\n'helm template' answers otherwise: it assumes Kubernetes %s and its own list of APIs.\n", d.Assumes)
		if d.Flags != "" {
			p.printf("To make it agree: %s\n", p.paint(terminal.Safe(d.Flags), color.Bold))
		} else {
			p.printf("No flag makes it agree, since it claims APIs that this cluster lacks.\n")
		}
	}
}

// table prints cells, which must be safe already, in columns.
func (p printer) table(rows [][]string) {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], runewidth.StringWidth(cell))
		}
	}
	for _, row := range rows {
		var b strings.Builder
		for i, cell := range row {
			b.WriteString(runewidth.FillRight(cell, widths[i]+2))
		}
		p.printf("%s\n", strings.TrimRight(b.String(), " "))
	}
}
