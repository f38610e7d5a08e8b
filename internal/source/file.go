// Package source holds the text of files, their parse trees, and places in them.
package source

import (
	"sort"
	"strings"
	"sync"
	"unicode/utf8"
)

// A File is one text that findings may point into.
type File struct {
	Path string // as reports show it; empty for text that only exists while rendering
	Text string

	parts      []part // see Splice
	index      sync.Once
	lineStarts []int
	decode     sync.Once
	tails      []int // the offsets of the bytes that start no code point
	scan       sync.Once
	actions    []Span
}

// A Span is a range of bytes in a file. The zero Span is nowhere.
type Span struct {
	File       *File
	Start, End int
}

// Text returns what the span covers.
func (s Span) Text() string { return s.File.Text[s.Start:s.End] }

// Contains reports whether inner lies within s.
func (s Span) Contains(inner Span) bool {
	return s.File == inner.File && s.Start <= inner.Start && inner.End <= s.End
}

// Line returns the number of the span's first line.
func (s Span) Line() int { return sort.SearchInts(s.File.lines(), s.Start+1) }

// Position returns the line and the column in code points of an offset, both from 1.
func (f *File) Position(offset int) (line, column int) {
	starts := f.lines()
	line = sort.SearchInts(starts, offset+1)
	return line, 1 + f.codePointsBefore(offset) - f.codePointsBefore(starts[line-1])
}

// Offset undoes Position. A column past the end of its line gives the place of the line feed.
func (f *File) Offset(line, column int) int {
	at := f.Line(line)
	if strings.HasPrefix(f.Text[at.End:], "\r") {
		at.End++
	}
	first := f.codePointsBefore(at.Start)
	return at.Start + sort.Search(at.End-at.Start, func(i int) bool { return f.codePointsBefore(at.Start+i+1)-first >= column })
}

// codePointsBefore does not count them anew, as a file of JSON may have all its keys on one line.
func (f *File) codePointsBefore(offset int) int {
	f.decode.Do(func() {
		for at := 0; at < len(f.Text); at++ {
			for _, size := utf8.DecodeRuneInString(f.Text[at:]); size > 1; size-- {
				at++
				f.tails = append(f.tails, at)
			}
		}
	})
	return offset - sort.SearchInts(f.tails, offset)
}

// Line returns a line without its ending. Numbers outside the file give the nearest line.
func (f *File) Line(number int) Span {
	starts := f.lines()
	number = min(max(number, 1), len(starts))
	start, end := starts[number-1], len(f.Text)
	if number < len(starts) {
		end = starts[number] - len("\n")
	}
	return Span{f, start, start + len(strings.TrimSuffix(f.Text[start:end], "\r"))}
}

// Trimmed returns the span without the white space at its ends.
func (s Span) Trimmed() Span {
	text := strings.TrimLeft(s.Text(), space)
	s.Start = s.End - len(text)
	s.End = s.Start + len(strings.TrimRight(text, space))
	return s
}

const space = " \t\r\n"

func (f *File) lines() []int {
	f.index.Do(func() {
		f.lineStarts = []int{0}
		for i := range len(f.Text) {
			if f.Text[i] == '\n' {
				f.lineStarts = append(f.lineStarts, i+1)
			}
		}
	})
	return f.lineStarts
}
