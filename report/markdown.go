package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/remark"
	"github.com/chartvet/chartvet/internal/terminal"
)

const (
	// GitHub drops a step's summary above 1 MiB, and the step may run chartvet more than once.
	maxSummary = 256 << 10
	// A comment may have 65,536 characters, of which some are left for what a workflow adds.
	maxComment = 60_000
	maxSpan    = 1000
)

// GitHubSummary writes Markdown for the file that GITHUB_STEP_SUMMARY names. It also lists the findings that get no annotation.
func GitHubSummary(w io.Writer, r analyzer.Report) error { return View{Report: r}.GitHubSummary(w) }

// GitHubSummary is like the function [GitHubSummary].
func (v View) GitHubSummary(w io.Writer) error { return v.markdown(w, maxSummary, "the job's log") }

// Markdown writes a summary that fits a comment on a pull request.
// It looks at the file system to name files from the root of their repository.
func Markdown(w io.Writer, r analyzer.Report) error { return View{Report: r}.Markdown(w) }

// Markdown is like the function [Markdown].
func (v View) Markdown(w io.Writer) error { return v.markdown(w, maxComment, "the text report") }

// markdown stops at limit bytes, and then says where the rest is.
func (v View) markdown(w io.Writer, limit int, rest string) error {
	var b strings.Builder
	list := func(items []string, noun string) {
		for i, item := range items {
			if b.Len()+len(item) > limit {
				fmt.Fprintf(&b, "- and %s, in %s\n", count(len(items)-i, noun), rest)
				break
			}
			b.WriteString(item)
		}
		b.WriteString("\n")
	}
	found, gaps := printer{}.verdict(v)
	fmt.Fprintf(&b, "### chartvet: %s in %s%s\n\n", found, count(len(v.Charts), "input"), gaps)
	list(findingItems(v.Findings), "more finding")
	if slices.ContainsFunc(v.Charts, isCompared) {
		fmt.Fprintf(&b, "#### Changes: %s\n\n", tallyChanges(v.Changes))
		var items []string
		for _, l := range outline(v.Report, codeSpan) {
			items = append(items, strings.Repeat("  ", l.depth)+"- "+l.text+"\n")
		}
		list(items, "more line")
	}
	_, err := io.WriteString(w, b.String())
	return err
}

func findingItems(findings []analyzer.Finding) (items []string) {
	for _, f := range anchorAll(findings) {
		item := fmt.Sprintf("- **%s** %s in %s: %s\n", f.Severity, f.Rule, codeSpan(place(f.Location)), codeSpan(f.Message))
		for _, r := range remark.For(f.Finding) {
			item += fmt.Sprintf("  - %s: %s\n", r.Label, codeSpan(r.Text))
		}
		items = append(items, item)
	}
	return items
}

// codeSpan is the one form in which GitHub makes nothing of text: it links addresses and @names despite backslashes.
func codeSpan(text string) string {
	text = shorten(terminal.Safe(cmp.Or(text, " ")), maxSpan) // an empty span would pair with the next one
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" {
		text = " " + text + " "
	}
	return fence + text + fence
}
