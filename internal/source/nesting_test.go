package source

import (
	"strings"
	"testing"
	"text/template/parse"
)

func TestNesting(t *testing.T) {
	for name, shape := range map[string]struct{ before, open, middle, close, after string }{
		"if":               {"", "{{ if 1 }}", "", "{{ end }}", ""},
		"tight":            {"", "{{-\nwith(1)}}", "", "{{end -}}", ""},
		"range":            {"", "{{ range 1 }}{{ else }}", "", "{{ end }}", ""},
		"else if":          {"{{ if 1 }}", "{{ else if 1 }}", "", "", "{{ end }}"},
		"else with":        {"{{ with 1 }}", "{{ else with 1 }}", "", "", "{{ end }}"},
		"parentheses":      {"{{ ", "(", "1", ")", " }}"},
		"pipeline":         {"{{ 1 ", "| f ", "", "", "}}"},
		"fields":           {"{{ ", ".a", "", "", " }}"},
		"end in a comment": {"", "{{ if 1 }}{{/*/ }}{{ end }} */}}", "", "{{ end }}", ""},
		"end in a string":  {"", "{{ if 1 }}{{ `}}{{ end }}` \"\\\"}}{{ end }}\" '\"' }}", "", "{{ end }}", ""},
		"end in a name":    {"", "{{ if 1 }}{{ endé }}{{ end_ }}", "", "{{ end }}", ""},
	} {
		parseAt := func(n int) *Template {
			return Parse(&File{Text: shape.before + strings.Repeat(shape.open, n) + shape.middle + strings.Repeat(shape.close, n) + shape.after})
		}
		if err := parseAt(maxNesting - 1).Err; err != nil {
			t.Errorf("%s, within the limit: %s", name, err.Message)
		}
		for _, n := range []int{maxNesting + 1, 100_000} {
			if err := parseAt(n).Err; err == nil || !err.PastLimit {
				t.Errorf("%s, %d deep: got %v", name, n, err)
			}
		}
	}
}

func TestLengthIsNoNesting(t *testing.T) {
	for _, text := range []string{
		strings.Repeat("{{ if .a.b }}{{ $x := (1) | f }}{{ else if 1 }}{{ end }}", 5000),
		"{{ list " + strings.Repeat("(.a.b | f) .c.d 1.5 ", 5000) + "}}",
		"{{ `" + strings.Repeat("(.|=", 5000) + "` }}{{/* " + strings.Repeat("(", 5000) + " */}}",
	} {
		if err := Parse(&File{Text: text}).Err; err != nil {
			t.Errorf("%.30s: %s", text, err.Message)
		}
	}
}

// Work that doubled with each level would never end here.
func TestSpanOfDeepParentheses(t *testing.T) {
	code := strings.Repeat("(", 500) + "1" + strings.Repeat(")", 500)
	template := Parse(&File{Text: "{{ " + code + " }}"})
	if got := (Site{template.File, template.Body.Nodes[0].(*parse.ActionNode).Pipe}).Span().Text(); got != code {
		t.Errorf("got %q", got)
	}
}
