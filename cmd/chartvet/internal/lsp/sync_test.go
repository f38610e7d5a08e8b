package lsp_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const page = "templates/a.yaml"

func TestPositions(t *testing.T) {
	for name, c := range map[string]struct {
		text            string
		line, character int // of "oops"
	}{
		"UTF-16":  {"# 😀é {{ oops }}\n", 0, 9},
		"CRLF":    {"# a\r\n# 😀 {{ oops }}\r\n", 1, 8},
		"lone CR": {"# a\r# b\r\n# c\r# {{ oops }}", 3, 5},
		"BOM":     {"\ufeff# {{ oops }}", 0, 6},
	} {
		t.Run(name, func(t *testing.T) {
			e := start(t, "")
			e.openWith(page, c.text) // never saved
			e.expect(fmt.Sprintf("%s %d:%d-%[2]d:%[4]d syntax", page, c.line, c.character, c.character+4))
			e.change(page,
				replacement(at(c.line, c.character), at(c.line, c.character+4), `"😀"`),
				replacement(at(c.line, c.character+4), at(c.line, 999), " | qoute }}"))
			e.expect(fmt.Sprintf("%s %d:%d-%[2]d:%[4]d syntax", page, c.line, c.character+7, c.character+12))
		})
	}
}

func TestEscapedURIs(t *testing.T) {
	e := start(t, "-- é c+/Chart.yaml --\n"+manifest+"-- é c+/templates/b #1.yaml --\n{{ oops }}\n-- é c+/templates/a.yaml --\n")
	spelt := e.uri(".") + "/%c3%a9%20c%2B/templates/%61.yaml"
	e.openWith(spelt, "{{ oops }}")
	e.expect("%c3%a9%20c%2B/templates/%61.yaml 0:3-0:7 syntax", "%C3%A9%20c+/templates/b%20%231.yaml 0:3-0:7 syntax")
	e.retype("é c+/templates/a.yaml", "")
	e.expect("%C3%A9%20c+/templates/b%20%231.yaml 0:3-0:7 syntax")
}

var withHelper = `-- values.yaml --
image: {tag: a}
-- templates/_helpers.tpl --
{{ define "app.name" }}app{{ end }}
-- templates/a.yaml --
` + configMap(`  name: {{ include "app.name" . }}
  tag: {{ .Values.image.tag | quote }}`)

func TestEditsReachOtherFiles(t *testing.T) {
	for name, c := range map[string]struct{ file, text, want string }{
		"helper":            {"templates/_helpers.tpl", `{{ define "app.other" }}app{{ end }}`, page + " 4:11-4:31 undefined-template"},
		"half-typed helper": {"templates/_helpers.tpl", `{{ define "app.name" }}app{{ if }}`, "templates/_helpers.tpl 0:0-0:34 syntax"},
		"values":            {"values.yaml", "", page + " 5:10-5:27 nil-dereference"},
		"half-typed values": {"values.yaml", "image: {tag: a}\nb: c: d\n", "values.yaml 1:0-1:7"},
		"bad kubeVersion":   {"Chart.yaml", manifest + "kubeVersion: new\n", "Chart.yaml 3:0-3:16"},
		"no name":           {"Chart.yaml", "apiVersion: v2\n", "Chart.yaml 0:0-0:14"},
	} {
		t.Run(name, func(t *testing.T) {
			e := start(t, withHelper)
			e.open(c.file)
			e.expect()
			e.retype(c.file, c.text)
			e.expect(c.want)
			e.retype(c.file, e.read(c.file))
			e.expect()
		})
	}
}

var oldAPI = "-- templates/a.yaml --\napiVersion: batch/v1beta1\nkind: CronJob\n"

func TestChartYAMLSetsTheVersions(t *testing.T) {
	e := start(t, oldAPI)
	e.open("Chart.yaml")
	if !slices.ContainsFunc(e.diagnostics(page), func(d diagnostic) bool { return d.Code == "api-unavailable" }) {
		t.Errorf("got %+v", e.shown)
	}
	e.retype("Chart.yaml", manifest+`kubeVersion: "<1.21.0-0"`)
	e.expect()
}

func TestDiskAndBuffers(t *testing.T) {
	e := start(t, "-- values.yaml --\n-- templates/a.yaml --\n{{ oops }}\n")
	if e.open("values.yaml"); e.diagnostics(page) == nil || !slices.Contains(e.calls, "client/registerCapability") {
		t.Errorf("got %+v and the calls %v", e.shown, e.calls)
	}
	e.openWith(page, "")
	e.expect()
	e.event("didClose", page)
	e.expect(page + " 0:3-0:7 syntax")
	e.must(os.RemoveAll(filepath.Join(e.dir, "templates")))
	e.notify("workspace/didChangeWatchedFiles", object{"changes": []object{{"uri": e.uri("templates"), "type": 3}}})
	e.expect()
}

func TestReopeningAChart(t *testing.T) {
	e := start(t, withHelper)
	e.openWith(page, "{{ oops }}")
	e.expect(page + " 0:3-0:7 syntax")
	e.event("didClose", page)
	for e.shown[e.uri(page)].Version != nil {
		e.next()
	}
	e.expect()
	e.openWith(page, "\n{{ oops }}")
	e.expect(page + " 1:3-1:7 syntax")
}

func TestBufferMendsBrokenValues(t *testing.T) {
	e := start(t, "-- values.yaml --\na: b: c\n-- templates/a.yaml --\n{{ oops }}\n")
	e.open("values.yaml")
	e.expect("values.yaml 0:0-0:7")
	e.retype("values.yaml", "")
	e.expect(page + " 0:3-0:7 syntax")
}

