package objects

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
)

// SyntaxDoubts returns where Helm may refuse a document: if it does not parse, is no map, or is indented, as Helm trims its first line.
func (f *File) SyntaxDoubts() []yamltree.Doubt {
	doubts := slices.Clip(f.Tree.Doubts)
	for _, document := range f.Tree.Documents {
		odd := slices.DeleteFunc(slices.Clone(document.Children), func(e yamltree.Edge) bool {
			isMap := e.Form == yamltree.Entry || e.Kind&value.Map != 0 || e.Form == yamltree.Scalar && e.Sample.Kind == yaml.MappingNode
			return e.Form == yamltree.Hole || e.Column == 0 && isMap
		})
		together := bdd.True
		for _, child := range odd[:min(len(odd), 2)] { // one indented key alone parses
			together = f.space.And(together, child.Guard)
			doubts = append(doubts, yamltree.Doubt{Guard: together, At: child.At})
		}
	}
	return doubts
}

// MayBeBroken reports whether the output of a run on fixed inputs has a document that Helm refuses.
func (f *File) MayBeBroken() bool {
	return f.SyntaxDoubts() != nil && manifest.IsBroken(f.Text)
}
