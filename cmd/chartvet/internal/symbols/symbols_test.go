package symbols_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/symbols"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
)

func chartOf(name, text string, subcharts ...*chart.Chart) *chart.Chart {
	t := source.Parse(&source.File{Path: name, Text: text})
	return &chart.Chart{Name: name, Templates: []chart.Template{{Template: t}}, Subcharts: subcharts}
}

// gapIn describes the gap that | marks.
func gapIn(text string) string {
	offset := strings.LastIndex(text, "|")
	root := chartOf("app", `{{ include "h" (dict "top" $ "item" .Values.a) }}`, chartOf("sub", `{{ define "sub.name" }}{{ end }}`))
	gap := symbols.GapAt(root, &source.File{Path: "edited", Text: text[:offset] + text[offset+1:]}, offset)
	if gap.Kind == 0 {
		return "none"
	}
	if gap.Below == nil {
		return strings.Join(gap.Names, " ")
	}
	return strings.ReplaceAll(fmt.Sprint(gap.Below), symbols.Item, "*")
}

func TestGap(t *testing.T) {
	const root = "Capabilities Chart Files Release Subcharts Template Values"
	for text, want := range map[string]string{
		`{{ .|`:                             root,
		`{{ .Capabilities.APIVersions.| }}`: "Has",
		`{{ .Subcharts.sub.Values.global.|`: "[[global] [sub global]]",

		`{{ with .Values.a }}{{ .b.| }}{{ end }}`:               "[[a b]]",
		`{{ with .Values.a }}{{ $.|`:                            root,
		`{{ with .Values.a }}{{ else }}{{ .|`:                   root,
		`{{ with .Values.a }}{{ end }}{{ .|`:                    root,
		`{{ with .Values.a }}{{ else with .Values.b }}{{ .|`:    "[[b]]",
		`{{ if .Values.a }}{{ else if and (not .Values.b.|`:     "[[b]]",
		`{{ range $k, $v := .Values.a }}{{ $v.|`:                "[[a *]]",
		`{{ range $k, $v := .Values.a }}{{ $k.|`:                "",
		`{{ range list .Values.a .Values.b }}{{ .|`:             "[[a] [b]]",
		`{{ $v := .Values.a }}{{ $v = .Values.b }}{{ $v.|`:      "[[b] [a]]",
		`{{ $v := .Values.a | default .Values.b }}{{ $v.|`:      "[[a] [b]]",
		`{{ (dig "a" "b" dict .Values).|`:                       "[[a b]]",
		`{{ (index (list 1 .Values.a) 1).|`:                     "[[a]]",
		`{{ get .Values.a "b|" }}`:                              "[[a]]",
		`{{ $a := 1 }}{{ if 1 }}{{ $b := 1 }}{{ end }}{{ $| }}`: "$ $a",

		`{{ define "h" }}{{ .| }}{{ end }}`:            "item top",
		`{{ define "h" }}{{ $.item.|`:                  "[[a]]",
		`{{ define "new" }}{{ .Values.b.| }}{{ end }}`: "[[b]]",
		`{{ define "new" }}{{ .context.Values.b.|`:     "[[b]]",
		"{{ define \"g\" }}{{ if .|\n{{ end }}{{ define \"f\" }}{{ include \"g\" .Values.c }}{{ end }}": "[[c]]",
		"{{ include \"|\n{{ define \"f\" }}{{ end }}":                                                   "f sub.name",

		`{{ . }} .|`:   "none",
		`{{/* .|`:      "none",
		"{{ print `.|": "none",
		`{|{ . }}`:     "none",
	} {
		if got := gapIn(text); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestReads(t *testing.T) {
	index := symbols.Of(chartOf("app", `{{ with .Values.a }}{{ .b }}{{ end }} {{ with .Values.c }}{{ toYaml . }}{{ end }}
		{{ range .Values.d }}{{ .e }}{{ end }} {{ index .Values .Values.f }} {{ if false }}{{ .Values.g }}{{ end }}`,
		chartOf("sub", `{{ .Values.global.h }} {{ .Values.i }}`)), nil)
	for path, want := range map[string]string{
		"a": ".a", "a.b": ".b", "a.other": "", "c.any.depth": ".c", "d.any.e": ".e", "other": "", "g": ".g", "global.h": ".h", "sub.i": ".i", "i": "",
	} {
		got := ""
		for _, at := range index.Reads(strings.Split(path, ".")) {
			got += at.Text()
		}
		if got != want {
			t.Errorf("%s is read at %q, want %q", path, got, want)
		}
	}
}

func TestCallsThatMultiplyEnd(t *testing.T) {
	text := `{{ include "0" .Values }}{{ .Values.last }}`
	for i := range 100 {
		text += fmt.Sprintf(`{{ define "%d" }}{{ include "%[2]d" .a }}{{ include "%[2]d" .b }}{{ include "0" .c }}{{ end }}`, i, i+1)
	}
	if got := symbols.Of(chartOf("app", text), nil).Reads([]string{"last"}); len(got) != 1 {
		t.Errorf("got %v, want the read behind the call", got)
	}
}

func FuzzGap(f *testing.F) {
	f.Add(`{{ define "h" }}{{ range $i, $v := .Values.a }}{{ (index $v "b" 0).c | dig "d" 1 }}{{ end }}{{ end }}{{ template "h" (dict "e" $) }}`, 60)
	f.Fuzz(func(t *testing.T, text string, offset int) {
		if offset < 0 || offset > len(text) {
			t.Skip()
		}
		gap := symbols.GapAt(chartOf("app", text), &source.File{Path: "app", Text: text}, offset)
		if gap.Kind != 0 && (gap.Start < 0 || gap.Start > offset || gap.End < offset || gap.End > len(text)) {
			t.Errorf("the gap %d-%d does not hold %d", gap.Start, gap.End, offset)
		}
	})
}

func FuzzDraft(f *testing.F) {
	f.Add("{{ if .Values.a }}\n{{ .Values.\n{{ include \"h\" (dict \"e\" $) }}{{ define \"h\" }}{{ .e.Values.b", 10)
	f.Fuzz(func(t *testing.T, text string, offset int) {
		for _, name := range symbols.Of(chartOf("app", ""), symbols.ParseDraft(&source.File{Path: "app", Text: text})).At(offset) {
			if at := name.At; at.Start < 0 || at.Start > at.End || at.End > len(text) {
				t.Errorf("a name lies at %d to %d", at.Start, at.End)
			}
		}
	})
}