func TestBufferMendsBrokenManifest(t *testing.T) {
	e := start(t, "-- Chart.yaml --\na: b: c\n-- templates/a.yaml --\n{{ oops }}\n")
	e.open("Chart.yaml")
	e.expect("Chart.yaml 0:0-0:7")
	e.retype("Chart.yaml", manifest)
	e.expect(page + " 0:3-0:7 syntax")
}

func TestChartsThatShareALibrary(t *testing.T) {
	const helpers = "lib/templates/_lib.tpl"
	files := "-- lib/Chart.yaml --\napiVersion: v2\nname: lib\nversion: 1.0.0\ntype: library\n-- " + helpers + " --\n"
	for _, name := range []string{"one", "two"} {
		files += "-- " + name + "/Chart.yaml --\n" + manifest + "dependencies: [{name: lib, version: 1.0.0, repository: 'file://../lib'}]\n" +
			"-- " + name + "/templates/a.yaml --\n# {{ include \"lib.a\" . }}\n"
	}
	e := start(t, files)
	e.openWith(helpers, `{{ define "lib.a" }}a{{ end }}`)
	e.open("one/" + page)
	e.open("two/" + page)
	e.expect()
	e.retype(helpers, "")
	e.expect("one/"+page+" 0:5-0:22 undefined-template", "two/"+page+" 0:5-0:22 undefined-template")
	e.retype(helpers, `{{ define "lib.a" }}{{ oops }}{{ end }}`)
	e.expect(helpers + " 0:23-0:27 syntax")
}

func TestConfiguration(t *testing.T) {
	e := start(t, oldAPI+"-- .chartvet.yaml --\nkubeVersion: 1.30\nrules: {api-unavailable: note}\n")
	e.open(page)
	if got := e.diagnostics(page); len(got) != 1 || got[0].Severity != 3 || !strings.Contains(got[0].Message, "v1.30") {
		t.Errorf("got %+v, want one note for 1.30", got)
	}
	for _, step := range [][]string{{"\nkubeversion: 1.20", ".chartvet.yaml 1:0-1:17"}, {"kubeVersion: 1.20"}, {"exclude: ['**']"}} {
		e.write(".chartvet.yaml", step[0])
		e.event("didSave", ".chartvet.yaml")
		e.expect(step[1:]...)
	}
}

func TestWhichFilesCount(t *testing.T) {
	e := start(t, "-- app/Chart.yaml --\n"+manifest+"-- app/.helmignore --\nold.yaml\n-- app/templates/old.yaml --\n{{ if }}\n"+
		"-- workflow.yaml --\n${{ if }}\n-- mail.tmpl --\n{{ .Name }}\n")
	for _, name := range []string{"app/templates/old.yaml", "workflow.yaml", "mail.tmpl"} {
		e.open(name)
	}
	e.expect()
	e.retype("mail.tmpl", "{{ if }}")
	e.expect("mail.tmpl 0:0-0:8 syntax")
}

func TestTypingWithoutPause(t *testing.T) {
	e := start(t, withHelper)
	e.openWith(page, "")
	for i, r := range `# {{ include "app.name" . | qoute }}` {
		e.change(page, replacement(at(0, i), at(0, i), string(r)))
	}
	if got := e.diagnostics(page); len(got) != 1 || got[0].Range.String() != "0:28-0:33" || *e.shown[e.uri(page)].Version != e.versions[page] {
		t.Errorf("got %+v", e.shown)
	}
}

func TestFindingsOfOtherFilesObjectsDoNotFlicker(t *testing.T) {
	const pod = "apiVersion: v1\nkind: Pod\nmetadata: {name: a}\nspec:\n  containers: [{name: a, image: a}]\n  serviceAccountName: {{ .Release.Name }}\n"
	e := start(t, "-- templates/busy.yaml --\n{{ range until 300 }}{{ range until 200 }}{{ end }}{{ end }}\n")
	e.openWith(page, pod)
	e.expect(page + " 5:2-5:41 dangling-reference")
	for _, c := range []struct{ text, want string }{
		{"# one\n# two\n" + pod, "7:2-7:41"},
		{"# one\n" + pod, "6:2-6:41"},
		{"# one\n" + pod + "# two", "6:2-6:41"},
		{"# one\n" + strings.Replace(pod, "{{ .Release.Name }}", "default", 1), ""},
	} {
		for e.retype(page, c.text); *e.shown[e.uri(page)].Version != e.versions[page]; {
			e.next()
		}
		var first string
		for _, d := range e.shown[e.uri(page)].Diagnostics {
			first += d.Range.String()
		}
		if e.settle(); first != c.want {
			t.Errorf("%q: got %q at first, want %q", c.text, first, c.want)
		}
	}
}

func TestLargeChartAnswersForTheEditedFileFirst(t *testing.T) {
	const other = "templates/0.yaml" // it would be published first
	e := start(t, "-- values.yaml --\n-- templates/a.yaml --\n-- "+other+` --
{{ range until 300 }}{{ range until 200 }}{{ end }}{{ end }}# {{ .Values.written.key }}
`)
	e.open(page)
	e.expect(other + " 0:65-0:84 nil-dereference")
	e.retype(page, `{{ $_ := set .Values "written" dict }}{{ if eq 1 2 }}a: b{{ end }}`)
	for len(e.shown[e.uri(page)].Diagnostics) == 0 {
		e.next()
	}
	if len(e.shown[e.uri(other)].Diagnostics) == 0 {
		t.Error("the edited file had to wait for the other")
	}
	if e.settle(); len(e.shown[e.uri(other)].Diagnostics) > 0 || len(e.shown[e.uri(page)].Diagnostics) == 0 {
		t.Errorf("in the end: %v", e.shown)
	}
}
