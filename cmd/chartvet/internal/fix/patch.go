package fix

import (
	"cmp"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/internal/source"
)

// A splice is an edit in bytes.
type splice struct {
	start, end int
	text       string
}

// A patch is the splices of one file, in order.
type patch []splice

// patchesOf sorts edits by file. It fails if they overlap, or touch what the user does not maintain.
func patchesOf(edits []analyzer.Edit, files map[string]file) (patches map[string]patch, ok bool) {
	patches = map[string]patch{}
	for _, edit := range edits {
		at := edit.Location
		f, known := files[at.File]
		if !known || f.foreign {
			return nil, false
		}
		patches[at.File] = append(patches[at.File], splice{startOf(f.File, at), f.Offset(at.EndLine, at.EndColumn), edit.NewText})
	}
	for _, p := range patches {
		slices.SortStableFunc(p, func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end) })
		done := 0
		for _, s := range p {
			if s.start < done || s.end < s.start {
				return nil, false
			}
			done = s.end
		}
	}
	return patches, true
}

func startOf(f *source.File, at analyzer.Location) int { return f.Offset(at.Line, at.Column) }

func (p patch) apply(text string) string {
	var b strings.Builder
	done := 0
	for _, s := range p {
		b.WriteString(text[done:s.start] + s.text)
		done = s.end
	}
	return b.String() + text[done:]
}

// follow returns the range of offsets that an offset may have become. It is wider than a point only where a splice touches it.
func (p patch) follow(offset int) (first, last int) {
	first, last = offset, offset
	for _, s := range p {
		growth := len(s.text) - (s.end - s.start)
		if s.end < offset {
			first, last = first+growth, last+growth
		} else if s.start <= offset {
			first, last = first-(offset-s.start), last+len(s.text)-(offset-s.start)
		}
	}
	return first, last
}
