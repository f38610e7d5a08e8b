package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/chartvet/chartvet/analyzer"
)

func isDependencyNote(f analyzer.Finding) bool {
	return f.Rule == "missing-dependency" && f.Severity == analyzer.Note
}

// dependencyNotes groups them by the file that declares the dependencies, of which a chart has one.
func dependencyNotes(findings []analyzer.Finding) map[string][]analyzer.Finding {
	byFile := map[string][]analyzer.Finding{}
	for _, f := range findings {
		if isDependencyNote(f) {
			byFile[f.Location.File] = append(byFile[f.Location.File], f)
		}
	}
	return byFile
}

// joinDependencyNotes makes one finding of a chart's notes, since one command mends them all.
func joinDependencyNotes(notes []analyzer.Finding) analyzer.Finding {
	joined := notes[0]
	if len(notes) > 1 {
		var names []string
		for _, f := range notes {
			names = append(names, dependencyName(f))
		}
		joined.Message = fmt.Sprintf("dependencies %s are not in charts/, so their values and templates are unknown", strings.Join(names, ", "))
	}
	if joined.Help != "" {
		joined.Message += "; " + joined.Help
	}
	return joined
}

// dependencyName returns what the message quotes.
func dependencyName(f analyzer.Finding) string {
	if name, err := strconv.QuotedPrefix(f.Message[max(0, strings.Index(f.Message, `"`)):]); err == nil {
		return name
	}
	return fmt.Sprintf("on line %d", f.Location.Line)
}
