package report

import (
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/remark"
	"github.com/chartvet/chartvet/internal/terminal"
)

func resultOf(f anchored) sarifResult {
	result := sarifResult{
		RuleID: f.Rule, Level: string(f.Severity), Locations: []sarifLocation{sarifPlace(f.Location, "")},
		// GitHub's upload fills in primaryLocationLineHash, and warns about any value but its own.
		PartialFingerprints: map[string]string{"chartvet/v1": f.Fingerprint},
	}
	// Where space is short, only the first sentence shows.
	lines := []string{prose(strings.TrimSuffix(f.Message, ".")) + "."}
	for _, r := range remark.For(f.Finding) {
		lines = append(lines, r.Label+": "+literal(r.Text))
	}
	for i, related := range f.Related[:min(len(f.Related), maxLocations-1)] {
		l := sarifPlace(related.Location, related.Message)
		l.ID = i + 1
		result.RelatedLocations = append(result.RelatedLocations, l)
		// GitHub shows a related place only if the message links to it.
		lines = append(lines, fmt.Sprintf("also: [%s](%d)", l.Message.Text, l.ID))
	}
	result.Message.Text = strings.Join(lines, "\n")
	if steps := includeChain(f); len(steps) > 1 {
		result.CodeFlows = []sarifCodeFlow{{[]sarifThreadFlow{{steps[:min(len(steps), maxFlowSteps)]}}}}
	}
	return result
}

// includeChain returns the way from the template that Helm renders to the fault.
func includeChain(f anchored) (steps []sarifStep) {
	var stop []sarifStep
	for _, related := range slices.Backward(f.Related) {
		switch step := (sarifStep{sarifPlace(related.Location, related.Message)}); {
		case related.Call:
			steps = append(steps, step)
		case strings.HasPrefix(related.Message, "Helm stops here"), related.Message == "the template stops here":
			stop = []sarifStep{step}
		}
	}
	// A finding that stands at a call is missing from the chain. It is put back where its position is certain.
	switch own := (sarifStep{sarifPlace(f.Location, f.Message)}); {
	case stop != nil && !strings.HasPrefix(path.Base(f.original.File), "_"):
		steps = slices.Insert(steps, 0, own)
	case stop == nil || len(steps) <= 1:
		steps = append(steps, own)
	}
	return append(steps, stop...)
}

func sarifPlace(l analyzer.Location, message string) sarifLocation {
	// A colon in the first folder's name would read as a scheme.
	uri := strings.ReplaceAll((&url.URL{Path: l.File}).EscapedPath(), ":", "%3A")
	return sarifLocation{
		Physical: sarifPhysical{sarifArtifact{uri}, sarifRegion{l.Line, l.Column, l.EndLine, l.EndColumn}},
		Message:  sarifText{Text: prose(message)},
	}
}

var (
	action = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{\{-?\s*(.*?)\s*-?\}\}`) })
	markup = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("[][\\\\`*]|<[A-Za-z/!?]") })
)

// prose puts code in double quotes, since GitHub drops backquotes and viewers disagree on how to show braces.
// It is not for text that the user is to copy.
func prose(text string) string {
	return literal(action().ReplaceAllString(strings.ReplaceAll(text, "`", `"`), `"$1"`))
}

// literal keeps text from becoming a link, markup or one of SARIF's placeholders.
func literal(text string) string {
	return doubleBraces(markup().ReplaceAllString(terminal.Safe(text), `\$0`))
}

// doubleBraces is what section 3.11.5 asks of every message string, plain or Markdown.
func doubleBraces(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "{", "{{"), "}", "}}")
}
