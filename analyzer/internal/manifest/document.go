// Package manifest reads Kubernetes documents out of the symbolic output of a file.
package manifest

import (
	"math"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
	"github.com/chartvet/chartvet/internal/source"
)

// A Type is what a document says it is.
type Type struct{ APIVersion, Kind string }

// A Document is an object that a file emits, for the reasonable inputs of Guard.
type Document struct {
	Guard bdd.Guard
	Type
	// At is the apiVersion line, or the kind line if NoKey says that there is none.
	At    source.Span
	NoKey bool
	// Supplied is set if the apiVersion is the user's, and so not known.
	Supplied bool
	KindAt   source.Span
	// From printed the apiVersion. Outer is the node of the file itself that did.
	From, Outer source.Site
}

// readBudget bounds the work on one file.
const readBudget = 2_000_000

// ReadWithin is Read, but returns none if that is too costly.
func ReadWithin(s *value.Space, text *value.Text, g bdd.Guard) (documents []Document) {
	s.Within(readBudget, func() { documents = Read(s, text, g) })
	return documents
}

// Read returns the documents of a text whose kind is known. A list is replaced by its items.
func Read(s *value.Space, text *value.Text, g bdd.Guard) []Document {
	g = s.Reasonable(g)
	top := scanner{Space: s}
	top.scan(text, g)
	documents := assemble(s, top.lines, 0)
	nested := bdd.False
	documents = slices.DeleteFunc(documents, func(d Document) bool {
		if isList(d.Kind) {
			nested = s.Or(nested, d.Guard)
		}
		return isList(d.Kind)
	})
	if top.sawKey && !slices.ContainsFunc(top.lines, func(l line) bool { return strings.Contains(l.text, ":") }) {
		nested = g // the whole file is indented
	}
	if nested == bdd.False {
		return documents
	}
	deep := scanner{Space: s, nested: true}
	deep.scan(text, nested)
	column := math.MaxInt
	for _, l := range deep.lines {
		if at, _, rest := split(l.text); at > 0 && strings.HasPrefix(rest, kindKey) {
			column = min(column, at)
		}
	}
	return append(documents, assemble(s, deep.lines, column)...)
}

func isList(kind string) bool { return strings.HasSuffix(kind, "List") }

// split returns the column of a line's key, whether a dash opens the line, and the line from the key on.
func split(text string) (column int, dash bool, rest string) {
	rest, dash = strings.CutPrefix(strings.TrimLeft(text, " "), "- ")
	rest = strings.TrimLeft(rest, " ")
	return len(text) - len(rest), dash, rest
}

// An assembler pairs the apiVersion lines with the kind lines of one document.
type assembler struct {
	*value.Space
	versions, kinds []line
	opaque          bdd.Guard // where lines that are not known are part of the document
	documents       []Document
}

// assemble reads the documents whose keys stand at a column.
func assemble(s *value.Space, lines []line, column int) []Document {
	a := assembler{Space: s}
	for _, l := range lines {
		at, dash, rest := split(l.text)
		if strings.HasPrefix(l.text, separator) || dash && at <= column {
			a.finish(l.guard)
		}
		if after, ok := strings.CutPrefix(l.text, separator); ok { // Helm splits here whatever follows
			at, rest = 0, strings.TrimLeft(after, " ")
		}
		if l.text = rest; at != column {
			continue
		}
		switch {
		case strings.HasPrefix(rest, apiVersionKey):
			a.versions = append(a.without(a.versions, l.guard), l)
		case strings.HasPrefix(rest, kindKey):
			a.kinds = append(a.without(a.kinds, l.guard), l)
		case strings.HasPrefix(rest, unknownText):
			a.opaque = s.Or(a.opaque, l.guard)
		}
	}
	a.finish(bdd.True)
	return a.documents
}

func (a *assembler) without(lines []line, g bdd.Guard) []line {
	for i := range lines {
		lines[i].guard = a.And(lines[i].guard, g.Not())
	}
	return slices.DeleteFunc(lines, func(l line) bool { return l.guard == bdd.False })
}

// finish ends the document where g holds.
func (a *assembler) finish(g bdd.Guard) {
	for _, kind := range a.kinds {
		name, known := scalar(kind.text)
		rest := a.And(g, kind.guard)
		if !known || name == "" || rest == bdd.False {
			continue
		}
		for _, version := range a.versions {
			both := a.And(rest, version.guard)
			if text, known := scalar(version.text); both != bdd.False {
				a.documents = append(a.documents, Document{
					Guard: both, Type: Type{text, name}, Supplied: !known,
					At: version.start.span(), KindAt: kind.start.span(), From: version.from, Outer: version.outer,
				})
			}
			rest = a.And(rest, both.Not())
		}
		if rest = a.And(rest, a.opaque.Not()); rest != bdd.False {
			a.documents = append(a.documents, Document{
				Guard: rest, Type: Type{Kind: name}, NoKey: true, At: kind.start.span(), KindAt: kind.start.span(), From: kind.from, Outer: kind.outer,
			})
		}
	}
	a.versions, a.kinds, a.opaque = a.without(a.versions, g), a.without(a.kinds, g), a.And(a.opaque, g.Not())
}

// scalar returns the value on a "key: value" line.
func scalar(text string) (v string, known bool) {
	_, v, _ = strings.Cut(text, ":")
	v, _, _ = strings.Cut(v, " #")
	return strings.Trim(strings.TrimSpace(v), `"'`), !strings.Contains(v, unknownText)
}
