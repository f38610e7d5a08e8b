package oracle

import (
	"maps"
	"testing"

	"sigs.k8s.io/yaml"
)

// dump shows all that depends on where a chart stands in its release.
const dump = `{{ .Template }} {{ .Chart.Name }} {{ .Chart.IsRoot }} {{ keys .Subcharts | sortAlpha }} {{ .Files.Get "own.txt" }}
{{ toYaml .Values }}`

// family is a chart with the subcharts db, db's own disk, and the library lib.
func family() files {
	return files{
		"Chart.yaml": chartYAML("top"), "own.txt": "of top", "templates/dump.yaml": dump,
		"values.yaml": "global: {env: prod, net: {a: 1}}\ndb: {size: 2, gone: null}\n",

		"charts/db/Chart.yaml": chartYAML("db"), "charts/db/own.txt": "of db", "charts/db/templates/dump.yaml": dump,
		"charts/db/values.yaml":            "size: 1\ngone: 1\nconn: {port: 5}\nexports: {data: {shared: 1}}\nglobal: {env: dev, net: {b: 2}}\n",
		"charts/db/templates/_helpers.tpl": `{{ define "db.size" }}{{ .Values.size }}{{ end }}{{ define "both" }}db's{{ end }}`,

		"charts/db/charts/disk/Chart.yaml": chartYAML("disk"), "charts/db/charts/disk/templates/dump.yaml": dump,
		"charts/db/charts/disk/values.yaml": "enabled: true\n",

		"charts/lib/Chart.yaml": chartYAML("lib") + "type: library\n", "charts/lib/values.yaml": "preset: 1\n",
		"charts/lib/templates/_lib.tpl":     `{{ define "lib.name" }}{{ .Chart.Name }}{{ end }}{{ define "both" }}lib's{{ end }}`,
		"charts/lib/templates/ignored.yaml": `{{ define "lib.ignored" }}{{ end }}{{ fail "a library has no manifests" }}`,
	}
}

func needs(name, dependencies string) string {
	return chartYAML(name) + "dependencies: [" + dependencies + "]\n"
}

