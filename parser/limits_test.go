package parser

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

const mebibyte = 1 << 20

func appFile(name string, text func() string) func() tree {
	return func() tree { return tree{"app/" + name: text()} }
}

func repeated(text string, n int) func() string {
	return func() string { return strings.Repeat(text, n) }
}

// spread makes n files whose names have a number.
func spread(n int, name string, text func() string) func() tree {
	return func() tree {
		files, text := tree{}, text()
		for i := range n {
			files[fmt.Sprintf(name, i)] = text
		}
		return files
	}
}

// nested makes a chart at each level, with more lines in its Chart.yaml.
func nested(levels int, more string) tree {
	files := tree{}
	for dir := "app/"; levels >= 0; dir, levels = dir+"charts/app/", levels-1 {
		files[dir+"Chart.yaml"] = manifest("app", more)
	}
	return files
}

func doublingAliases() string {
	return "a0: &a0 x\n" + numbered(60, "a%[2]d: &a%[2]d [*a%[1]d, *a%[1]d]\n")
}

// longAliases has too few nodes for the YAML library's own guard, and would fill 10 GiB.
func longAliases() string {
	return "a: &a " + strings.Repeat("x", mebibyte) + "\nb: [" + strings.Repeat("*a, ", 10_000) + "]\n"
}

func deepYAML(levels int) func() string {
	return func() string { return "a: " + strings.Repeat("[", levels) + strings.Repeat("]", levels) }
}

