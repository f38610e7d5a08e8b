package directive

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartvet/chartvet/internal/source"
)

func describe(all []Directive) string {
	var parts []string
	for _, d := range all {
		if d.Problem != "" {
			parts = append(parts, d.Problem)
		} else {
			parts = append(parts, fmt.Sprintf("%s %d-%d", strings.Join(d.Rules, "+"), d.first, d.last))
		}
	}
	return strings.Join(parts, "; ")
}

func TestInTemplate(t *testing.T) {
	for text, want := range map[string]string{
		"{{/* chartvet:ignore a why */}}\nx":                                         "a 2-2",
		"x {{- /* chartvet:ignore a why */ -}}\ny":                                   "a 1-1",
		"{{/* chartvet:ignore a why */}}x\ny":                                        "a 1-1",
		"  {{/* chartvet:ignore b, a: why */}}\r\n\r\n{{/* more\r\ntext */}}\r\nx\n": "a+b 5-5",
		"{{/*\nchartvet:ignore a\nwhy\n*/}}\nx":                                      "a 5-5",
		"{{/* chartvet:ignore a why */}}\n{{ if and\n \"}}\"\n .b }}\nx{{ end }}":    "a 2-4",
		"{{/* chartvet:ignore a why */}}\n{{/* chartvet:ignore b why */}}\nx":        "a 3-3; b 3-3",
		"x\ny\n{{/* chartvet:ignore-file a why */}}":                                 "a 0-3",
		"{{ if \n{{/* chartvet:ignore a why */}}\nx":                                 "a 3-3",
		"{{/* chartvet:ignore */}}":                                                  "it names no rule",
		"{{/* chartvet:ignore a -- */}}":                                             "it gives no reason",
		"{{/* chartvet:disable a why */}}":                                           "chartvet:disable is not a directive",
		"x # chartvet:ignore a why":                                                  "in a template, a # comment is output",
		"# {{/* chartvet:ignore a why */}}":                                          "a 1-1",
		"{{ `{{/* chartvet:ignore a why */}}` }}":                                    "",
		"{{/* see chartvet:ignore a why */}}":                                        "",
	} {
		if got := describe(InTemplate(&source.File{Text: text})); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestInYAML(t *testing.T) {
	for text, want := range map[string]string{
		"# chartvet:ignore a why\n# -- a remark\nx: 1": "a 3-3",
		"x: 1 # chartvet:ignore a why\r\ny: 2":         "a 1-1",
		"# chartvet:ignore-file a why\nx: 1":           "a 0-2",
		"x: |\n  # chartvet:ignore a why\ny: 2":        "",
		"x: \"b # chartvet:ignore a why\"":             "",
	} {
		if got := describe(InYAML(&source.File{Text: text})); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}
