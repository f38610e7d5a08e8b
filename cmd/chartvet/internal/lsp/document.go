package lsp

import (
	"slices"
	"sort"
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/source"
)

const byteOrderMark = "\ufeff"

// A document is one state of a file, and converts between places in it. It does not change.
// The protocol counts UTF-16 units and also ends a line at a lone CR; the analyzer counts code points and sees no BOM.
type document struct {
	uri     string
	version *int // nil if the text is the disk's
	text    string
	file    *source.File // the analyzer's view; offsets are into its text
	starts  func() []int // of the protocol's lines in text
}

func newDocument(name, uri string, version *int, text string) *document {
	file := &source.File{Path: name, Text: strings.TrimPrefix(text, byteOrderMark)}
	return &document{uri, version, text, file, sync.OnceValue(func() []int {
		starts := []int{0}
		for i := range len(text) {
			if text[i] == '\n' || text[i] == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
				starts = append(starts, i+1)
			}
		}
		return starts
	})}
}

// changed returns the document after the changes, each of which counts positions in the result of the one before.
func (d *document) changed(version int, changes []contentChange) *document {
	for _, change := range changes {
		text := change.Text
		if r := change.Range; r != nil {
			start, end := d.index(r.Start), d.index(r.End)
			text = d.text[:min(start, end)] + text + d.text[max(start, end):]
		}
		d = newDocument(d.file.Path, d.uri, nil, text)
	}
	return newDocument(d.file.Path, d.uri, &version, d.text)
}

// lines returns those that the protocol counts, with their ends.
func (d *document) lines() []string {
	lines, end := make([]string, len(d.starts())), len(d.text)
	for i, start := range slices.Backward(d.starts()) {
		lines[i], end = d.text[start:end], start
	}
	return lines
}

// index returns a position's place in text. One past the end of its line or of the text is moved back to there.
func (d *document) index(p position) int {
	starts := d.starts()
	if uint64(p.Line) >= uint64(len(starts)) {
		return len(d.text)
	}
	start, units := starts[p.Line], uint32(0)
	for i, r := range d.text[start:] {
		if units += uint32(utf16.RuneLen(r)); units > p.Character || r == '\r' || r == '\n' {
			return start + i
		}
	}
	return len(d.text)
}

func (d *document) markLength() int { return len(d.text) - len(d.file.Text) }

func (d *document) offset(p position) int { return max(0, d.index(p)-d.markLength()) }

func (d *document) position(offset int) position {
	index, starts := offset+d.markLength(), d.starts()
	line := sort.SearchInts(starts, index+1) - 1
	return position{uint32(line), uint32(len(utf16.Encode([]rune(d.text[starts[line]:index]))))}
}

func (d *document) between(start, end int) textRange {
	return textRange{d.position(start), d.position(end)}
}

func (d *document) rangeOf(l analyzer.Location) textRange {
	return d.between(d.file.Offset(l.Line, l.Column), d.file.Offset(l.EndLine, l.EndColumn))
}
