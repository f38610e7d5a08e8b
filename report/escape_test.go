package report

import (
	"encoding/json"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/chartvet/chartvet/analyzer"
)

// quoting returns a report with the text in every place that can quote a chart.
func quoting(text string) analyzer.Report {
	// The range ends inside the first mark of the text.
	at := analyzer.Location{File: text, Line: 1, Column: 1, EndLine: 1, EndColumn: 3, Source: text}
	return analyzer.Report{
		Findings: []analyzer.Finding{{
			Rule: "syntax", Severity: analyzer.Error, Message: text, Help: text, Location: at,
			Related: []analyzer.Related{{Message: text, Location: at, Call: true}}, Witness: &analyzer.Witness{Command: text, OldCommand: text, Settings: []string{text}},
		}},
		Charts: []analyzer.Chart{{
			Path: text, Degraded: []string{text}, Blindspots: []analyzer.Blindspot{{Reason: text, Location: at}}, Comparison: &analyzer.Comparison{Old: text},
		}},
		Changes: []analyzer.Change{
			{
				Chart: text, Status: analyzer.Changed, Kind: text, Name: text, Condition: text, Uncompared: []string{text},
				Fields: []analyzer.FieldChange{{Path: text, Condition: text, Old: text, New: text}},
			},
			{Chart: text, Status: analyzer.Changed, Kind: text, Name: text, Stamps: true, RestartsPods: true},
			{Chart: text, Status: analyzer.Unknown, Location: at},
		},
		Defaults: []analyzer.DefaultChange{{Chart: text, Path: text, Old: text, New: text}},
	}
}

func written(t *testing.T, write func(io.Writer, analyzer.Report) error, r analyzer.Report) string {
	t.Helper()
	var out strings.Builder
	must(t, write(&out, r))
	return out.String()
}

func TestChartTextIsNoCommand(t *testing.T) {
	command := regexp.MustCompile(`(?m)^\s*::|##\w*\[|[\x1b\r\x{9b}\x{202e}]`)
	for format, write := range map[string]func(io.Writer, analyzer.Report) error{
		"text": func(w io.Writer, r analyzer.Report) error { return Text(w, r, TextOptions{Stats: true}) },
		"sarif": func(w io.Writer, r analyzer.Report) error {
			_, err := SARIF(w, r, SARIFOptions{})
			return err
		},
		"json": JSON, "github": GitHub, "summary": GitHubSummary, "gitlab": GitLab, "markdown": Markdown,
	} {
		for _, text := range []string{"::error::x", " ::error::x", "a\r\n::error::x", "##[error]x", "###vso[task.complete]", "\x1b[2J\u009b2J\u202e"} {
			out := written(t, write, quoting(text))
			if format == "github" {
				out = strings.Replace(out, "\n::error file=", "\n", 1)
			}
			if found := command.FindString(out); found != "" {
				t.Errorf("%s lets %q through:\n%s", format, found, out)
			}
		}
	}
}

func TestJSONKeepsChartText(t *testing.T) {
	const text = "##[x]\u009b\U000e0001 é"
	var got analyzer.Report
	must(t, json.Unmarshal([]byte(written(t, JSON, quoting(text))), &got))
	if got.Findings[0].Message != text {
		t.Errorf("got %q, want %q", got.Findings[0].Message, text)
	}
}

func TestChartTextIsNoMarkup(t *testing.T) {
	const text = "[a](b) <img> `c` {0} {{- else }}"
	if got, want := prose(text), "\\[a\\](b) \\<img> \"c\" {{0}} \"else\""; got != want {
		t.Errorf("SARIF has %s, want %s", got, want)
	}
	summary := written(t, GitHubSummary, quoting(text))
	if outside := regexp.MustCompile("`` .*? ``").ReplaceAllString(summary, ""); strings.ContainsAny(outside, "[<`") {
		t.Errorf("chart text outside a code span:\n%s", summary)
	}
}

func TestAnnotationSyntax(t *testing.T) {
	t.Chdir(t.TempDir())
	f := sampleFinding(analyzer.Warning)
	f.Location.File, f.Location.EndLine, f.Message, f.Help = "a,b 1%.yaml", 2, "%0A", "h"
	const want = "::warning file=a%2Cb 1%25.yaml,line=1,endLine=2,title=chartvet syntax::a,b 1%25.yaml:1:1: %250A [syntax]%0Ahelp: h\n"
	if got := written(t, GitHub, analyzer.Report{Findings: []analyzer.Finding{f}}); got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

func TestSummaryFitsGitHubsLimit(t *testing.T) {
	f := sampleFinding(analyzer.Note)
	f.Message = strings.Repeat("é", 2000)
	summary := written(t, GitHubSummary, analyzer.Report{Findings: slices.Repeat([]analyzer.Finding{f}, 2000)})
	if len(summary) > 1<<20 || !strings.Contains(summary, "more findings") {
		t.Errorf("the summary has %d bytes, and ends in %q", len(summary), summary[len(summary)-50:])
	}
}