var subchartCases = []struct {
	name   string
	files  files    // laid over family
	values []string // each is tried, and so are the defaults
	stops  bool     // with the defaults
}{
	{name: "undeclared", values: []string{"db: {conn: {port: null}, disk: {enabled: 7}}"}},
	{name: "nulls", files: files{
		"values.yaml": "own: {none: null}\ndb: {conn: {port: null}, absent: null, disk: {enabled: null}}\n", "charts/db/values.yaml": "conn: {port: 5}\nblank: {none: null}\n",
	}},
	{
		name: "tags of a subchart",
		files: files{
			"Chart.yaml": needs("top", "{name: db, version: 1.2.3}"), "charts/db/values.yaml": "tags: {storage: false}\n",
			"charts/db/Chart.yaml": needs("db", "{name: disk, version: 1.2.3, tags: [storage]}"),
		},
		values: []string{"tags: {storage: true}"},
	},
	{name: "globals", values: []string{"global: {env: test, net: {b: 9}}", "db: {global: {own: 1}}", "global: {env: null}"}},
	{
		name: "alias",
		files: files{"Chart.yaml": needs("top",
			"{name: db, version: 1.2.3, alias: one}, {name: db, version: 1.2.3, alias: two, condition: two.enabled}")},
		values: []string{"one: {size: 7}", "two: {enabled: false}"},
	},
	{
		name:   "condition",
		files:  files{"Chart.yaml": needs("top", `{name: db, version: 1.2.3, condition: "db.enabled,global.db"}`)},
		values: []string{"db: {enabled: false}", "global: {db: false}", "{db: {enabled: true}, global: {db: false}}"},
	},
	{
		name: "nested condition",
		files: files{
			"Chart.yaml":           needs("top", "{name: db, version: 1.2.3}"),
			"charts/db/Chart.yaml": needs("db", "{name: disk, version: 1.2.3, condition: disk.enabled}"),
		},
		values: []string{"db: {disk: {enabled: false}}"},
	},
	{
		name:   "tags",
		files:  files{"Chart.yaml": needs("top", "{name: db, version: 1.2.3, tags: [a, b], condition: db.enabled}")},
		values: []string{"tags: {a: false}", "tags: {a: false, b: true}", "{tags: {a: false}, db: {enabled: true}}"},
	},
	{
		name: "library switched off by a tag",
		files: files{
			"Chart.yaml": needs("top", "{name: lib, version: 1.2.3, tags: [a]}"), "templates/a.yaml": `{{ include "lib.name" . }}`,
		},
		values: []string{"tags: {a: false}"},
	},
	{
		name:   "import-values",
		files:  files{"Chart.yaml": needs("top", "{name: db, version: 1.2.3, import-values: [data, {child: conn, parent: imported}]}")},
		values: []string{"imported: {port: 6}", "db: {conn: {port: 6}}"},
	},
	{
		name: "requirements.yaml",
		files: files{
			"Chart.yaml":        "apiVersion: v1\nname: top\nversion: 1.2.3\n",
			"requirements.yaml": "dependencies: [{name: db, version: 1.2.3, condition: db.enabled}]\n",
		},
		values: []string{"db: {enabled: false}"},
	},
	{
		name: "local dependency",
		files: files{
			"Chart.yaml":        needs("top", `{name: near, version: 1.2.3, repository: "file://./near"}`),
			"near/Chart.yaml":   chartYAML("near"),
			"near/templates/a":  dump,
			"templates/in.yaml": "{{ .Chart.Dependencies | toJson }}",
		},
	},
	{name: "library", files: files{"templates/a.yaml": `{{ include "lib.name" . }} {{ include "lib.name" .Subcharts.db }}`}},
	{name: "define in a library's manifest", files: files{"templates/a.yaml": `{{ include "lib.ignored" . }}`}, stops: true},
	{name: "define in two subcharts", files: files{"templates/a.yaml": `{{ include "both" . }}`}},
	{name: "define in parent and child", files: files{
		"templates/_a.tpl": `{{ define "both" }}a's{{ end }}`, "templates/_b.tpl": `{{ define "both" }}b's{{ end }}`,
		"templates/sub/_c.tpl": `{{ define "both" }}c's{{ end }}`, "charts/db/templates/a.yaml": `{{ include "both" . }}`,
	}},
	{
		name: "define in a subchart that is off",
		files: files{
			"Chart.yaml":       needs("top", "{name: db, version: 1.2.3, condition: db.enabled}"),
			"templates/a.yaml": `{{ include "db.size" .Subcharts.db }}`,
		},
		values: []string{"db: {enabled: false}"},
	},
	{name: "writes reach the parent", files: files{
		"charts/db/templates/a.yaml": `{{ $_ := set .Values "size" 9 }}{{ $_ := set .Values.global "env" "x" }}{{ $_ := set .Values.global.net "c" 3 }}`,
	}},
	{name: "writes reach the subchart's root", files: files{
		"templates/a.yaml": `{{ $_ := set .Values.db "size" 9 }}{{ include "db.size" .Subcharts.db }}`,
	}},
	{name: ".Template of a subchart", files: files{"templates/a.yaml": "{{ .Subcharts.db.Template }}"}},
	{name: "NOTES.txt", files: files{"charts/db/templates/NOTES.txt": "\n{{ .Values.absent.a }}"}, stops: true},
	{name: "the deepest file fails first", stops: true, files: files{
		"templates/z.yaml": `{{ fail "top" }}`, "charts/db/charts/disk/templates/a.yaml": "\n\n{{ eq .Values.enabled 1 }}",
	}},
}

func TestSubcharts(t *testing.T) {
	for _, c := range subchartCases {
		t.Run(c.name, func(t *testing.T) {
			all := family()
			maps.Copy(all, c.files)
			dir := all.write(t, t.TempDir())
			for _, values := range append([]string{"{}"}, c.values...) {
				in := on(30)
				check(t, yaml.Unmarshal([]byte(values), &in.Changes))
				helm, ours, err := runBoth(dir, in)
				check(t, err)
				if values == "{}" && c.stops != (helm.stop != nil) {
					t.Fatalf("the case is at fault; Helm gives %v", helm.stop)
				}
				if diff := difference(helm, ours, never); diff != "" {
					t.Errorf("with %s\n%s", values, diff)
				}
			}
		})
	}
}
