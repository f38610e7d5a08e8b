package report

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/fatih/color"
	"github.com/mattn/go-runewidth"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/remark"
	"github.com/chartvet/chartvet/internal/terminal"
)

// TextOptions shape the text report.
type TextOptions struct {
	Color bool
	// Stats adds what was left undecided, and why.
	Stats bool
}

// Text writes the report for people. The gravest findings come last, where a terminal leaves them in sight.
func Text(w io.Writer, r analyzer.Report, options TextOptions) error {
	return View{Report: r}.Text(w, options)
}

// Text is like the function [Text].
func (v View) Text(w io.Writer, options TextOptions) error {
	p := printer{Writer: bufio.NewWriter(w), color: options.Color}
	p.changes(v.Report)
	missing := dependencyNotes(v.Findings)
	for _, f := range slices.SortedStableFunc(slices.Values(v.Findings), byGravity) {
		if !isDependencyNote(f) {
			p.finding(f)
		} else if notes := missing[f.Location.File]; notes != nil {
			p.firstLine(joinDependencyNotes(notes))
			p.printf("\n")
			delete(missing, f.Location.File)
		}
	}
	if options.Stats {
		p.stats(v.Charts)
	}
	p.summary(v)
	return p.Flush()
}

// A printer leaves errors to the final Flush, which reports the first.
type printer struct {
	*bufio.Writer
	color  bool
	gutter int // the width of line numbers in the current finding
}

var severityColors = map[analyzer.Severity]color.Attribute{
	analyzer.Error: color.FgRed, analyzer.Warning: color.FgYellow, analyzer.Note: color.FgCyan,
}

func (p printer) paint(text string, attributes ...color.Attribute) string {
	if !p.color {
		return text
	}
	c := color.New(attributes...)
	c.EnableColor()
	return c.Sprint(text)
}

func (p printer) printf(format string, args ...any) { _, _ = fmt.Fprintf(p, format, args...) }

func place(l analyzer.Location) string {
	if l.Commit != "" {
		l.File = l.Commit + ":" + l.File
	}
	return terminal.Safe(fmt.Sprintf("%s:%d:%d", l.File, l.Line, l.Column))
}

func (p printer) firstLine(f analyzer.Finding) {
	p.printf("%s: %s: %s %s\n", p.paint(place(f.Location), color.Bold), p.paint(string(f.Severity), severityColors[f.Severity], color.Bold),
		p.paint(terminal.Safe(f.Message), color.Bold), p.paint("["+f.Rule+"]", color.Faint))
}

// maxRelated is how many related places are shown. The JSON report has all.
const maxRelated = 4

func (p printer) finding(f analyzer.Finding) {
	shown := f.Related[:min(len(f.Related), maxRelated)]
	p.gutter = len(strconv.Itoa(f.Location.Line))
	for _, related := range shown {
		p.gutter = max(p.gutter, len(strconv.Itoa(related.Location.Line)))
	}
	tint := severityColors[f.Severity]
	p.firstLine(f)
	p.excerpt(f.Location, "^", "", tint)
	for _, related := range shown {
		p.printf("%*s %s\n", p.gutter+1, "", p.paint("--> ", color.FgBlue)+place(related.Location))
		p.excerpt(related.Location, "-", " "+terminal.Safe(related.Message), color.FgBlue)
	}
	if more := len(f.Related) - len(shown); more > 0 {
		p.remark("also", count(more, "more related place"))
	}
	if f.Output != nil {
		p.output(f.Output, tint)
	}
	for _, r := range remark.For(f) {
		p.remark(r.Label, r.Text)
	}
	p.printf("\n")
}

func (p printer) output(o *analyzer.Output, tint color.Attribute) {
	p.printf("%*s %s %s\n", p.gutter+1, "", p.paint("=", color.FgBlue), p.paint("output:", color.Bold))
	for i, line := range o.Lines {
		mark := " "
		if i == o.Bad {
			mark = p.paint(">", tint, color.Bold)
		}
		p.printf("%*s %s %s %s\n", p.gutter+1, "", mark, p.paint("|", color.FgBlue), terminal.Safe(runewidth.Truncate(line, maxShown, "…")))
	}
}

func (p printer) remark(label, text string) {
	p.printf("%*s %s %s %s\n", p.gutter+1, "", p.paint("=", color.FgBlue), p.paint(label+":", color.Bold), terminal.Safe(text))
}

// The most that is shown of a long line: before the range, and from its start on.
const (
	maxLead  = 60
	maxShown = 120
)

func (p printer) excerpt(l analyzer.Location, mark, label string, tint color.Attribute) {
	line := []rune(l.Source)
	start, end := min(l.Column-1, len(line)), len(line)
	if l.EndLine == l.Line {
		end = min(max(l.EndColumn-1, start), end)
	}
	cut := min(len(line), start+maxShown)
	show := func(part []rune) string { return terminal.Safe(strings.ReplaceAll(string(part), "\t", "    ")) }
	// The line is escaped as a whole, since a CI command may straddle an end of the range.
	from := max(0, start-maxLead)
	before, through := show(line[from:start]), show(line[from:min(end, cut)])
	marked, after := through[len(before):], show(line[from:cut])[len(through):]
	if from > 0 {
		before = "…" + before
	}
	if cut < len(line) {
		after += "…"
	}
	bar := p.paint("|", color.FgBlue)
	p.printf(" %s %s %s\n", p.paint(fmt.Sprintf("%*d", p.gutter, l.Line), color.FgBlue), bar, before+marked+after)
	underline := strings.Repeat(mark, max(1, runewidth.StringWidth(marked)))
	p.printf("%*s %s %*s%s\n", p.gutter+1, "", bar, runewidth.StringWidth(before), "", p.paint(underline+label, tint, color.Bold))
}
