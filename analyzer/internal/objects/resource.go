package objects

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/source"
)

// A Resource is one object that a file can emit, in all its forms. The iterations of a loop count as one.
type Resource struct {
	File  *File
	Entry *eval.Definition
	Kind  string
	Guard bdd.Guard
	Forms []Object
}

// At returns where the resource is written: its first kind line, or what includes that.
func (r *Resource) At() source.Span {
	if at := r.Forms[0].KindAt; at.File == r.Entry.File {
		return at
	}
	return r.Forms[0].Outer.Span()
}

// Is reports whether a document of the same file, perhaps of another run, is a form of the resource.
func (r *Resource) Is(d Object) bool {
	return d.Kind == r.Kind && slices.ContainsFunc(r.Forms, func(form Object) bool {
		// A run on fixed inputs joins what a helper prints, so there only the file's own node is known.
		return form.Outer == d.Outer && (form.KindAt == d.KindAt || form.KindAt.File != r.Entry.File)
	})
}

// Places returns which of the objects of its kind in the output of a run on fixed inputs are the resource.
func (r *Resource) Places(s *value.Space, text *value.Text) (indexes []int) {
	for i, d := range slices.DeleteFunc(Emitted(s, r.Entry, text), func(d Object) bool { return d.Kind != r.Kind }) {
		if r.Is(d) {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// Documents returns one for each form.
func (r *Resource) Documents() []*Document {
	f := *r.File
	f.Objects = r.Forms
	return Index{&f}.Release(f.space, nil, "").Documents
}

// Resources returns them by file. Objects of one kind that exclude each other are one resource.
func (index Index) Resources() (all []*Resource) {
	for _, output := range index {
		s := output.space
		var written []*Resource
		for _, d := range output.Objects {
			i := slices.IndexFunc(written, func(r *Resource) bool {
				first := r.Forms[0]
				return r.Kind == d.Kind && first.KindAt == d.KindAt && (d.KindAt.File == output.Entry.File || first.Outer == d.Outer)
			})
			if i < 0 {
				i, written = len(written), append(written, &Resource{File: output, Entry: output.Entry, Kind: d.Kind})
			}
			written[i].Guard, written[i].Forms = s.Either(written[i].Guard, d.Guard), append(written[i].Forms, d)
		}
		first := len(all)
		for _, r := range written {
			if i := slices.IndexFunc(all[first:], func(o *Resource) bool { return o.Kind == r.Kind && !s.Overlap(o.Guard, r.Guard) }); i >= 0 {
				twin := all[first+i]
				twin.Guard, twin.Forms = s.Either(twin.Guard, r.Guard), append(twin.Forms, r.Forms...)
			} else {
				all = append(all, r)
			}
		}
	}
	slices.SortStableFunc(all, func(a, b *Resource) int { return strings.Compare(a.Entry.File.Path, b.Entry.File.Path) })
	return all
}
