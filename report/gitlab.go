package report

import (
	"io"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/remark"
	"github.com/chartvet/chartvet/internal/terminal"
)

type gitlabIssue struct {
	Description string `json:"description"`
	CheckName   string `json:"check_name"`
	Fingerprint string `json:"fingerprint"`
	Severity    string `json:"severity"`
	Location    struct {
		Path  string `json:"path"`
		Lines struct {
			Begin int `json:"begin"`
		} `json:"lines"`
	} `json:"location"`
}

// GitLab writes a Code Quality report. It looks at the file system to name files from the root of their repository.
func GitLab(w io.Writer, r analyzer.Report) error {
	severities := map[analyzer.Severity]string{analyzer.Error: "critical", analyzer.Warning: "minor", analyzer.Note: "info"}
	issues := []gitlabIssue{}
	for _, f := range anchorAll(r.Findings) {
		description := f.Message
		for _, r := range remark.For(f.Finding) {
			description += "; " + r.Label + ": " + r.Text
		}
		issue := gitlabIssue{Description: terminal.Safe(description), CheckName: f.Rule, Fingerprint: f.Fingerprint, Severity: severities[f.Severity]}
		issue.Location.Path, issue.Location.Lines.Begin = f.Location.File, f.Location.Line
		issues = append(issues, issue)
	}
	return writeJSON(w, issues)
}
