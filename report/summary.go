package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/fatih/color"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/terminal"
)

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", n, noun)
}

// tally counts findings by severity, in words.
func (p printer) tally(findings []analyzer.Finding) string {
	bySeverity := map[analyzer.Severity]int{}
	for _, f := range findings {
		bySeverity[f.Severity]++
	}
	var counts []string
	for _, severity := range []analyzer.Severity{analyzer.Error, analyzer.Warning, analyzer.Note} {
		if n := bySeverity[severity]; n > 0 {
			counts = append(counts, p.paint(count(n, string(severity)), severityColors[severity], color.Bold))
		}
	}
	return cmp.Or(strings.Join(counts, ", "), "no findings")
}

// verdict says what was found, and apart from that what may be missing from it, so that "no findings" never stands alone then.
func (p printer) verdict(v View) (found, gaps string) {
	found = p.tally(v.Findings)
	if len(v.Hidden) > 0 {
		found += " shown (" + printer{}.tally(v.Hidden) + " hidden)"
	}
	var unconfirmed, degraded, unread, untraced, untyped int
	for _, c := range v.Charts {
		unconfirmed, degraded, unread = unconfirmed+c.Unconfirmed, degraded+len(c.Degraded), unread+c.Documents-c.DocumentsRead
		untraced, untyped = untraced+c.Untraced, untyped+c.Untyped
	}
	var parts []string
	add := func(n int, noun, fate string) {
		if n > 0 {
			parts = append(parts, count(n, noun)+" "+fate)
		}
	}
	add(v.Failed, "input", "not analysed")
	add(uncompared(v.Changes), "object", "not fully compared")
	add(len(v.Skipped), "release", "skipped")
	add(untraced, "template call", "not traced")
	add(untyped, "field", "read from an unknown type")
	add(unconfirmed, "suspicion", "left unreported")
	add(degraded, "file", "checked with default values only")
	add(unread, "document", "not fully read")
	switch {
	case parts == nil:
		return found, ""
	case len(v.Findings) == 0:
		return found, ", but " + strings.Join(parts, ", ")
	}
	return found, "; " + strings.Join(parts, ", ")
}

func (p printer) summary(v View) {
	if len(v.Charts)+len(v.Skipped) == 0 {
		return
	}
	where := count(len(v.Charts), "input")
	if len(v.Charts) == 1 {
		where = cmp.Or(v.Charts[0].Configuration, v.Charts[0].Path)
	}
	var conditions, undecided, traced int
	for _, c := range v.Charts {
		conditions, undecided, traced = conditions+c.Conditions, undecided+c.Undecided, traced+c.Traced
	}
	found, gaps := p.verdict(v)
	if traced > 0 {
		gaps += "; " + count(traced, "execution") + " traced"
	}
	if slices.ContainsFunc(v.Charts, isCompared) {
		p.printf("%s %s%s; %s\n", terminal.Safe(where+":"), found, gaps, tallyChanges(v.Changes))
		return
	}
	p.printf("%s %s%s; %d of %s undecided (%.1f%%)\n", terminal.Safe(where+":"), found, gaps,
		undecided, count(conditions, "condition"), 100*float64(undecided)/float64(max(conditions, 1)))
}

// maxExamples is how many places are listed for each reason.
const maxExamples = 5

func (p printer) stats(charts []analyzer.Chart) {
	byReason := map[string][]analyzer.Blindspot{}
	var degraded []string
	unconfirmed, documents, read, givenUp := 0, 0, 0, map[string]int{}
	for _, c := range charts {
		for _, spot := range c.Blindspots {
			byReason[spot.Reason] = append(byReason[spot.Reason], spot)
		}
		for _, gap := range c.Gaps {
			p.printf("%s: not traced: %s\n", place(gap.Location), terminal.Safe(gap.Reason))
		}
		degraded, unconfirmed = append(degraded, c.Degraded...), unconfirmed+c.Unconfirmed
		documents, read = documents+c.Documents, read+c.DocumentsRead
		for task, n := range c.GivenUp {
			givenUp[task] += n
		}
	}
	for _, reason := range slices.SortedFunc(maps.Keys(byReason), func(a, b string) int {
		return cmp.Or(len(byReason[b])-len(byReason[a]), strings.Compare(a, b))
	}) {
		spots := byReason[reason]
		p.printf("%s undecided, resting on %s\n", count(len(spots), "condition"), p.paint(terminal.Safe(reason), color.Bold))
		spots = slices.DeleteFunc(spots, func(s analyzer.Blindspot) bool { return s.Location.File == "" })
		for _, spot := range spots[:min(len(spots), maxExamples)] {
			p.printf("  %s\n", place(spot.Location))
		}
	}
	if degraded != nil {
		p.printf("%s over budget, checked with default values only\n", count(len(degraded), "file"))
	}
	for _, file := range degraded {
		p.printf("  %s\n", terminal.Safe(file))
	}
	if unconfirmed > 0 {
		p.printf("%s left unreported: neither shown nor ruled out\n", count(unconfirmed, "suspicion"))
	}
	for _, task := range slices.Sorted(maps.Keys(givenUp)) {
		p.printf("  %d in %s\n", givenUp[task], task)
	}
	if documents > 0 {
		p.printf("%d of %s read as a tree (%.1f%%), with no hole that opens the whole document\n", read, count(documents, "document"), 100*float64(read)/float64(documents))
	}
	if len(byReason) > 0 || degraded != nil || unconfirmed > 0 || documents > 0 {
		p.printf("\n")
	}
}
