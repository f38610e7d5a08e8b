package yamltree_test

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

// A writer generates what a template might print: mostly proper YAML, with the slips that charts make.
type writer struct {
	fixture
	t    *rapid.T
	keys int
	// A text has block scalars or else comments left of them: Read misses that such a comment ends the block.
	hasBlocks bool
}

// oneIn shrinks towards false.
func (w *writer) oneIn(n int) bool {
	return rapid.Uint32().Draw(w.t, "chance")%uint32(n) == uint32(n-1)
}

func pick[T any](w *writer, options ...T) T { return rapid.SampledFrom(options).Draw(w.t, "option") }

func (w *writer) guard() bdd.Guard {
	return pick(w, w.a, w.b, w.c, w.a.Not(), w.b.Not(), w.And(w.a, w.c), w.Or(w.b, w.c))
}

// newLine starts a line, now and then in the wrong column.
func (w *writer) newLine(column int) string {
	if w.oneIn(40) {
		column = max(0, column+pick(w, -2, -1, 1, 2))
	}
	return "\n" + strings.Repeat(" ", column)
}

// key gives no key twice, as parsers differ on what that means.
func (w *writer) key() value.Value {
	w.keys++
	key := fmt.Sprint("k", w.keys)
	return pick[value.Value](w, key, key, key, `"`+key+`"`, text(key, w.input("name")))
}

func (w *writer) scalar() value.Value {
	if w.oneIn(30) {
		return pick(w, "a: b", `"open`, "*star", "@at", "[open")
	}
	return pick[value.Value](w,
		"word", "two words", "1", "true", `"a: b"`, "'1'", "[]", "{x: 1}", "word # note", "null",
		w.input("name"), w.input("port"), w.input("a"), w.call("quote", w.input("port")), text(`"`, w.input("name"), `"`),
		text(w.input("name"), when(w.guard(), "-more")), w.Pick(w.guard(), "left", 2), when(w.guard(), "word"),
	)
}

// collection prints the lines of a map or a list, some of them only under a guard.
func (w *writer) collection(column, depth int, isList bool) value.Value {
	member := rapid.Custom(func(t *rapid.T) value.Value {
		defer func(outer *rapid.T) { w.t = outer }(w.t)
		w.t = t
		one := func() value.Value { return w.member(column, depth, isList != w.oneIn(40)) }
		switch pick(w, "always", "always", "if", "if", "else", "comment", "include") {
		case "if":
			return when(w.guard(), one())
		case "else":
			g := w.guard()
			return text(when(g, one()), when(g.Not(), one()))
		case "comment":
			if !w.hasBlocks {
				return text(pick(w, "\n# note", "\n      # a: b"), one())
			}
			return text("\n", one())
		case "include":
			return w.call("nindent", column, w.call("trim", when(w.guard(), w.member(0, depth, isList))))
		}
		return one()
	})
	return text(rapid.SliceOfN(member, 1, 3).Draw(w.t, "members")...)
}

func (w *writer) member(column, depth int, isItem bool) value.Value {
	start := w.newLine(column)
	switch {
	case !isItem:
		return text(start, w.key(), ":", w.below(column, depth))
	case depth > 0 && w.oneIn(2):
		return text(start, "- ", w.key(), ": ", w.scalar(), w.collection(column+2, depth-1, false))
	}
	return text(start, "- ", w.scalar())
}

// below prints the value of a key.
func (w *writer) below(column, depth int) value.Value {
	forms := []string{"scalar", "splice", "block", "scalar", "map", "list", "map", "mixed"}
	if depth == 0 {
		forms = forms[:4]
	}
	switch pick(w, forms...) {
	case "map":
		return w.collection(column+2, depth-1, false)
	case "list":
		return w.collection(column+pick(w, 0, 2), depth-1, true)
	case "block":
		if w.hasBlocks {
			return text(" |", w.newLine(column+2), "a: b", when(w.guard(), w.newLine(column+2), "- c"))
		}
	case "splice":
		return w.splice(column+2, w.oneIn(2))
	case "mixed":
		isList := w.oneIn(2)
		return text(w.collection(column+2, 0, isList), w.splice(column+2, isList))
	}
	return text(" ", w.scalar())
}

func (w *writer) splice(column int, isList bool) value.Value {
	v := pick(w, w.input("labels"), w.Pick(w.guard(), table{"m": 1.0, "o": "p"}, table{}))
	if isList {
		v = pick(w, w.input("args"), w.Pick(w.guard(), []any{"p", table{"q": true}}, []any{}))
	}
	return when(pick(w, w.Truthy(v), w.Truthy(v), bdd.True), w.call("nindent", len(w.newLine(column))-1, w.call("toYaml", v)))
}
