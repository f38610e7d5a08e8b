package report

import (
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/chartvet/chartvet/analyzer"
)

func plainText(w io.Writer, r analyzer.Report) error { return Text(w, r, TextOptions{}) }

func TestSummaryCountsWhatIsMissing(t *testing.T) {
	one := []analyzer.Finding{sampleFinding(analyzer.Error)}
	for _, c := range []struct {
		chart       analyzer.Chart
		shown       []analyzer.Finding
		view        View
		found, gaps string
	}{
		{chart: analyzer.Chart{Documents: 2, DocumentsRead: 2}, found: "no findings"},
		{chart: analyzer.Chart{Unconfirmed: 694}, shown: one, found: "1 error", gaps: "; 694 suspicions left unreported"},
		{chart: analyzer.Chart{Unconfirmed: 1}, found: "no findings", gaps: ", but 1 suspicion left unreported"},
		{chart: analyzer.Chart{Degraded: []string{"a"}}, found: "no findings", gaps: ", but 1 file checked with default values only"},
		{chart: analyzer.Chart{Documents: 3, DocumentsRead: 1}, found: "no findings", gaps: ", but 2 documents not fully read"},
		{view: View{Failed: 1}, found: "no findings", gaps: ", but 1 input not analysed"},
		{view: View{Hidden: one}, found: "no findings shown (1 error hidden)"},
	} {
		c.chart.Path = "app"
		c.view.Report = analyzer.Report{Findings: c.shown, Charts: []analyzer.Chart{c.chart}}
		var text, log, summary strings.Builder
		must(t, c.view.Text(&text, TextOptions{}))
		must(t, c.view.GitHub(&log))
		must(t, c.view.GitHubSummary(&summary))
		line := "app: " + c.found + c.gaps + "; 0 of 0 conditions undecided (0.0%)\n"
		if !strings.HasSuffix(text.String(), line) || !strings.HasSuffix(log.String(), line) {
			t.Errorf("want %q at the end of\n%s%s", line, &text, &log)
		}
		if want := "### chartvet: " + c.found + " in 1 input" + c.gaps + "\n"; !strings.HasPrefix(summary.String(), want) {
			t.Errorf("want %q at the start of\n%s", want, &summary)
		}
	}
}

func TestErrorsAreWhereTheReaderLooks(t *testing.T) {
	var r analyzer.Report
	for i, severity := range []analyzer.Severity{analyzer.Warning, analyzer.Error, analyzer.Note, analyzer.Error, analyzer.Note} {
		r.Findings = append(r.Findings, sampleFinding(severity))
		r.Findings[i].Location.File = string(rune('a'+i)) + ".yaml"
	}
	for _, c := range []struct {
		write func(io.Writer, analyzer.Report) error
		want  string
	}{{plainText, "ceabd"}, {GitHubSummary, "bdace"}, {JSON, "abcde"}} {
		got := ""
		for _, file := range regexp.MustCompile(`\w\.yaml`).FindAllString(written(t, c.write, r), -1) {
			got += file[:1]
		}
		if got != c.want {
			t.Errorf("the order is %s, want %s", got, c.want)
		}
	}
}
