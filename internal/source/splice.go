package source

import (
	"sort"
	"strings"
)

// A Splice builds a file from parts of others, such as a template from Go's string literals. The zero value is empty.
type Splice struct {
	text  strings.Builder
	parts []part
}

// A part starts at an offset of a spliced file, and ends where the next starts.
type part struct {
	offset int
	from   Span
}

// Add appends text that stands for a span. If the two differ in length, places within the text are those of the whole span.
func (s *Splice) Add(text string, from Span) {
	if text != "" || s.parts == nil {
		s.parts = append(s.parts, part{s.text.Len(), from})
		s.text.WriteString(text)
	}
}

// File returns the result, which has the path of its first part. Something must have been added.
func (s *Splice) File() *File {
	return &File{Path: s.parts[0].from.File.Path, Text: s.text.String(), parts: s.parts}
}

// Whole returns the span of all the text.
func (f *File) Whole() Span { return Span{f, 0, len(f.Text)} }

// Written returns where the text of a span was written, which differs only in a spliced file.
func (s Span) Written() Span {
	for s.File.parts != nil {
		first, last := s.File.origin(s.Start), s.File.origin(max(s.Start, s.End-1))
		if s.Start == s.End {
			first.End = first.Start
		} else if last.File == first.File && last.End > first.End {
			first.End = last.End
		}
		s = first
	}
	return s
}

// origin returns what one byte of a spliced file stands for.
func (f *File) origin(offset int) Span {
	i, end := sort.Search(len(f.parts), func(i int) bool { return f.parts[i].offset > offset })-1, len(f.Text)
	if i+1 < len(f.parts) {
		end = f.parts[i+1].offset
	}
	p := f.parts[i]
	if end-p.offset != p.from.End-p.from.Start {
		return p.from
	}
	start := p.from.Start + offset - p.offset
	return Span{p.from.File, start, min(start+1, p.from.End)}
}
