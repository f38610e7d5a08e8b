package report

import (
	"bytes"
	"compress/gzip"
	"io"
	"strings"

	"github.com/chartvet/chartvet/analyzer"
)

// What GitHub keeps of a run. Above some higher counts, and above this size, it rejects the upload.
const (
	maxResults     = 5000
	maxLocations   = 100
	maxFlowSteps   = 1000
	maxDescription = 1024
	maxGzipped     = 10_000_000
)

// SARIFOptions shape the SARIF report.
type SARIFOptions struct {
	// Version is that of chartvet. It may be empty.
	Version string
}

// SARIF writes one run of SARIF 2.1.0, and returns how many of the least grave findings it left out to fit GitHub's limits.
// It looks at the file system to name files from the root of their repository.
func SARIF(w io.Writer, r analyzer.Report, options SARIFOptions) (omitted int, err error) {
	run := sarifRun{ColumnKind: "unicodeCodePoints", Results: []sarifResult{}, Tool: sarifTool{sarifDriver{
		Name: "chartvet", Version: options.Version, InformationURI: "https://github.com/chartvet/chartvet", Rules: sarifRules(),
	}}}
	for _, f := range anchorAll(r.Findings)[:min(len(r.Findings), maxResults)] {
		run.Results = append(run.Results, resultOf(f))
	}
	data, kept, err := fitRun(run, maxGzipped)
	if err == nil {
		_, err = w.Write(data)
	}
	return len(r.Findings) - kept, err
}

// fitRun encodes a run, dropping results from the end until it compresses to at most limit bytes.
func fitRun(run sarifRun, limit int) (data []byte, kept int, err error) {
	const schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
	for {
		var plain, packed bytes.Buffer
		if err := writeJSON(&plain, sarifLog{schema, "2.1.0", []sarifRun{run}}); err != nil {
			return nil, 0, err
		}
		if plain.Len() > limit {
			z := gzip.NewWriter(&packed)
			_, _ = z.Write(plain.Bytes()) // a buffer takes everything
			_ = z.Close()
		}
		if packed.Len() <= limit || len(run.Results) == 0 {
			return plain.Bytes(), len(run.Results), nil
		}
		run.Results = run.Results[:len(run.Results)*3/4]
	}
}

func sarifRules() (rules []sarifRule) {
	for _, r := range analyzer.Rules() {
		level := strings.TrimSuffix(strings.Fields(r.Severity)[0], ";") // the rest says when it is another
		opening, _, _ := strings.Cut(r.Doc, "\n\n")
		help := doubleBraces(r.Summary + "\n\nSeverity: " + r.Severity + ".\n\n" + r.Doc)
		rules = append(rules, sarifRule{
			ID: r.Name, Name: r.Name, Help: sarifText{help, help},
			ShortDescription:     sarifText{Text: description(r.Summary)},
			FullDescription:      sarifText{Text: description(r.Summary + " " + strings.Join(strings.Fields(opening), " "))},
			DefaultConfiguration: map[string]string{"level": level},
			// No security-severity: it would turn results into security alerts.
			Properties: map[string]any{
				"precision": "high", "tags": []string{"helm"}, "problem.severity": strings.Replace(level, "note", "recommendation", 1),
			},
		})
	}
	return rules
}

// description shortens before it escapes, so that the cut cannot part a doubled brace.
func description(text string) string {
	for limit := maxDescription; ; limit-- {
		if escaped := doubleBraces(shorten(text, limit)); len(escaped) <= maxDescription {
			return escaped
		}
	}
}