// excesses lists a chart past each limit, with the file and the cause that its refusal must name.
var excesses = []struct {
	name        string
	files       func() tree
	file, cause string
}{
	{"template size", appFile("templates/a.yaml", repeated("x", 5*mebibyte+1)), "app/templates/a.yaml", "limit of 5 MiB"},
	{"all templates", spread(7, "app/templates/%d.yaml", repeated("x", 5*mebibyte)), "app/templates/6.yaml", "32 MiB of templates"},
	{"all actions", spread(2, "app/templates/%d.yaml", repeated("{{.}}", 800_000)), "app/templates/1.yaml", "6 MiB within {{ and }}"},
	{"chart size", spread(2, "app/files/%d", repeated("x", 51*mebibyte)), "app/files/1", "100 MiB in all"},
	{"files", spread(10_000, "app/files/%d", repeated("", 0)), "app/files/", "10000 files and folders"},
	{".helmignore", appFile(".helmignore", repeated("*a\n", 10_000)), "app/.helmignore", "limit of 16 KiB"},

	{"ifs", appFile("templates/a.yaml", repeated("{{ if . }}\n", 100_000)), "app/templates/a.yaml:1000", "limit of 1000 levels"},
	{"variables", appFile("templates/a.yaml", repeated("{{ $a := 1 }}\n", 100_000)), "app/templates/a.yaml:1001", "1000 variables"},

	{"values size", appFile("values.yaml", repeated("#", 4*mebibyte+1)), "app/values.yaml", "limit of 4 MiB"},
	{"all YAML", func() tree {
		return tree{"app/values.yaml": strings.Repeat("#", 3*mebibyte), "app/charts/a/values.yaml": strings.Repeat("#", 3*mebibyte)}
	}, "app/charts/a/values.yaml", "4 MiB of values"},
	{"values", appFile("values.yaml", func() string { return "a: [" + strings.Repeat("1,", 200_000) + "]" }), "app", "200000 values"},
	{"deep values", appFile("values.yaml", deepYAML(200+1)), "app/values.yaml", "limit of 200 levels"},
	{"bottomless values", appFile("values.yaml", deepYAML(100_000)), "app/values.yaml:1", "depth"},
	{"bottomless manifest", appFile("Chart.yaml", deepYAML(100_000)), "app/Chart.yaml:1", "depth"},
	{"doubling aliases", appFile("values.yaml", doublingAliases), "app/values.yaml", "YAML aliases"},
	{"long aliases", appFile("values.yaml", longAliases), "app/values.yaml", "YAML aliases"},
	{"aliases in the manifest", appFile("Chart.yaml", longAliases), "app/Chart.yaml", "YAML aliases"},
	{"aliases in a lock", appFile("Chart.lock", longAliases), "app/Chart.lock", "YAML aliases"},
	{"aliases in an archive", appFile("charts/a.tgz", func() string {
		return tree{"a/Chart.yaml": manifest("a"), "a/values.yaml": longAliases()}.packed()
	}), "app/charts/a.tgz/values.yaml", "YAML aliases"},

	{"schema size", appFile("values.schema.json", repeated(" ", 8*mebibyte+1)), "app/values.schema.json", "8 MiB of schemas"},
	{"subschemas", appFile("values.schema.json", repeated("true,", 15_001)), "app", "15000 objects and booleans"},

	{"exploding archive", appFile("charts/a.tgz", func() string {
		return tree{"a/zeros": strings.Repeat("\x00", 101*mebibyte)}.packed()
	}), "app/charts/a.tgz", "100 MiB in all"},
	{"archives that explode together", appFile("charts/a.tgz", func() string {
		inner := tree{"b/Chart.yaml": manifest("b"), "b/zeros": strings.Repeat("\x00", 60*mebibyte)}.packed()
		return tree{"a/Chart.yaml": manifest("a"), "a/charts/1.tgz": inner, "a/charts/2.tgz": inner}.packed()
	}), "app/charts/a.tgz/charts/2.tgz", "100 MiB in all"},
	{"archive of empty files", appFile("charts/a.tgz", func() string {
		return spread(10_000, "a/%d", repeated("", 0))().packed()
	}), "app/charts/a.tgz", "10000 files and folders"},
	{"archive with ..", appFile("charts/a.tgz", tree{"a/Chart.yaml": manifest("a"), "a/../../x": ""}.packed), "app/charts/a.tgz", `"a/../../x" leads out`},
	{"archive with a backslash", appFile("charts/a.tgz", tree{`a\..\..\x`: ""}.packed), "app/charts/a.tgz", "leads out"},
	{"cut archive", appFile("charts/a.tgz", func() string { return tree{"a/Chart.yaml": manifest("a")}.packed()[:40] }), "app/charts/a.tgz", "damaged"},
	{"nested archives", appFile("charts/a.tgz", func() (archive string) {
		for range 50 {
			archive = tree{"a/Chart.yaml": manifest("a"), "a/charts/a.tgz": archive}.packed()
		}
		return archive
	}), "app/charts/a.tgz/charts/a.tgz", "limit of 10 levels"},

	{"nested subcharts", func() tree { return nested(11, "") }, "app/charts/app/charts/app", "limit of 10 levels"},
	{"subcharts", spread(501, "app/charts/%d/Chart.yaml", repeated(manifest("a"), 1)), "app/charts/", "500 subcharts"},
	{"declared dependencies", appFile("Chart.yaml", func() string {
		return manifest("app", "dependencies:", numbered(501, "- {name: a%d-%d}\n"))
	}), "app/Chart.yaml", "500 subcharts"},
	{"aliases of aliases", func() tree {
		return nested(9, "dependencies:\n"+numbered(10, "- {name: app, version: 1.0.0, alias: a%d-%d}\n"))
	}, "app/charts/app", "500 subcharts, with each alias"},
	{"imports of imports", func() tree {
		files := nested(9, "dependencies:\n- name: app\n  version: 1.0.0\n  import-values:\n"+numbered(10, "  - {child: x, parent: x.a%d-%d}\n"))
		files["app/"+strings.Repeat("charts/app/", 9)+"values.yaml"] = "x: {a: 1}"
		return files
	}, "app", "200000 values"},
	{"globals for many", func() tree {
		files := spread(100, "app/charts/%d/Chart.yaml", repeated(manifest("a"), 1))()
		files["app/values.yaml"] = "global:\n" + numbered(5000, "  a%d: %d\n")
		return files
	}, "app", "200000 values"},
	{"diamonds of dependencies", func() tree {
		files := tree{"app/Chart.yaml": manifest("app", localDependency("a0", "../0"))}
		for i := range 9 {
			files[fmt.Sprintf("%d/Chart.yaml", i)] = manifest("x", "dependencies:", numbered(10, fmt.Sprintf("- {name: a%%d-%%d, repository: 'file://../%d'}\n", i+1)))
		}
		return files
	}, "app: dependency file://../0", "500 subcharts"},

	{"link to a folder above", appFile("templates/up", repeated("-> ..", 1)), "app/templates/up", "a loop of symbolic links"},
	{"links to each other", func() tree { return tree{"app/a": "-> b", "app/b": "-> a"} }, "app/a", "broken symbolic link"},
	{"links that double", func() tree {
		files := tree{"app/30/a": ""}
		for i := range 60 {
			files[fmt.Sprintf("app/%d/%d", i/2, i%2)] = fmt.Sprintf("-> ../%d", i/2+1)
		}
		return files
	}, "app/0/0/0", "1000 symbolic links"},
}

