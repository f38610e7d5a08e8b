package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/remark"
	"github.com/chartvet/chartvet/internal/terminal"
)

const (
	// GitHub drops a step's summary above 1 MiB, and the step may run chartvet more than once.
	maxSummary = 256 << 10
	maxSpan    = 1000
)

// GitHubSummary writes Markdown for the file that GITHUB_STEP_SUMMARY names. It also lists the findings that get no annotation.
func GitHubSummary(w io.Writer, r analyzer.Report) error { return View{Report: r}.GitHubSummary(w) }

// GitHubSummary is like the function [GitHubSummary].
func (v View) GitHubSummary(w io.Writer) error {
	var b strings.Builder
	found, gaps := printer{}.verdict(v)
	fmt.Fprintf(&b, "### chartvet: %s in %s%s\n\n", found, count(len(v.Charts), "input"), gaps)
	for i, f := range anchorAll(v.Findings) {
		if b.Len() > maxSummary {
			fmt.Fprintf(&b, "- and %s, in the job's log\n", count(len(v.Findings)-i, "more finding"))
			break
		}
		fmt.Fprintf(&b, "- **%s** %s in %s: %s\n", f.Severity, f.Rule, codeSpan(place(f.Location)), codeSpan(f.Message))
		for _, r := range remark.For(f.Finding) {
			fmt.Fprintf(&b, "  - %s: %s\n", r.Label, codeSpan(r.Text))
		}
	}
	_, err := io.WriteString(w, b.String()+"\n")
	return err
}

// codeSpan is the one form in which GitHub makes nothing of text: it links addresses and @names despite backslashes.
func codeSpan(text string) string {
	text = shorten(terminal.Safe(text), maxSpan)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + text + fence
}
