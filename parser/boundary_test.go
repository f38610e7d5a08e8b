package parser

import (
	"cmp"
	"maps"
	"strings"
	"testing"

	"github.com/chartvet/chartvet/internal/chart"
)

func TestBoundary(t *testing.T) {
	const git, app = "repo/.git/config", "repo/charts/app/"
	needs := func(folder string) string { return manifest("app", localDependency("lib", folder)) }
	for _, test := range []struct {
		name    string
		files   tree
		path    string
		refusal string // empty if the text is reached
	}{
		{"link within a repository", tree{git: "", app + "templates/a": "-> ../../../lib/templates/a"}, "", ""},
		{"link out of it", tree{git: "", app + "templates/a": "-> ../../../../outside/templates/a"}, "", "app/templates/a: the symbolic link is not followed: it leads out of the repository"},
		{"link by way of another", tree{git: "", "repo/door": "-> ../outside", app + "templates": "-> ../../door/templates"}, "", "leads out of the repository"},
		{"link into .git", tree{git: "text", app + "templates/a": "-> ../../../.git/config"}, "", "leads into .git"},
		{".helmignore from outside", tree{git: "", app + ".helmignore": "-> ../../../outside/templates/a"}, "", ".helmignore: it leads out"},
		{"ignored link", tree{git: "", app + ".helmignore": "result", app + "result": "-> ../../../outside", app + "templates/a": "text"}, "", ""},
		{"chart that is a link", tree{git: "", "repo/door": "-> ../outside"}, "repo/door", "repo/door: it leads out"},
		{"plain template that is a link", tree{git: "", "repo/a.tmpl": "-> ../outside/templates/a"}, "repo/a.tmpl", "repo/a.tmpl: it leads out"},
		{"dependency within a repository", tree{git: "", app + chart.ManifestName: needs("../../lib")}, "", ""},
		{"dependency out of it", tree{git: "", app + chart.ManifestName: needs("../../../outside")}, "", "Chart.yaml:5: file://../../../outside is not read: it leads out of the repository"},
		{"dependency by a link", tree{git: "", "repo/door": "-> ../outside", app + chart.ManifestName: needs("../../door")}, "", "leads out of the repository"},

		{"no repository: link within the path", tree{app + "templates/a": "-> ../../../lib/templates/a"}, "repo", ""},
		{"no repository: link out of the path", tree{app + "templates/a": "-> ../../../lib/templates/a"}, "", `leads out of the folder "repo/charts/app"`},
		{"no repository: dependency within the path", tree{app + chart.ManifestName: needs("../../lib")}, "repo", ""},
		{"no repository: dependency out of the path is left out", tree{app + chart.ManifestName: needs("../../../outside"), app + "templates/a": "text"}, app, ""},
		{"no repository: dependency beside the chart", tree{app + chart.ManifestName: needs("../lib"), "repo/charts/lib/Chart.yaml": manifest("lib"), "repo/charts/lib/templates/a": "text"}, "", ""},
		{"no repository: link out of that dependency", tree{app + chart.ManifestName: needs("../lib"), "repo/charts/lib/Chart.yaml": manifest("lib"), "repo/charts/lib/templates": "-> ../../lib/templates"}, "", `leads out of the folder "repo/charts/lib"`},
	} {
		t.Run(test.name, func(t *testing.T) {
			files := tree{
				app + chart.ManifestName: manifest("app"),
				"repo/lib/Chart.yaml":    manifest("lib"), "repo/lib/templates/a": "text",
				"outside/Chart.yaml": manifest("lib"), "outside/templates/a": "{{ secret }}",
			}
			maps.Copy(files, test.files)
			files.enter(t)
			input, err := loadPath(cmp.Or(test.path, app))
			if test.refusal != "" {
				if wantError(t, err, test.refusal); strings.Contains(err.Error(), "secret") {
					t.Errorf("the refusal quotes the file: %v", err)
				}
				return
			}
			must(t, err)
			if got := templateTexts(t, input); got != "text" {
				t.Errorf("the templates hold %q", got)
			}
		})
	}
}

func templateTexts(t *testing.T, input *Input) (all string) {
	t.Helper()
	release, err := input.WholeRelease(nil)
	must(t, err)
	release.Root.Walk(func(c *chart.Chart, _ []string) {
		for _, template := range c.Templates {
			all += template.Text
		}
	})
	return all
}

func TestGitFolderIsNoPartOfAChart(t *testing.T) {
	tree{"app/.git/config": "token", "app/.gitignore": ""}.enter(t)
	input, err := loadPath("app")
	must(t, err)
	release, err := input.Releaser().Release(nil)
	must(t, err)
	if _, ok := release.Root.Files[".gitignore"]; !ok || len(release.Root.Files) != 1 {
		t.Errorf("the files are %q", release.Root.Files)
	}
}

func TestValuesFileThatLeavesItsRepository(t *testing.T) {
	tree{"repo/.git/config": "", "repo/ci.yaml": "-> ../own.yaml", "own.yaml": "a: 1"}.enter(t)
	t.Chdir("repo")
	_, err := Values{Files: []string{"ci.yaml"}}.Merge()
	wantError(t, err, "ci.yaml: it leads out of the repository")
	if values, err := (Values{Files: []string{"../own.yaml"}}).Merge(); err != nil || values["a"] != 1.0 {
		t.Errorf("a file that the user names gives %v, %v", values, err)
	}
}
