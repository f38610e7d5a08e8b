package directive

import (
	"slices"
	"strings"
	"testing"

	"github.com/chartvet/chartvet/internal/source"
)

// FuzzDirectives checks that each directive lies on its comment, and either covers lines of the file or says why not.
func FuzzDirectives(f *testing.F) {
	for _, seed := range []string{
		"{{/* chartvet:ignore a why */}}\nx",
		"  {{- /* chartvet:ignore b, a: why */ -}}\r\n\r\n{{/* more\r\ntext */}}\r\n{{ if and\n \"}}\"\n .b }}\n",
		"{{/* chartvet:ignore-file a é */}}{{ `{{/* chartvet:ignore */}}` }}",
		"# chartvet:ignore a why\nkey: &x 1 # chartvet:ignored\ntext: |\n  # chartvet:ignore a why\nother: *x\n",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file := &source.File{Text: text}
		for _, d := range slices.Concat(InTemplate(file), InYAML(file)) {
			switch lines := 1 + strings.Count(text, "\n"); {
			case !strings.Contains(d.At.Text(), prefix):
				t.Errorf("%q is taken for a directive", d.At.Text())
			case d.Problem != "" && (d.Help == "" || d.Covers(d.first)):
				t.Errorf("%q has a problem, but gives no help or covers a line", d.At.Text())
			case d.Problem == "" && (len(d.Rules) == 0 || d.first > d.last || d.last > lines):
				t.Errorf("%q covers lines %d to %d of %d for %q", d.At.Text(), d.first, d.last, lines, d.Rules)
			}
		}
	})
}
