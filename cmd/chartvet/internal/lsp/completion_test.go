package lsp_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

type completion struct {
	Label, Detail string
	TextEdit      struct {
		Range   span
		NewText string
	}
}

const shop = `-- values.yaml --
image: {tag: "1.0", repository: shop}
hosts:
  - name: a
pod-labels: {}
-- templates/_helpers.tpl --
{{ define "shop.image" }}{{ .image.repository }}:{{ .image.digest }}{{ end }}
-- templates/b.yaml --
# {{ include "shop.image" (dict "image" .Values.image) }} {{ .Values.image.tag }}
# {{ range .Values.hosts }}{{ .name }} {{ .port }}{{ end }}
# {{ toJson (index .Values "pod-labels") }} {{ template "shop.image" .Values }}
-- ci/big-values.yaml --
image:
  digest: x
hosts:
  - port: 80
pod-labels: {team: a}
nothing: 1
`

// completeAt replaces a file's text, in which the last | stands for the cursor.
func (e *editor) completeAt(name, text string) (items []completion) {
	e.Helper()
	cursor := strings.LastIndex(text, "|")
	before, after := text[:cursor], text[cursor+1:]
	lines := strings.Split(before, "\n")
	e.retype(name, before+after)
	e.ask("completion", name, object{"position": at(len(lines)-1, len(lines[len(lines)-1]))}, &items)
	return items
}

func insertions(items []completion) string {
	var texts []string
	for _, item := range items {
		texts = append(texts, item.TextEdit.NewText)
	}
	return strings.Join(texts, ",")
}

func TestCompletionInTemplates(t *testing.T) {
	e := start(t, shop)
	e.openWith(page, "")
	for text, want := range map[string]string{
		"{{ .Values.|":                         "hosts,image",
		`{{ index .Values "|`:                  "hosts,image,pod-labels",
		"{{ with .Values.image }}{{ .| }}":     "digest,repository,tag",
		"{{ range $h := .Values.hosts }}{{ $|": "$,$h",
		"{{ range .Values.hosts }}{{ .|":       "name,port",
		`{{ include "|" . }}`:                  "shop.image",
		"a: .Values.|":                         "",
	} {
		if got := insertions(e.completeAt(page, text)); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
	if got, want := fmt.Sprint(e.completeAt(page, "\n{{ .Values.image.t|ug }}")[2]), `{tag string: "1.0" {1:17-1:20 tag}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	got := e.completeAt(page, "{{ nin| }}")
	if i := slices.IndexFunc(got, func(c completion) bool { return c.Label == "nindent" }); i < 0 || got[i].Detail != "func(int, string) string" {
		t.Errorf("got %v, want nindent with its signature", got)
	}
}

func TestCompletionOfKeys(t *testing.T) {
	const name = "ci/big-values.yaml"
	e := start(t, shop)
	e.open(name)
	e.settle()
	for text, want := range map[string]string{
		"|":                              "hosts: ,image: ,pod-labels: ",
		"im|\nhosts: []\n":               "image: ,pod-labels: ",
		"image:\n  |\n  tag: a\n":        "digest: ,repository: ",
		"image:\n  t|: a\n":              "digest,repository,tag",
		"image:\r\n  tag: a\r\n  r|\r\n": "digest: ,repository: ",
		"image:\n  tag: a\n|  \n":        "hosts: ,pod-labels: ",
		"hosts:\n- |":                    "name: ,port: ",
		"hosts:\n- name: a\n  |\n: [":    "port: ",
		"image:\n  tag: |":               "",
		"# |":                            "",
		"a: '{{ .Values.im|":             "hosts,image",
		"x: &x {tag: a}\nimage:\n  <<: *x\n  |\n": "digest: ,repository: ,tag: ",
		"image: &x\n  <<: *x\n  |\n":              "",
		"apiVersion: v1\nkind: Application\nspec:\n  source:\n    helm:\n      values: |\n        image:\n          t|\n": "digest: ,repository: ,tag: ",
	} {
		if got := insertions(e.completeAt(name, text)); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestCompletionOutlivesBrokenValues(t *testing.T) {
	e := start(t, shop)
	e.open("values.yaml")
	e.settle()
	e.retype("values.yaml", "image: [")
	e.openWith(page, "")
	e.settle()
	if got, want := insertions(e.completeAt(page, "{{ .Values.image.|")), "digest,repository,tag"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestCompletionDoesNotWaitForTheAnalysis(t *testing.T) {
	e := start(t, shop, "--debounce=1h")
	e.openWith(page, "")
	e.settle()
	if got, want := insertions(e.completeAt(page, "{{ .Values.|")), "hosts,image"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachReleaseHasTheKeysOfItsChart(t *testing.T) {
	const name = "releases.yaml"
	releases := func(inFlux, inArgo string) string {
		return "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nspec:\n  chart: {spec: {chart: ./a}}\n  values:\n    " + inFlux +
			"\n---\napiVersion: argoproj.io/v1alpha1\nkind: Application\nspec:\n  source:\n    path: b\n    helm:\n      valuesObject:\n        " + inArgo + "\n"
	}
	e := start(t, "-- .git/HEAD --\n-- a/Chart.yaml --\n"+manifest+"-- a/values.yaml --\nport: 80\n-- a/templates/a.yaml --\n# {{ .Values.port }}\n"+
		"-- b/Chart.yaml --\n"+manifest+"-- b/values.yaml --\nhost: a\n-- "+name+" --\n"+releases("port: 81", "host: b"))
	e.open(name)
	if got, want := e.places("definition", name, "port", false), "a/templates/a.yaml 0:12-0:17"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := e.hover(name, "spec"); got != "" {
		t.Errorf("got %q for a key of the release itself", got)
	}
	for text, want := range map[string]string{releases("p|", "host: b"): "port: ", releases("port: 81", "|"): "host: ", releases("port: 81\n  |", "host: b"): ""} {
		if got := insertions(e.completeAt(name, text)); got != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}
