package objects

import (
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/analyzer/internal/yamltree"
	"github.com/chartvet/chartvet/internal/source"
)

// A Field is what stands at one path of a document, for all inputs. Its questions answer with the guard under which the answer is surely yes.
type Field struct {
	Doc    *Document
	Parent *Field // nil for the document itself
	Key    string // empty for an item
	// Within holds where its parent is there.
	Within bdd.Guard

	forms []yamltree.Edge // their guards imply Within, and exclude each other
	// hidden holds where it may be among the members that are not known.
	hidden bdd.Guard
}

// A Word is what a field reads as where a guard holds.
type Word = yamltree.Reading

func (f *Field) space() *value.Space { return f.Doc.File.space }

func (f *Field) contents(form yamltree.Edge) *yamltree.Contents {
	return f.Doc.File.reader.Contents(form.Node)
}

func (f *Field) where(test func(*yamltree.Contents) bdd.Guard) (g bdd.Guard) {
	s := f.space()
	for _, form := range f.forms {
		g = s.Or(g, s.And(form.Guard, test(f.contents(form))))
	}
	return g
}

// There holds where its key or its dash is printed.
func (f *Field) There() bdd.Guard {
	return f.where(func(*yamltree.Contents) bdd.Guard { return bdd.True })
}

// Set holds where it is there and not null.
func (f *Field) Set() bdd.Guard {
	return f.where(func(c *yamltree.Contents) bdd.Guard { return c.Set })
}

// Unset holds where its parent lacks it, or it is null.
func (f *Field) Unset() bdd.Guard { return f.space().And(f.Within, f.Absent()) }

// Absent is Unset, whether its parent is there or not.
func (f *Field) Absent() bdd.Guard { return f.space().Or(f.Set(), f.hidden).Not() }

// Unseen holds where it may have members that are not known.
func (f *Field) Unseen() bdd.Guard {
	return f.space().Or(f.hidden, f.where(func(c *yamltree.Contents) bdd.Guard { return c.Unseen }))
}

// Filled holds where it has a member that is known.
func (f *Field) Filled() (g bdd.Guard) {
	s := f.space()
	for _, form := range f.forms {
		for _, member := range f.contents(form).Members {
			g = s.Or(g, s.And(form.Guard, member.Guard))
		}
	}
	return g
}

// IsCollection reports whether it is a map or a list on some input.
func (f *Field) IsCollection() bool {
	return slices.ContainsFunc(f.forms, func(form yamltree.Edge) bool { return f.contents(form).IsCollection })
}

// Lacks holds where its parent is there, and it has no entry with a key, not even a null one.
func (f *Field) Lacks(key string) bdd.Guard {
	s, entry := f.space(), f.Get(key)
	return s.And(f.Within, s.Or(entry.There(), entry.hidden).Not())
}

// Empty holds where its parent is there, and it has no members.
func (f *Field) Empty() bdd.Guard {
	s := f.space()
	return s.And(f.Within, s.Or(f.Filled(), f.Unseen()).Not())
}

// Get returns the field below a path of keys. Of two equal keys, the later one counts.
func (f *Field) Get(keys ...string) *Field {
	if len(keys) == 0 {
		return f
	}
	s, child := f.space(), &Field{Doc: f.Doc, Parent: f, Key: keys[0], Within: f.Set(), hidden: f.Unseen()}
	for _, form := range f.forms {
		rest, members := form.Guard, f.contents(form).Members
		s.Spend(1 + len(members)/8)
		for i := len(members) - 1; i >= 0 && rest != bdd.False; i-- {
			if key, _ := members[i].Key.(string); key != child.Key {
				continue
			}
			if g := s.And(rest, members[i].Guard); g != bdd.False {
				child.forms, rest, child.hidden = append(child.forms, yamltree.Edge{Guard: g, Node: members[i].Node}), s.And(rest, g.Not()), s.And(child.hidden, g.Not())
			}
		}
	}
	return child.Get(keys[1:]...)
}

