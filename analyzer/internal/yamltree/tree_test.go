package yamltree_test

import (
	"cmp"
	"reflect"
	"testing"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/value"
)

func TestRead(t *testing.T) {
	x := newFixture()
	off, on := x.Defaults, x.Defaults.With(value.Setting{Slot: x.root.Child("a"), Value: true})
	foreign := x.Unknown(value.String)
	for _, row := range []struct {
		name    string
		text    value.Value
		off, on string // the outline, by switch a; on is "" if it is the same
		doubt   bdd.Guard
	}{
		{name: "a block hides what looks like YAML", text: "k: |\n  j: [\n  - x\nl: 1\n", off: "doc(k(| |) l(1!!int))"},
		{name: "a block with indicators", text: "- >-  # folded\n  a: b: c\n- z\n", off: "doc(-(| |) -(z!!str))"},
		{
			name: "a block's line left of its first", text: text("k: |\n", when(x.a, "    deep\n"), "  shallow\n"),
			off: "doc(k(| |))", on: "doc(k(| | |))", doubt: x.a,
		},
		{name: "a long plain scalar", text: "k: some words\n  and more\n", off: "doc(k(some words!!str))"},
		{name: "several documents", text: "k: 1\n---\n# none\n--- # two\nj: 2\n", off: "doc(k(1!!int)) doc(j(2!!int))"},
		{
			name: "an optional separator", text: text("k: 1\n", when(x.a, "---\n"), "j: 2\n"),
			off: "doc(k(1!!int) j(2!!int))", on: "doc(k(1!!int)) doc(j(2!!int))",
		},
		{
			name: "a line with two parents", text: text("k:\n", when(x.a, "j:\n"), "  l: x\n"),
			off: "doc(k(l(x!!str)))", on: "doc(k j(l(x!!str)))",
		},
		{
			name: "an optional dash", text: text("k:\n", x.Pick(x.a, "- ", "  "), "j: 1\n  l: 2\n"),
			off: "doc(k(j(1!!int) l(2!!int)))", on: "doc(k(-(j(1!!int) l(2!!int))))",
		},
		{name: "a lost line break", text: text("k: x", when(x.a.Not(), "\n"), "j: 1\n"), off: "doc(k(x!!str) j(1!!int))", on: "doc(k(?))", doubt: x.a},
		{name: "an item among entries", text: text("k: 1\n", when(x.a, "- x\n")), off: "doc(k(1!!int))", on: "doc(k(1!!int -(x!!str)))", doubt: x.a},
		{name: "a merge key is a hole", text: "k:\n  <<: {j: 1}\n", off: "doc(k(<<(!!map) ?))", doubt: bdd.True},
		{name: "unknown text is a made-up word", text: text("k:\n  ", when(x.a, x.Concat("j: ", foreign)), "\n"), off: "doc(k)", on: "doc(k(j(unknown0!!str)))"},
	} {
		t.Run(row.name, func(t *testing.T) {
			tree := x.reader.Read(row.text, bdd.True)
			for in, want := range map[*value.Assignment]string{off: row.off, on: cmp.Or(row.on, row.off)} {
				if got := outline(in, tree.Documents, ownChildren); got != want {
					t.Errorf("with a=%v, got %s, want %s", in == on, got, want)
				}
			}
			if got := x.doubted(tree); got != row.doubt {
				t.Errorf("doubted with a off: %v, with a on: %v", holds(off, got), holds(on, got))
			}
		})
	}
}

func TestMembersOpenSplices(t *testing.T) {
	x := newFixture()
	spliced := x.NewRecord(nil, map[string]value.Entry{"j": {Present: x.a, Value: 1.0}, "l": {Present: bdd.True, Value: []any{"x"}}}, false)
	tree := x.reader.Read(text("k:", x.call("nindent", 2, x.call("toYaml", spliced)), "\n"), bdd.True)
	for _, in := range x.assignments {
		want := "doc(k(splice l(splice -(x!!str))))"
		if holds(in, x.a) {
			want = "doc(k(splice j(1!!int) l(splice -(x!!str))))"
		}
		if got := outline(in, tree.Documents, x.reader.Members); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// TestDecode looks at guards, since a Decode that left all to the real function would evaluate rightly too.
func TestDecode(t *testing.T) {
	x := newFixture()
	for _, row := range []struct {
		name string
		text value.Value
		k    any
		is   bdd.Guard
	}{
		{"an optional key", text("j: 1\n", when(x.a, "k: x\n")), "x", x.a},
		{"the later of two keys", text("k: x\n", when(x.a, "k: z\n")), "x", x.a.Not()},
		{"an input", text("k: ", x.input("name")), "db", x.Equals(x.input("name"), "db")},
		{"numbers are floats", text("k: ", x.Pick(x.a, 1, 2)), 1.0, x.a},
		{"toYaml and back", x.call("toYaml", x.Pick(x.a, table{"k": 1}, table{"k": "1"})), 1.0, x.a},
		{"only the first document", text(when(x.a, "j: 1\n"), "---\nk: x\n"), "x", x.a.Not()},
		{"beside a block", text("j: |\n  text\n", when(x.a, "k: x\n")), "x", x.a},
	} {
		if got := x.Equals(x.Field(x.call("fromYaml", row.text), "k"), row.k); got != row.is {
			t.Errorf("%s: k is %v under the wrong guard", row.name, row.k)
		}
	}
}

func TestDecodeOfList(t *testing.T) {
	x := newFixture()
	decoded := x.call("fromYamlArray", text(when(x.a, "- x\n"), when(x.b, "- k: 1\n")))
	for i, want := range [][]any{{}, {"x"}, {table{"k": 1.0}}, {"x", table{"k": 1.0}}} {
		if got, err := x.assignments[i].Eval(decoded); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v (%v), want %v", got, err, want)
		}
	}
	if x.Truthy(decoded) != x.Or(x.a, x.b) {
		t.Error("it has items under the wrong guard")
	}
}
