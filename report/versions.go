package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/terminal"
)

// Versions is what a chart supports, and what it did before a change.
type Versions struct {
	analyzer.Support
	// Against is nil unless an older chart is compared.
	Against *analyzer.Support `json:"against,omitempty"`
}

// VersionsJSON writes the versions as one object.
func VersionsJSON(w io.Writer, v Versions) error {
	return writeJSON(w, struct {
		Versions
		Shrank bool `json:"shrank"`
	}{v, v.Against != nil && !v.Covers(*v.Against)})
}

// VersionsText writes the versions for a terminal.
func VersionsText(w io.Writer, v Versions) error {
	p := printer{Writer: bufio.NewWriter(w)}
	p.table(abridged(grid(v.Resources, terminal.Safe)))
	p.printf("\n%s\nA cell that names none has the one to its left; = repeats its remark too.\n\n", legend)
	for _, fact := range facts(v, terminal.Safe) {
		p.printf("%s: %s\n", fact.label, fact.text)
		for _, reason := range fact.reasons {
			p.printf("  %s\n", reason)
		}
	}
	return p.Flush()
}

// VersionsMarkdown writes the versions for a README or a pull request.
func VersionsMarkdown(w io.Writer, v Versions) error {
	p := printer{Writer: bufio.NewWriter(w)}
	for i, row := range grid(v.Resources, func(text string) string { return strings.ReplaceAll(codeSpan(text), "|", `\|`) }) {
		if p.printf("| %s |\n", strings.Join(row, " | ")); i == 0 {
			p.printf("%s|\n", strings.Repeat("|---", len(row)))
		}
	}
	p.printf("\n\\%s\n\n", legend)
	for _, fact := range facts(v, codeSpan) {
		p.printf("- **%s:** %s\n", fact.label, fact.text)
		for _, reason := range fact.reasons {
			p.printf("  - %s\n", reason)
		}
	}
	return p.Flush()
}

const legend = "* only with other values than the defaults. An apiVersion without a remark is served."

// grid returns the table's cells. quote makes text from the chart safe. Resources of one kind that are alike share a row.
func grid(resources []analyzer.Resource, quote func(string) string) [][]string {
	rows, counts := [][]string{{"Kind"}}, []int{0}
	for i, r := range resources {
		row := []string{quote(r.Kind)}
		for _, span := range r.Spans {
			if row = append(row, cell(span.Forms, quote)); i == 0 {
				rows[0] = append(rows[0], strings.Join(slices.Compact([]string{span.Min, span.Max}), "-"))
			}
		}
		if twin := slices.IndexFunc(rows, func(other []string) bool { return slices.Equal(other, row) }); twin > 0 {
			counts[twin]++
		} else {
			rows, counts = append(rows, row), append(counts, 1)
		}
	}
	for i, n := range counts {
		if n > 1 {
			rows[i][0] += fmt.Sprintf(" (%d)", n)
		}
	}
	slices.SortStableFunc(rows[1:], func(a, b []string) int { return strings.Compare(a[0], b[0]) })
	return rows
}

// abridged leaves out what a cell shares with the one to its left, so that the table fits a terminal.
func abridged(rows [][]string) [][]string {
	for _, row := range rows[1:] {
		for i := len(row) - 1; i > 1; i-- {
			before, _, _ := strings.Cut(row[i-1], " (")
			switch name, remark, _ := strings.Cut(row[i], " ("); {
			case row[i] == "-":
			case row[i] == row[i-1]:
				row[i] = "="
			case name == before && !strings.Contains(row[i]+row[i-1], ","):
				row[i] = "(" + cmp.Or(remark, "served)")
			}
		}
	}
	return rows
}

func cell(forms []analyzer.Form, quote func(string) string) string {
	var all []string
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
	return cmp.Or(strings.Join(all, ", "), "-")
}

// A fact is one conclusion, with the lines that lead to it.
type fact struct {
	label, text string
	reasons     []string
}

func facts(v Versions, quote func(string) string) []fact {
	because := func(related ...*analyzer.Related) (reasons []string) {
		for _, r := range related {
			if r != nil {
				reasons = append(reasons, quote(fmt.Sprintf("%s:%d", r.Location.File, r.Location.Line))+": "+quote(shorten(r.Message, 200)))
			}
		}
		return reasons
	}
	all := []fact{
		{"With the defaults", rangeText(v.Defaults), because(v.Defaults.MinBecause, v.Defaults.MaxBecause)},
		{"With any values", rangeText(v.AnyValues), because(v.AnyValues.MinBecause, v.AnyValues.MaxBecause)},
		{"Helm", helmText(v.Support), because(v.HelmBecause)},
		{"kubeVersion", fieldText(v.KubeVersion, quote), nil},
	}
	if old := v.Against; old != nil {
		for i, before := range []string{rangeText(old.Defaults), rangeText(old.AnyValues), helmText(*old)} {
			if before != all[i].text {
				all[i].text += "; before the change: " + before
			}
		}
		verdict := "Support shrank."
		if v.Covers(*old) {
			verdict = "Everything that worked still works."
		}
		all = append(all, fact{"The change", verdict, nil})
	}
	return all
}

func rangeText(r analyzer.Range) string {
	switch {
	case r.Min == nil:
		return "no Kubernetes version works"
	case r.Max == nil:
		return "Kubernetes " + *r.Min + " and later"
	case *r.Max == *r.Min:
		return "Kubernetes " + *r.Min
	}
	return "Kubernetes " + *r.Min + " to " + *r.Max
}

func helmText(s analyzer.Support) string {
	if s.MinTerraformProvider == "" {
		return s.MinHelmVersion + " and later, and no known Terraform provider"
	}
	return s.MinHelmVersion + " and later, and Terraform provider " + s.MinTerraformProvider + " and later"
}

func fieldText(field analyzer.KubeVersionField, quote func(string) string) string {
	text := "none is declared"
	if field.True {
		text = quote(fmt.Sprintf("%q", field.Declared)) + " is true"
	} else if n := len(field.Broken); n > 0 {
		broken := strings.Join(slices.Compact([]string{field.Broken[0], field.Broken[n-1]}), " and ")
		if n > 2 {
			broken = fmt.Sprintf("%d minors between %s", n, broken)
		}
		text = quote(fmt.Sprintf("%q", field.Declared)) + " is not true: it admits " + broken + ", where the defaults do not work"
	}
	switch {
	case field.Suggested == "" || field.Suggested == field.Declared:
		return text
	case field.True:
		return text + "; the widest true one is " + quote(`"`+field.Suggested+`"`)
	}
	return text + "; write " + quote(`"`+field.Suggested+`"`)
}