// Keys returns those that it can have, in the order of the text.
func (f *Field) Keys() (keys []string) {
	for _, form := range f.forms {
		for _, member := range f.contents(form).Members {
			if key, ok := member.Key.(string); ok && !slices.Contains(keys, key) {
				keys = append(keys, key)
			}
		}
		f.space().Spend(len(keys) * len(keys) / 64)
	}
	return keys
}

// Computed returns the entries whose keys the chart makes up, such as from the release's name.
func (f *Field) Computed() (entries []*Field) {
	s := f.space()
	for _, form := range f.forms {
		for _, child := range form.Children {
			for _, key := range f.Doc.File.reader.ComputedKeys(child.Node) {
				g := s.And(s.And(form.Guard, child.Guard), key.Guard)
				node := *child.Node
				for node.At.Outer != nil { // the helper that gives its start is not at fault
					node.At = *node.At.Outer
				}
				entries = append(entries, &Field{Doc: f.Doc, Parent: f, Key: value.Print(key.Value), Within: g, forms: []yamltree.Edge{{Guard: g, Node: &node}}})
			}
		}
	}
	return entries
}

// Items returns those of a list.
func (f *Field) Items() (items []*Field) {
	s := f.space()
	for _, form := range f.forms {
		for _, member := range f.contents(form).Members {
			if g := s.And(form.Guard, member.Guard); member.Form == yamltree.Item && g != bdd.False {
				items = append(items, &Field{Doc: f.Doc, Parent: f, Within: g, forms: []yamltree.Edge{{Guard: g, Node: member.Node}}})
			}
		}
	}
	return items
}

// All returns the fields that can be there at a path such as "volumes[].secret".
func (f *Field) All(path string) (all []*Field) {
	if f.forms == nil {
		return nil
	} else if path == "" {
		return []*Field{f}
	}
	step, rest, _ := strings.Cut(path, ".")
	key, isList := strings.CutSuffix(step, "[]")
	if !isList {
		return f.Get(key).All(rest)
	}
	for _, item := range f.Get(key).Items() {
		all = append(all, item.All(rest)...)
	}
	return all
}

// Children returns its items and its members.
func (f *Field) Children() []*Field {
	children := f.Items()
	for _, key := range f.Keys() {
		children = append(children, f.Get(key))
	}
	return children
}

// Leaves returns the fields at and below it that have no members.
func (f *Field) Leaves() (leaves []*Field) {
	children := f.Children()
	for _, child := range children {
		leaves = append(leaves, child.Leaves()...)
	}
	if children == nil {
		return []*Field{f}
	}
	return leaves
}

// Words returns the scalars that it can be.
func (f *Field) Words() (words []Word) {
	s := f.space()
	for _, form := range f.forms {
		for _, word := range f.Doc.File.reader.Readings(form.Node) {
			if word.Guard = s.And(word.Guard, form.Guard); word.Guard != bdd.False {
				words = append(words, word)
			}
		}
	}
	return words
}

// Where holds where it is a scalar that passes a test.
func (f *Field) Where(test func(text string) bool) (g bdd.Guard) {
	for _, word := range f.Words() {
		if test(word.Value) {
			g = f.space().Or(g, word.Guard)
		}
	}
	return g
}

// Is holds where it is one of the texts.
func (f *Field) Is(texts ...string) bdd.Guard {
	return f.Where(func(text string) bool { return slices.Contains(texts, text) })
}

// IsNot holds where the chart makes it another text than those, and not the empty one.
func (f *Field) IsNot(texts ...string) bdd.Guard {
	return f.Where(func(text string) bool {
		return text != "" && !yamltree.IsSupplied(text) && !slices.Contains(texts, text)
	})
}

// Blank holds where it is unset or the empty text, which the server mostly takes alike.
func (f *Field) Blank() bdd.Guard { return f.space().Or(f.Unset(), f.Is("")) }

