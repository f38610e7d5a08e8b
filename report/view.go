package report

import "github.com/chartvet/chartvet/analyzer"

// A View is a report that leaves something out. Its formats are those with a summary, which counts that.
type View struct {
	analyzer.Report
	// Hidden holds the findings that the reader chose not to see.
	Hidden []analyzer.Finding
	// Failed counts the inputs that could not be analysed.
	Failed int
}
