package rules

import (
	"slices"

	"github.com/chartvet/chartvet/internal/source"
)

// A Fix is a proposal. A rule answers for the meaning of the rest of the chart; whoever applies it checks that the finding goes.
type Fix struct {
	Title string // a verb phrase
	Edits []Edit
	// Unsafe is set if it may remove what the author wanted, or make an input fail that rendered.
	Unsafe bool
}

// An Edit replaces a span.
type Edit struct {
	At      source.Span
	NewText string
}

// propose adds a fix, unless it has no edits or one lies in text that no file holds.
func (f *Finding) propose(title string, edits ...Edit) {
	if len(edits) > 0 && !slices.ContainsFunc(edits, func(e Edit) bool { return e.At.File.Path == "" }) {
		f.Fixes = append(f.Fixes, Fix{Title: title, Edits: edits})
	}
}

// proposeUnsafe is propose for a fix that may remove what the author wanted, or make an input fail that rendered.
func (f *Finding) proposeUnsafe(title string, edits ...Edit) {
	before := len(f.Fixes)
	if f.propose(title, edits...); len(f.Fixes) > before {
		f.Fixes[before].Unsafe = true
	}
}

func replaceRange(file *source.File, start, end int, text string) Edit {
	return Edit{source.Span{File: file, Start: start, End: end}, text}
}

func insertBefore(at source.Span, text string) Edit {
	return replaceRange(at.File, at.Start, at.Start, text)
}

func insertAfter(at source.Span, text string) Edit {
	return replaceRange(at.File, at.End, at.End, text)
}