// Given holds where it is a text that is not empty, or a collection.
func (f *Field) Given() bdd.Guard {
	return f.space().Or(f.IsNot(), f.where(func(c *yamltree.Contents) bdd.Guard { return f.space().And(c.Set, bdd.Of(c.IsCollection)) }))
}

// MayBe holds where it is a text, or might be for all that is known.
func (f *Field) MayBe(text string) bdd.Guard {
	s := f.space()
	return s.Or(f.hidden, s.And(f.Set(), f.Where(func(other string) bool { return other != text }).Not()))
}

// MayBeTrue holds where it is, in any spelling of YAML 1.1, or might be.
func (f *Field) MayBeTrue() bdd.Guard {
	return f.space().Or(f.MayBe("true"), f.Is("True", "TRUE", "yes", "Yes", "YES", "y", "Y", "on", "On", "ON"))
}

// Path returns the keys that lead to it, as in spec.containers[].name.
func (f *Field) Path() string {
	switch {
	case f.Parent == nil:
		return ""
	case f.Key == "":
		return f.Parent.Path() + "[]"
	case f.Parent.Parent == nil:
		return f.Key
	}
	return f.Parent.Path() + "." + f.Key
}

// At returns where it is printed in an assignment, or in any if that is nil. If it is not, that is where its nearest holder is.
func (f *Field) At(a *value.Assignment) yamltree.Origin {
	for _, form := range f.forms {
		holds := a == nil
		if a != nil {
			holds, _ = a.Holds(form.Guard)
		}
		if holds && f.Parent != nil {
			return form.At
		}
	}
	if f.Parent == nil {
		return f.Doc.kindAt
	}
	return f.Parent.At(a)
}

// HasOnePlace reports whether At gives the same in each assignment that has the field.
func (f *Field) HasOnePlace() bool { return len(f.forms) == 1 }

// Source returns the node of a helper that prints its value in an assignment, or nowhere.
func (f *Field) Source(a *value.Assignment) (from source.Site) {
	f.walk(func(e yamltree.Edge) {
		if holds, _ := a.Holds(e.Guard); !holds || e.Form != yamltree.Scalar {
			return
		}
		for _, v := range e.Prints() {
			if text, ok := v.(*value.Text); ok {
				for _, piece := range text.Pieces {
					if holds, _ := a.Holds(piece.Guard); holds && piece.Value != "" {
						from = piece.At
					}
				}
			}
		}
	})
	return from
}

// Bare returns an input that is all of its value and has no quotes, the action that prints that, and where it does. The input may be nil.
func (f *Field) Bare() (_ *value.Slot, action source.Site, g bdd.Guard) {
	for _, form := range f.forms {
		for _, child := range form.Children {
			if slot, where := child.Bare(); slot != nil {
				return slot, child.At.Site, f.space().And(form.Guard, f.space().And(child.Guard, where))
			}
		}
	}
	return nil, source.Site{}, bdd.False
}

// Printed returns the inputs whose content it holds, at any depth.
func (f *Field) Printed() (slots []*value.Slot) {
	for _, v := range f.Prints() {
		slots = append(slots, f.space().Operands(v)...)
	}
	return slots
}

// Prints returns the frozen values that it is made of, at any depth.
func (f *Field) Prints() (values []value.Value) {
	f.walk(func(e yamltree.Edge) { values = append(values, e.Prints()...) })
	return values
}

// Inputs returns those that have a say in it: in what it holds, or in whether that is there.
func (f *Field) Inputs() []*value.Slot {
	all := &value.Text{}
	f.walk(func(e yamltree.Edge) {
		all.Pieces = append(all.Pieces, value.Piece{Guard: e.Guard, Value: value.ListOf(e.Prints())})
	})
	slots, _ := f.space().Influences(all)
	return slots
}

func (f *Field) walk(visit func(yamltree.Edge)) {
	var descend func([]yamltree.Edge)
	descend = func(edges []yamltree.Edge) {
		for _, e := range edges {
			f.space().Spend(1)
			visit(e)
			descend(e.Children)
		}
	}
	descend(f.forms)
}
