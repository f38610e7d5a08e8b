// Package objects is the index of what a release can emit, and the queries on it. All are answered from the guarded trees.
package objects

import (
	"slices"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/budget"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/kube"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
	"github.com/chartvet/chartvet/internal/source"
)

// An Object is a form of something that a file emits. A list is replaced by its items.
type Object struct {
	Guard bdd.Guard
	kube.Type
	Root *yamltree.Node
	// At is the apiVersion line, or the kind line if NoKey says that there is none.
	At    source.Span
	NoKey bool
	// Supplied is set if the apiVersion is the user's, and so not known.
	Supplied bool
	KindAt   source.Span
	// From printed the apiVersion. Outer is the node of the file itself that did.
	From, Outer source.Site

	kindOrigin yamltree.Origin
}

// A File is the output of one template, read as YAML.
type File struct {
	eval.Output
	Tree *yamltree.Tree // empty if reading it was given up
	// Objects lists those whose kind is known.
	Objects []Object

	space  *value.Space
	reader *yamltree.Reader
	unread bool
	unseen *bdd.Guard
}

// An Index has the files that Helm takes manifests from, in the order in which it runs them.
type Index []*File

// Read returns the index of some outputs.
func Read(s *value.Space, outputs ...eval.Output) Index {
	return ReadWith(s, yamltree.NewReader(s), outputs)
}

// ReadWith does so with a reader of that space.
func ReadWith(s *value.Space, reader *yamltree.Reader, outputs []eval.Output) (index Index) {
	for _, output := range outputs {
		if output.Entry.IsNotes() {
			continue
		}
		f := &File{Output: output, Tree: &yamltree.Tree{}, space: s, reader: reader}
		f.unread = !s.Try(budget.Reading, budget.Tree, func() {
			f.Tree = reader.Read(output.Text, output.Guard)
			for _, document := range f.Tree.Documents {
				f.addObjects(document)
			}
		})
		index = append(index, f)
	}
	return index
}

// IsUnread reports whether reading the file was given up.
func (f *File) IsUnread() bool { return f.unread }

// Emitted returns the objects in the output of a run on fixed inputs, which may be nil.
func Emitted(s *value.Space, entry *eval.Definition, text *value.Text) (all []Object) {
	if text == nil {
		return nil
	}
	for _, f := range Read(s, eval.Output{Entry: entry, Guard: bdd.True, Text: text}) {
		all = slices.DeleteFunc(f.Objects, func(o Object) bool { return o.Guard != bdd.True })
	}
	return all
}

// Documents counts the documents, and those of them whose own text is read, and that have no hole at their top level or that of their items.
func (index Index) Documents() (all, read int) {
	for _, f := range index {
		all += len(f.Tree.Documents) + int(bdd.Of(f.unread))
		for _, document := range f.Tree.Documents {
			read += int(bdd.Of(!document.HasUnread && !slices.ContainsFunc(document.Children, hidesObject)))
		}
	}
	return all, read
}

func hidesObject(e yamltree.Edge) bool {
	return e.Form == yamltree.Hole || (e.Key == "items" || e.Form == yamltree.Item) && slices.ContainsFunc(e.Children, hidesObject)
}

// A line is an entry with one of the texts that it can have.
type line struct {
	yamltree.Spelling
	entry *yamltree.Node
}

// linesOf returns what a map has under a key. Of two entries, the later one counts.
func (f *File) linesOf(members []yamltree.Edge, key string, g bdd.Guard) (lines []line) {
	s := f.space
	for _, member := range slices.Backward(members) {
		here := s.And(g, member.Guard)
		if member.Key != key || here == bdd.False {
			continue
		}
		var forms []line
		for _, spelling := range f.reader.Spellings(member.Node, func(t *value.Term) []any { return f.ownValues(t, key == "kind") }) {
			if spelling.Guard = s.And(spelling.Guard, here); spelling.Guard != bdd.False {
				forms = append(forms, line{spelling, member.Node})
			}
		}
		lines, g = append(forms, lines...), s.And(g, here.Not())
	}
	return lines
}

// ownValues returns what counts of an apiVersion or a kind that comes from values: the chart's own default,
// and for a kind whatever the chart tests for. Users supply proper ones.
func (f *File) ownValues(t *value.Term, isKind bool) (values []any) {
	theirs := slices.ContainsFunc(f.space.Operands(t), func(slot *value.Slot) bool {
		return slot.Invented || slot.Parent != nil && slot.Parent.Parent != nil && !value.IsTrue(slot.Parent.Default)
	})
	if preset, err := f.space.Defaults.Eval(t); err == nil && !theirs {
		values = append(values, preset)
	}
	if t.Slot != nil && isKind {
		values = append(values, t.Slot.Literals...)
	}
	return values
}

func (f *File) addObjects(root yamltree.Edge) {
	s, members := f.space, f.reader.Contents(root.Node).Members
	for _, kind := range f.linesOf(members, "kind", root.Guard) {
		switch {
		case kind.IsMadeUp || kind.Text == "":
			continue
		case kube.IsList(kind.Text) && (kind.Text == "List" || slices.ContainsFunc(members, func(e yamltree.Edge) bool { return e.Key == "items" })):
			first := len(f.Objects)
			if f.addItems(members, kind.Guard); kind.Text != "List" { // its items need no apiVersion, and in a custom kind they may be mere data
				f.Objects = append(f.Objects[:first], slices.DeleteFunc(f.Objects[first:], func(o Object) bool { return o.NoKey })...)
			}
			continue
		}
		o, rest := Object{Root: root.Node, KindAt: kind.entry.At.Span(), kindOrigin: kind.entry.At}, kind.Guard
		for _, version := range f.linesOf(members, "apiVersion", kind.Guard) {
			o.Guard, o.Type, o.Supplied = version.Guard, kube.Type{APIVersion: version.Text, Kind: kind.Text}, version.IsMadeUp
			o.At, o.From, o.Outer = version.entry.At.Span(), version.From.Site, version.From.Outermost()
			f.Objects, rest = append(f.Objects, o), s.And(rest, version.Guard.Not())
		}
		if o.Guard = s.And(rest, f.reader.Open(root.Node).Not()); o.Guard != bdd.False {
			o.Type, o.Supplied, o.NoKey = kube.Type{Kind: kind.Text}, false, true
			o.At, o.From, o.Outer = o.KindAt, kind.From.Site, kind.From.Outermost()
			f.Objects = append(f.Objects, o)
		}
	}
}

func (f *File) addItems(members []yamltree.Edge, g bdd.Guard) {
	for _, items := range members {
		if items.Key != "items" {
			continue
		}
		for _, item := range f.reader.Contents(items.Node).Members {
			if item.Guard = f.space.And(g, f.space.And(items.Guard, item.Guard)); item.Form == yamltree.Item && item.Guard != bdd.False {
				f.addObjects(item)
			}
		}
	}
}
