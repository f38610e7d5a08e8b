package source

import (
	"slices"
	"testing"
	"text/template/parse"
)

// sitesOf returns the nodes of a template that pass the test, parents first.
func sitesOf(t *testing.T, text string, test func(parse.Node) bool) (sites []Site) {
	t.Helper()
	template := Parse(&File{Text: text})
	if template.Err != nil {
		t.Fatalf("%q: %s", text, template.Err.Message)
	}
	template.Inspect(func(node parse.Node) {
		if test(node) {
			sites = append(sites, Site{template.File, node})
		}
	})
	return sites
}

func isBranch(node parse.Node) bool { return BranchOf(node) != nil }

func TestSpan(t *testing.T) {
	for _, test := range []struct {
		text string
		kind parse.NodeType
		want []string
	}{
		{"a {{- .x -}} b", parse.NodeText, []string{"a", "b"}},
		{"é {{- .x -}} b", parse.NodeAction, []string{"{{- .x -}}"}},
		{"{{ .a }}{{ .Values.größe.c }}", parse.NodeField, []string{".a", ".Values.größe.c"}},
		{"{{ $v := 1 }}{{ $v }}{{ $v.a.b }}{{ $.Values }}", parse.NodeVariable, []string{"$v", "$v.a.b", "$.Values"}},
		{"{{ ( .a.b ).c.d }}", parse.NodeChain, []string{"( .a.b ).c.d"}},
		{"{{ ((.a).b).c }}", parse.NodeChain, []string{"((.a).b).c", "(.a).b"}},
		{"{{ .a.b  |  default   \"\\x41\" }}", parse.NodeCommand, []string{".a.b", "default   \"\\x41\""}},
		{"{{ not (eq .a (len .b) ) }}", parse.NodeCommand, []string{"not (eq .a (len .b) )", "eq .a (len .b)", "len .b"}},
		{"{{ print (print \")\") }}", parse.NodeCommand, []string{"print (print \")\")", "print \")\""}},
		{"{{ and .a\r\n  0x1F }}", parse.NodeCommand, []string{"and .a\r\n  0x1F"}},
		{"{{ $v := .a.b | quote }}", parse.NodePipe, []string{".a.b | quote"}},
		{"{{ if eq .a \"}}\" }}x{{ end }}", parse.NodeIf, []string{"{{ if eq .a \"}}\" }}"}},
		{"{{ if .a }}{{ else if .b }}{{ end }}", parse.NodeIf, []string{"{{ if .a }}", "{{ else if .b }}"}},
		{"{{ range $k, $v := .a }}{{ break }}{{ end }}", parse.NodeRange, []string{"{{ range $k, $v := .a }}"}},
		{"{{ range .a }}{{- break }}{{ end }}", parse.NodeBreak, []string{"{{- break }}"}},
		{"{{ define \"d\" }}{{ template \"e\" . }}{{ end }}", parse.NodeTemplate, []string{"{{ template \"e\" . }}"}},
	} {
		var got []string
		for _, site := range sitesOf(t, test.text, func(node parse.Node) bool { return node.Type() == test.kind }) {
			got = append(got, site.Span().Text())
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%q:\ngot  %q\nwant %q", test.text, got, test.want)
		}
	}
}

func TestActionOfEveryOperand(t *testing.T) {
	for _, action := range []string{
		`{{- print .a "}}" .b -}}`,
		`{{ print "a\"}}" .b }}`,
		"{{ print `\\` '\"' .b }}",
		"{{ print\r\n  .b\r\n}}",
		`{{ print "{{" .b }}`,
		`{{ tpl "{{ .a }}" .b }}`,
	} {
		for _, site := range sitesOf(t, "{{ 1 }} it's "+action+" {{ 2 }}", func(node parse.Node) bool { return node.Type() == parse.NodeField }) {
			if got := site.Action().Text(); got != action {
				t.Errorf("%s in %q: got %q", site.Node, action, got)
			}
		}
	}
}

func TestElseAction(t *testing.T) {
	for _, test := range []struct{ before, action, after string }{
		{"{{ if .a }}x", "{{ else }}", "y{{ end }}"},
		{"{{ if .a }}x\r\n", "{{- else -}}", "\r\n{{ end }}"},
		{"{{ range .a }}", "{{else}}", "{{ end }}"},
		{"{{ if .a }}{{ if .b }}{{ else }}{{ end }}", "{{ else }}", "{{ end }}"},
		{"{{ if .a }}", "{{ else }}", "{{ if .b }}{{ else }}{{ end }}{{ end }}"},
		{"{{ if .a }}", "{{- else if .b }}", "{{ else }}{{ end }}"},
		{"{{ with .a }}", "{{ else with .b }}", "{{ end }}"},
		{"{{ if .a }}{{/* {{ else }} */}}", "{{ else }}", "{{ end }}"},
	} {
		text := test.before + test.action + test.after
		site := sitesOf(t, text, isBranch)[0]
		if got := site.File.ElseAction(BranchOf(site.Node)); got.Start != len(test.before) || got.Text() != test.action {
			t.Errorf("%q: got %q at %d", text, got.Text(), got.Start)
		}
	}
}

func TestIsChained(t *testing.T) {
	var got []bool
	for _, site := range sitesOf(t, "{{ if .a }}{{- else if .b }}{{ else }}{{ if .c }}{{ end }}{{ end }}", isBranch) {
		got = append(got, site.IsChained())
	}
	if want := []bool{false, true, false}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
