package gotrace

import (
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/chartvet/chartvet/internal/source"
)

// FuzzUnquote holds the reader of literals to strconv's, and checks that each byte is placed within the literal.
func FuzzUnquote(f *testing.F) {
	for _, seed := range []string{`""`, `"a\n\"\x80\u00e9é{{ . }}"`, "`a\r\n\\`", `"\q`, "`", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, literal string) {
		var splice source.Splice
		file := &source.File{Text: literal}
		got := unquote(file, 0, &splice)
		want, err := strconv.Unquote(literal)
		if err != nil || !utf8.ValidString(literal) || strings.HasPrefix(literal, "'") {
			return
		}
		text := splice.File()
		if got != want || text.Text != want {
			t.Fatalf("got %q and %q, want %q", got, text.Text, want)
		}
		for i := range len(want) {
			if at := (source.Span{File: text, Start: i, End: i + 1}).Written(); at.File != file || at.Text() != want[i:i+1] && at.Text()[0] != '\\' {
				t.Fatalf("byte %d is placed at %q", i, at.Text())
			}
		}
	})
}
