package manifest

import (
	"iter"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
)

// A Range is some bytes of an output.
type Range struct{ Start, End int }

// In returns what the range covers.
func (r Range) In(text string) string { return text[r.Start:r.End] }

const blank = " \t\r\n"

// Trimmed returns the range without the white space at its ends.
func (r Range) Trimmed(text string) Range {
	rest := strings.TrimLeft(r.In(text), blank)
	return Range{r.End - len(rest), r.End - len(rest) + len(strings.TrimRight(rest, blank))}
}

// LineAt returns the line that holds a byte, without its line break.
func LineAt(text string, offset int) Range {
	line := Range{strings.LastIndexByte(text[:offset], '\n') + 1, len(text)}
	if i := strings.IndexByte(text[offset:], '\n'); i >= 0 {
		line.End = offset + i
	}
	return line
}

// Lines yields the lines of a range, without their line breaks.
func (r Range) Lines(text string) iter.Seq[Range] {
	return func(yield func(Range) bool) {
		start := r.Start
		for line := range strings.SplitSeq(r.In(text), "\n") {
			if !yield(Range{start, start + len(line)}) {
				return
			}
			start += len(line) + 1
		}
	}
}

// HasContent reports whether a line is neither blank nor a comment.
func (r Range) HasContent(text string) bool {
	rest := strings.TrimLeft(r.In(text), blank)
	return rest != "" && rest[0] != '#'
}

// Split cuts the output of a file into documents as Helm does: at each --- that starts a line, and without the white space around them.
func Split(text string) (documents []Range) {
	add := func(r Range) {
		if r = r.Trimmed(text); r.Start < r.End {
			documents = append(documents, r)
		}
	}
	rest := Range{0, len(text)}.Trimmed(text)
	if strings.HasPrefix(rest.In(text), yamltree.Separator) {
		rest.Start += len(yamltree.Separator)
	}
	for {
		i := strings.Index(rest.In(text), "\n"+yamltree.Separator)
		if i < 0 {
			add(rest)
			return documents
		}
		add(Range{rest.Start, rest.Start + i})
		rest.Start += i + len("\n"+yamltree.Separator)
	}
}

// opensBlock reports whether a trimmed line ends in the header of a block scalar.
func opensBlock(line string) bool {
	header := strings.TrimRight(line, "+-")
	switch header[max(0, len(header)-3):] {
	case ": |", ": >", "- |", "- >":
		return !strings.ContainsAny(line, `#"'`)
	}
	return false
}

// withoutBlockScalars blanks out the long texts of a document, which are most of the work of parsing one. Its lines keep their numbers.
func withoutBlockScalars(document string) []byte {
	const shortLine = 200
	out := make([]byte, 0, min(len(document), 16<<10))
	header, content := -1, -1 // the indentation of each, in a block
	for line := range strings.Lines(document) {
		rest := strings.TrimLeft(line, " ")
		indent, isBlank := len(line)-len(rest), strings.TrimLeft(rest, blank) == ""
		switch {
		case isBlank:
		case content >= 0 && indent >= content:
			line = "\n"
		case content < 0 && header >= 0 && indent > header:
			if content = indent; len(rest) > shortLine {
				line = line[:indent] + yamltree.Filler + "\n"
			}
		default:
			if header, content = -1, -1; opensBlock(strings.TrimRight(rest, blank)) {
				header = indent + len(rest) - len(strings.TrimLeft(rest, "- "))
				if !strings.Contains(rest, ":") {
					header = indent
				}
			}
		}
		out = append(out, line...)
	}
	return out
}