func TestExcessIsRefused(t *testing.T) {
	for _, test := range excesses {
		t.Run(test.name, func(t *testing.T) {
			test.files().enter(t)
			_, err := loadPath("app")
			wantError(t, err, test.file, test.cause)
		})
	}
}

func BenchmarkRefusal(b *testing.B) {
	for _, test := range excesses {
		b.Run(test.name, func(b *testing.B) {
			test.files().enter(b)
			b.ReportAllocs()
			for b.Loop() {
				_, err := loadPath("app")
				wantError(b, err, test.cause)
			}
		})
	}
}

func TestChartAtTheLimitsLoads(t *testing.T) {
	files := nested(10, "")
	files["app/values.yaml"] = deepYAML(200)() + "\nb: &b {c: 1}\nd: {<<: *b}\n"
	files["app/templates/a.yaml"] = strings.Repeat("x", 5*mebibyte)
	files.enter(t)
	input, err := loadPath("app")
	must(t, err)
	release, err := input.Releaser().Release(nil)
	must(t, err)
	if got := fmt.Sprint(release.Values["d"]); got != "map[c:1]" {
		t.Errorf("the merged alias is %s", got)
	}
}

func TestExcessInValuesFileIsRefused(t *testing.T) {
	for cause, text := range map[string]string{
		"YAML aliases":        longAliases(),
		"limit of 200 levels": deepYAML(201)(),
		"limit of 4 MiB":      strings.Repeat("#", 4*mebibyte+1),
		"200000 values":       "a: [" + strings.Repeat("1,", 200_000) + "]",
	} {
		tree{"given.yaml": text}.enter(t)
		_, err := Values{Files: []string{"given.yaml"}}.Merge()
		wantError(t, err, "given.yaml: ", cause)
	}
}

func TestExcessInEditIsRefused(t *testing.T) {
	tree{"app/templates/a.yaml": "", "app/values.yaml": ""}.enter(t)
	input, err := loadPath("app")
	must(t, err)
	_, err = input.With(map[string]string{"app/templates/a.yaml": strings.Repeat("{{ if . }}", 2000)})
	wantError(t, err, "app/templates/a.yaml:1: nested deeper")
	_, err = input.With(map[string]string{"app/values.yaml": longAliases()})
	wantError(t, err, "app/values.yaml: its YAML aliases")
}

func TestHugeFileIsNotRead(t *testing.T) {
	tree{"app/hole": "", "hole.tgz": "", "hole.tmpl": ""}.enter(t)
	for path, file := range map[string]string{"app": "app/hole", "hole.tgz": "hole.tgz", "hole.tmpl": "hole.tmpl"} {
		must(t, os.Truncate(file, 200*mebibyte))
		_, err := loadPath(path)
		wantError(t, err, file+": ", "limit of")
	}
}
