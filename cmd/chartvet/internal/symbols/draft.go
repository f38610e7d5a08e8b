package symbols

import (
	"strings"

	"github.com/chartvet/chartvet/internal/source"
)

// maxSlips is how many lines of a draft may be unfinished.
const maxSlips = 3

// ParseDraft parses a file that is being typed, without the lines that do not parse and with the ends that it lacks.
func ParseDraft(file *source.File) *source.Template {
	t, text := source.Parse(file), file.Text
	for slips := 0; t.Err != nil && !t.Err.PastLimit && slips <= maxSlips; slips++ {
		if at := t.Err.At; slips > 0 && at.Start < len(text) {
			line := (&source.File{Text: text}).Line(at.Line())
			text = text[:line.Start] + strings.Repeat(" ", line.End-line.Start) + text[line.End:]
		}
		depth := 0
		for _, action := range (&source.File{Text: text}).Actions() {
			depth += action.Nesting()
		}
		t = source.Parse(&source.File{Path: file.Path, Text: text + strings.Repeat("{{end}}", max(0, depth))})
	}
	t.File = file // all that is left of it stands where it did
	return t
}
