package chart

import (
	"strings"

	"github.com/chartvet/chartvet/internal/source"
)

// KeyLine returns the first line of a YAML file that has the key, or line 1.
func KeyLine(file *source.File, key string) source.Span { return lineWith(file, 1, key, "") }

// DependencyLine returns the line of Chart.yaml or requirements.yaml that names a dependency, or line 1.
func DependencyLine(file *source.File, name string) source.Span {
	// A chart often has the name of the one that it wraps.
	return lineWith(file, KeyLine(file, "dependencies").Line(), "name", name)
}

// lineWith searches from line first on. An empty value stands for any.
func lineWith(file *source.File, first int, key, value string) source.Span {
	number := 0
	for line := range strings.Lines(file.Text) {
		number++
		text, _, _ := strings.Cut(line, " #")
		// A line in flow style has several entries.
		for entry := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune("[{,}]", r) }) {
			left, right, _ := strings.Cut(entry, ":")
			if number >= first && strings.Trim(left, " -\"'") == key && (value == "" || strings.Trim(right, " \t\r\n\"'") == value) {
				return file.Line(number).Trimmed()
			}
		}
	}
	return file.Line(1)
}
