package source_test

import (
	"slices"
	"strings"
	"testing"
	"text/template/parse"

	"github.com/chartvet/chartvet/internal/source"
)

// FuzzWithBraces checks that what Go parses with other delimiters parses too, with the same fields at the same places.
func FuzzWithBraces(f *testing.F) {
	f.Add(`{{ a + b }}{[[ .A ]]} [[- printf "]]" .B -]] [[/* ]] */]]`, "[[", "]]")
	f.Add("<% if .A %>{<% .Long %><% end %>", "<%", "%>")
	f.Add("${.A} ${", "${", "}")
	f.Add("{{{.A}}", "{{{", "")
	f.Fuzz(func(t *testing.T, text, left, right string) {
		file := &source.File{Text: text}
		got := source.Parse(source.WithBraces(file, left, right))
		if whole := got.Whole().Written(); !file.Whole().Contains(whole) {
			t.Fatalf("it is placed at %d to %d", whole.Start, whole.End)
		}
		want := parse.New("want")
		want.Mode = parse.SkipFuncCheck
		if _, err := want.Parse(text, left, right, map[string]*parse.Tree{}); err != nil || strings.Trim(left+right, "[]{}<>%#@!") != "" && left != "${" {
			return // other delimiters may also be part of an operand
		}
		if got.Err != nil {
			if !got.Err.PastLimit {
				t.Fatal(got.Err.Message)
			}
			return
		}
		fields := func(in *source.File, body *parse.ListNode) (starts []int) {
			source.Inspect(body, func(node parse.Node) {
				if node.Type() == parse.NodeField {
					starts = append(starts, source.Site{File: in, Node: node}.Span().Written().Start)
				}
			})
			return starts
		}
		if a, b := fields(got.File, got.Body), fields(file, want.Root); !slices.Equal(a, b) {
			t.Fatalf("fields at %v, want %v", a, b)
		}
	})
}
