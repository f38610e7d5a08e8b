package source

import (
	"slices"
	"strings"
	"testing"
	"text/template/parse"
)

func TestSyntaxErrors(t *testing.T) {
	for _, test := range []struct {
		text          string
		line          int
		spot, message string
	}{
		{"a\nb: {{ $name }}\n", 2, "$name", `undefined variable "$name"`},
		{"a\r\né: {{ $name }}\r\n", 2, "$name", `undefined variable "$name"`},
		{"a\n  {{- end }}\n", 2, "end", "unexpected {{end}}"},
		{"{{ if .a }}\nlast\n\n\n", 2, "last", "unexpected EOF"},
		{"a: {{ .b\n\n\n", 1, "{{ .b", "unclosed action"},
		{"a: {{ \"b }}\r\nc\r\n", 1, "{{ \"b }}", "unterminated quoted string"},
		{"\n{{ if }}{{ end }}", 2, "{{ if }}{{ end }}", "missing value for if"},
		{"{{ .a % 2 }}", 1, "%", `unexpected "%" in operand`},
		{"{{ .Values.my-key }}", 1, "-", "bad character U+002D '-'"},
		{"{{ define \"d\" }}1{{ end }}\n{{ define \"d\" }}2{{ end }}", 2, "{{ define \"d\" }}2{{ end }}", `multiple definition of template "d"`},
	} {
		template := Parse(&File{Text: test.text})
		if template.Err == nil || template.Body != nil {
			t.Errorf("%q parses", test.text)
		} else if at := template.Err.At; at.Line() != test.line || at.Text() != test.spot || template.Err.Message != test.message {
			t.Errorf("%q: got %q at %q on line %d", test.text, template.Err.Message, at.Text(), at.Line())
		}
	}
}

func TestDefinesAreSortedAndFunctionsUnchecked(t *testing.T) {
	template := Parse(&File{Text: `{{ define "b" }}{{ unheardOf }}{{ end }}{{ block "a" . }}x{{ end }}`})
	var names []string
	for _, define := range template.Defines {
		names = append(names, define.Name)
	}
	if template.Err != nil || !slices.Equal(names, []string{"a", "b"}) {
		t.Errorf("got %q, %v", names, template.Err)
	}
}

func TestIntendedDefines(t *testing.T) {
	template := Parse(&File{Text: `{{- define "a.name" -}}{{ if }}{{block "b" .}} define "c"`})
	if got := template.IntendedDefines(); !slices.Equal(got, []string{"a.name", "b"}) {
		t.Errorf("got %q", got)
	}
}

// Reports cut text by these spans, so one outside its file would be a crash.
func FuzzSpansLieInTheFile(f *testing.F) {
	for _, seed := range []string{
		"", "{{", "{{ if .a }}", "é{{ (.a).b | f `}}` }}", "{{ with $x := .a.b }}{{ $x.c.d }}{{ else }}{{ end }}", "\n\n{{ 'ab' }}",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file := &File{Text: text}
		check := func(at Span) {
			if at.Start > at.End || !(Span{file, 0, len(text)}).Contains(at) {
				t.Errorf("%d to %d in %d bytes", at.Start, at.End, len(text))
			}
		}
		template := Parse(file)
		if template.Err != nil {
			check(template.Err.At)
			if !strings.Contains(text, bodyName) && strings.Contains(template.Err.Message, bodyName) {
				t.Errorf("the message %q shows the body's name", template.Err.Message)
			}
		}
		template.Inspect(func(node parse.Node) {
			check(Site{file, node}.Span())
			check(Site{file, node}.Action())
			if branch := BranchOf(node); branch != nil && branch.ElseList != nil {
				check(file.ElseAction(branch))
			}
		})
	})
}
