package report

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/remark"
	"github.com/chartvet/chartvet/internal/terminal"
)

// maxAnnotation is the length at which GitHub cuts a message.
const maxAnnotation = 4096

// GitHub writes one workflow command for each finding, and then a total. GitHub annotates only the first ten of each level.
// It looks at the file system to name files from the root of their repository.
func GitHub(w io.Writer, r analyzer.Report) error { return View{Report: r}.GitHub(w) }

// GitHub is like the function [GitHub].
func (v View) GitHub(w io.Writer) error {
	levels := map[analyzer.Severity]string{analyzer.Error: "error", analyzer.Warning: "warning", analyzer.Note: "notice"}
	message := strings.NewReplacer("%", "%25", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
	p := printer{Writer: bufio.NewWriter(w)}
	p.changes(v.Report)
	for _, f := range anchorAll(v.Findings) {
		l := f.Location
		span := fmt.Sprintf("line=%d,endLine=%d", l.Line, l.EndLine)
		if l.Line == l.EndLine { // GitHub drops the columns otherwise
			span += fmt.Sprintf(",col=%d,endColumn=%d", l.Column, l.EndColumn)
		}
		p.printf("::%s file=%s,%s,title=%s::%s\n", levels[f.Severity], property.Replace(terminal.Safe(l.File)), span,
			property.Replace("chartvet "+f.Rule), message.Replace(shorten(annotation(f.Finding), maxAnnotation)))
	}
	p.summary(v)
	return p.Flush()
}

// annotation repeats the place, since the job's log shows only the message.
func annotation(f analyzer.Finding) string {
	lines := []string{fmt.Sprintf("%s: %s [%s]", place(f.Location), terminal.Safe(f.Message), f.Rule)}
	for _, r := range remark.For(f) {
		lines = append(lines, r.Label+": "+terminal.Safe(r.Text))
	}
	for _, related := range f.Related[:min(len(f.Related), maxRelated)] {
		lines = append(lines, "also: "+place(related.Location)+": "+terminal.Safe(related.Message))
	}
	return strings.Join(lines, "\n")
}
