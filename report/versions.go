package report

import (
	"bufio"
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
	p.table(versionTable(v.Support, terminal.Safe))
	p.printf("\n%s\n\n", legend)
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
	for i, row := range versionTable(v.Support, func(text string) string { return strings.ReplaceAll(codeSpan(text), "|", `\|`) }) {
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
		{"With the defaults", defaultsText(v.Support), because(v.Defaults.MinBecause, v.Defaults.MaxBecause)},
		{"With any values", anyValuesText(v.Support), because(v.AnyValues.MinBecause, v.AnyValues.MaxBecause)},
		{"Helm", helmText(v.Support), because(v.HelmBecause)},
		fieldFact(v.Support, quote),
	}
	if v.DefaultsFailure != nil {
		all[0].reasons, all[2].reasons = because(v.DefaultsFailure), nil
		if v.Defaults.Min != nil {
			all[0].reasons = slices.Concat(all[0].reasons, []string{"apart from that: " + rangeText(v.Defaults)}, because(v.Defaults.MinBecause, v.Defaults.MaxBecause))
		}
	}
	if v.Selected != nil {
		all = append(all, fact{"Examined", "only " + rangeText(*v.Selected), nil})
	}
	all = append(all, gaps("Not examined", v.Support, quote)...)
	if old := v.Against; old != nil {
		for i, before := range []string{defaultsText(*old), anyValuesText(*old), helmText(*old)} {
			if before != all[i].text {
				all[i].reasons = append(all[i].reasons, "before the change: "+before)
			}
		}
		verdict := "Support shrank."
		if v.Covers(*old) {
			verdict = "The ranges of Kubernetes and Helm versions did not shrink."
		}
		all = append(all, gaps("Not examined before the change", *old, quote)...)
		all = append(all, fact{"The change", verdict, []string{"Only those ranges were compared: not the values, the objects, or faults that every version has."}})
	}
	return all
}

// gaps says where a version may fail unseen, if anywhere.
func gaps(label string, s analyzer.Support, quote func(string) string) []fact {
	var reasons []string
	note := func(n int, noun, rest string) {
		if n > 0 {
			reasons = append(reasons, count(n, noun)+" "+rest)
		}
	}
	c := s.Coverage
	note(len(c.Degraded), "file", "over budget, examined with default values only")
	note(c.Unconfirmed, "suspicion", "given up: neither shown nor ruled out")
	note(c.Documents-c.DocumentsRead, "document", "not fully read")
	note(c.Undecided, "condition", "undecided")
	if s.MissingDependencies != nil {
		reasons = append(reasons, "missing from charts/: "+quote(strings.Join(s.MissingDependencies, ", ")))
	}
	if reasons == nil {
		return nil
	}
	return []fact{{label, "some of the chart, so the ranges may be too wide", reasons}}
}

func defaultsText(s analyzer.Support) string {
	if s.DefaultsFailure != nil {
		return "they do not render"
	}
	return rangeText(s.Defaults)
}

func anyValuesText(s analyzer.Support) string {
	if s.DefaultsFailure != nil && s.AnyValues.Min != nil {
		return rangeText(s.AnyValues) + ", for those that render"
	}
	return rangeText(s.AnyValues)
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
	if s.DefaultsFailure != nil {
		return "no minimum is known, as the defaults do not render"
	}
	if s.MinTerraformProvider == "" {
		return s.MinHelmVersion + " and later, and no known Terraform provider"
	}
	return s.MinHelmVersion + " and later, and Terraform provider " + s.MinTerraformProvider + " and later"
}

func fieldFact(s analyzer.Support, quote func(string) string) fact {
	field := s.KubeVersion
	f, advice := fact{label: "kubeVersion", text: quote(fmt.Sprintf("%q", field.Declared))}, "the widest true one is "
	switch n := len(field.Broken); {
	case n > 0:
		broken := strings.Join(slices.Compact([]string{field.Broken[0], field.Broken[n-1]}), " and ")
		if n > 2 {
			broken = fmt.Sprintf("%d minors between %s", n, broken)
		}
		f.text, f.reasons, advice = f.text+" is not true", []string{"it admits " + broken + ", where the defaults do not work"}, "write "
	case !field.True:
		f.text, advice = "none is declared", "write "
	case s.DefaultsFailure != nil:
		f.text += " is not confirmed, as the defaults do not render"
	case s.Selected != nil:
		f.text += " is true of the examined versions"
	default:
		f.text += " is true"
	}
	if field.Suggested != "" && field.Suggested != field.Declared && s.DefaultsFailure == nil {
		f.text += "; " + advice + quote(`"`+field.Suggested+`"`)
	}
	return f
}
