package source

import (
	"strings"
	"testing"
)

func TestPosition(t *testing.T) {
	for _, test := range []struct {
		marked       string // ^ stands at the offset
		line, column int
	}{
		{"^", 1, 1},
		{"ab^c", 1, 3},
		{"ab^\ncd", 1, 3},
		{"ab\n^cd", 2, 1},
		{"ab\n^", 2, 1},
		{"ab\r\n\r\nc^d", 3, 2},
		{"ab^\r\ncd", 1, 3},
		{"ab\r^\ncd", 1, 4},
		{"\t^a", 1, 2},
		{"größe: ^x", 1, 8},
		{"é\n名前🙂^x", 2, 4},
		{"\xff\xfe^x", 1, 3},
	} {
		before, after, _ := strings.Cut(test.marked, "^")
		file := &File{Text: before + after}
		if line, column := file.Position(len(before)); line != test.line || column != test.column {
			t.Errorf("%q: got %d:%d, want %d:%d", test.marked, line, column, test.line, test.column)
		}
		if got := file.Offset(test.line, test.column); got != len(before) {
			t.Errorf("%q: got the offset %d, want %d", test.marked, got, len(before))
		}
	}
}

func TestLine(t *testing.T) {
	file := &File{Text: "one\r\n\n  três \t\r\nlast"}
	for number, want := range map[int]string{-1: "one", 0: "one", 1: "one", 2: "", 3: "  três \t", 4: "last", 9: "last"} {
		if got := file.Line(number).Text(); got != want {
			t.Errorf("line %d: got %q, want %q", number, got, want)
		}
	}
}

func TestTrimmed(t *testing.T) {
	for text, want := range map[string]string{"": "", " \t\r\n": "", " a b\r\n": "a b", "é": "é"} {
		file := &File{Text: " " + text + " "}
		if got := (Span{file, 1, 1 + len(text)}).Trimmed().Text(); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestContains(t *testing.T) {
	file, twin := &File{Text: "abcdef"}, &File{Text: "abcdef"}
	outer := Span{file, 1, 4}
	for inner, want := range map[Span]bool{outer: true, {file, 2, 3}: true, {file, 0, 2}: false, {file, 3, 5}: false, {twin, 2, 3}: false} {
		if got := outer.Contains(inner); got != want {
			t.Errorf("%d to %d: got %v", inner.Start, inner.End, got)
		}
	}
}
