package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/chartvet/chartvet/analyzer"
)

const legend = "* only with other values than the defaults. An apiVersion without a remark is served."

// firstShown is the minor at which the table starts if no versions are selected, as 'check' does.
const firstShown = 16

// versionTable has a row for each apiVersion of a resource and run of minors. A column for each run would not fit a terminal.
// quote makes text from the chart safe. Resources of one kind that are alike share their rows.
func versionTable(s analyzer.Support, quote func(string) string) [][]string {
	type group struct {
		kind  string
		spans []analyzer.Span
		count int
	}
	var groups []group
	for _, r := range s.Resources {
		spans := shownSpans(r.Spans, s.Selected == nil)
		i := slices.IndexFunc(groups, func(g group) bool {
			return g.kind == r.Kind && slices.EqualFunc(g.spans, spans, func(a, b analyzer.Span) bool {
				return a.Min == b.Min && a.Max == b.Max && slices.Equal(a.Forms, b.Forms)
			})
		})
		if i < 0 {
			i, groups = len(groups), append(groups, group{kind: r.Kind, spans: spans})
		}
		groups[i].count++
	}
	slices.SortStableFunc(groups, func(a, b group) int { return strings.Compare(a.kind, b.kind) })
	rows := [][]string{{"Kind", "Kubernetes", "apiVersion"}}
	for _, g := range groups {
		kind := quote(g.kind)
		if g.count > 1 {
			kind += fmt.Sprintf(" (%d)", g.count)
		}
		for _, span := range g.spans {
			minors := strings.Join(slices.Compact([]string{span.Min, span.Max}), "-")
			for _, text := range formTexts(span.Forms, quote) {
				rows = append(rows, []string{kind, minors, text})
				kind, minors = "", ""
			}
		}
	}
	return rows
}

// shownSpans joins the spans that only another resource has parted. With crop, they start at firstShown.
func shownSpans(spans []analyzer.Span, crop bool) (shown []analyzer.Span) {
	isOld := func(name string) bool {
		minor, err := strconv.Atoi(strings.TrimPrefix(name, "1."))
		return crop && err == nil && minor < firstShown
	}
	for _, span := range spans {
		if isOld(span.Min) {
			span.Min = "1." + strconv.Itoa(firstShown)
		}
		switch last := len(shown) - 1; {
		case isOld(span.Max):
		case last >= 0 && slices.Equal(shown[last].Forms, span.Forms):
			shown[last].Max = span.Max
		default:
			shown = append(shown, span)
		}
	}
	return shown
}

func formTexts(forms []analyzer.Form, quote func(string) string) (all []string) {
	if len(forms) == 0 {
		return []string{"not emitted"}
	}
	for _, form := range forms {
		text := "from values"
		if form.APIVersion != "" || form.Status != "custom" {
			text = quote(cmp.Or(form.APIVersion, `""`))
		}
		if !form.ByDefault {
			text += "*"
		}
		if form.Status != "served" && form.APIVersion != "" || form.Status == "invalid" {
			text += " (" + form.Status + ")"
		}
		all = append(all, text)
	}
	return all
}
