package given

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/chartvet/chartvet/internal/source"
	"github.com/chartvet/chartvet/internal/written"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func file(name, text string) *Layer { return must(File(name, []byte(text))) }

func inline(text string, path ...string) *Layer {
	return must(Inline(must(written.Documents(&source.File{Path: "f", Text: text}))[0].Get(path...)))
}

func place(s Stack, path string) string {
	o, found := s.Find(strings.Split(path, ".")...)
	if !found || o.Key.File == nil {
		return o.Argument
	}
	line, column := o.Key.File.Position(o.Key.Start)
	return fmt.Sprintf("%s:%d:%d %s=%s", o.Key.File.Path, line, column, o.Key.Text(), o.Value.Text())
}

func TestPlaces(t *testing.T) {
	utf16 := must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String("a:\n  b: 1.30\n"))
	for name, c := range map[string]struct {
		layer *Layer
		want  string
	}{
		"CRLF and BOM":   {file("f", "\ufeffa:\r\n  b: 1.30 # note\r\n"), "f:2:3 b=1.30"},
		"UTF-16":         {file("f", utf16), "f:2:3 b=1.30"},
		"JSON":           {file("f", `{"é": 1, "a": {"b": "x\"y", "c": 2}}`), `f:1:16 "b"="x\"y"`},
		"documents":      {file("f", "a: {b: 1}\n---\n---\na: {b: 2}\n---\na: {c: 3}\n"), "f:4:5 b=2"},
		"alias":          {file("f", "x: &x\n  b: &n no\na: *x\n"), "f:2:3 b=no"},
		"merge keys":     {file("f", "x: &x {b: 1}\nz: &z {b: 2}\na:\n  <<: [*x, *z]\n"), "f:1:8 b=1"},
		"empty":          {file("f", "# nothing\n"), ""},
		"nested":         {inline("name: &n shop\nvalues:\n  a:\n    b: *n\n", "values"), "f:4:5 b=*n"},
		"block":          {inline("helm:\r\n  values: |\r\n\r\n    a:\r\n      b: 'it''s'\r\n", "helm", "values"), "f:5:7 b='it''s'"},
		"quoted string":  {inline(`values: "a: {b: 1}"`, "values"), `f:1:9 "a: {b: 1}"="a: {b: 1}"`},
		"argument":       {must(Argument(Set, "a.b=1")), "--set a.b=1"},
		"with a secret":  {must(Argument(Set, "password=hunter2,a.b=1")), "--set password=REDACTED"},
		"replaced above": {file("f", "a: {b: 1}\n---\na: 2\n"), ""},
	} {
		if got := place(must(NewStack(c.layer)), "a.b"); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestLaterLayersWin(t *testing.T) {
	base := file("base", "a: {b: 1, c: 2}\nd: {e: 1}\nlist: [p, q]\n")
	s := must(NewStack(base, file("prod", "a: {b: 3}\nd: 1\nd: 2\n"), must(Argument(Set, "list[1]=r"))))
	want := map[string]any{"a": map[string]any{"b": 3.0, "c": 2.0}, "d": 2.0, "list": []any{"p", "r"}}
	if diff := cmp.Diff(want, s.Values()); diff != "" {
		t.Error(diff)
	}
	if got := must(NewStack(base)).Values()["list"]; !cmp.Equal(got, []any{"p", "q"}) {
		t.Errorf("the argument changed the file's list to %v", got)
	}
	for path, want := range map[string]string{"a.b": "prod:1:5 b=3", "a.c": "base:1:11 c=2", "d.e": "", "list.[0]": "base:3:8 p=p", "list.[1]": "--set list[1]=r"} {
		if got := place(s, path); got != want {
			t.Errorf("%s: got %q, want %q", path, got, want)
		}
	}
	var keys []string
	for _, k := range s.Keys() {
		keys = append(keys, strings.Join(k.Path, ".")+map[bool]string{true: "!"}[k.Wins]+map[bool]string{true: "2"}[k.Repeats.File != nil])
	}
	if got, want := strings.Join(keys, " "), "a a.b a.c! d d.e list a! a.b! d d!2 list!"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnchorsAndSecrets(t *testing.T) {
	s := must(NewStack(file("f", "x: {used: &u 1}\nz: &idle 2\nb: *u\ndb: {password: p, existingSecret: s}\nenv: [{name: API_TOKEN, value: t}]\n")))
	for path, want := range map[string][2]bool{
		"x": {true, false}, "z": {}, "b": {}, "db.password": {false, true}, "db.existingSecret": {}, "env.[0].value": {false, true}, "env.[0].name": {},
	} {
		if o, _ := s.Find(strings.Split(path, ".")...); [2]bool{o.HoldsAnchor, o.IsSecret} != want {
			t.Errorf("%s: anchor %v, secret %v", path, o.HoldsAnchor, o.IsSecret)
		}
	}
}

func TestLaterLayerSettlesUnknown(t *testing.T) {
	s := must(NewStack(file("f", "early: 1\n"), Unknowable(nil), file("g", "a: {b: 1}\n")))
	if !s.IsUnknown("early") || !s.IsUnknown("a", "c") || s.IsUnknown("a", "b") {
		t.Error("only what is given after the unknown layer should be known")
	}
	s = must(NewStack(Unknowable([]string{"a", "b"})))
	if s.IsUnknown("a") || !s.HoldsUnknown("a") || s.HoldsUnknown("a", "c") {
		t.Error("only a.b should be unknown")
	}
}
