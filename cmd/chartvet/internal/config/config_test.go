package config

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/parser"
)

func TestVersion1(t *testing.T) {
	c, err := Load("testdata/version1.yaml")
	if err != nil {
		t.Fatal(err)
	}
	want := analyzer.Options{
		KubeVersion: ">=1.25 <1.32", HelmVersion: "3.10", APIVersions: []string{"monitoring.coreos.com/v1"},
		Values: parser.Values{Files: []string{"testdata/values.yaml"}},
		CustomAPIs: []analyzer.CustomAPI{
			{APIVersion: "example.com/v1alpha1", Kind: "Widget", First: 20, Deprecated: 27, Last: 29, Replacement: "example.com/v1"},
		},
	}
	if diff := cmp.Diff(want, c.Options("testdata/charts/app")); diff != "" {
		t.Error(diff)
	}
	want.KubeVersion, want.Exact = "1.20", true
	if diff := cmp.Diff(want, c.Options("testdata/charts/legacy-app")); diff != "" {
		t.Error(diff)
	}
	for _, test := range []struct{ file, rule, want string }{
		{"charts/app/templates/a.yaml", "syntax", "warning"},
		{"charts/app/templates/a.yaml", "dead-branch", "error"},
		{"charts/legacy-app/templates/a.yaml", "dead-branch", "note"},
		{"charts/app/Chart.yaml", "missing-dependency", ""},
		{"charts/app/templates/tests/a.yaml", "syntax", ""},
		{"vendor/app/templates/a.yaml", "syntax", ""},
		{"vendored/templates/a.yaml", "syntax", "warning"},
	} {
		got := ""
		for _, f := range c.Apply([]analyzer.Finding{{Rule: test.rule, Severity: analyzer.Warning, Location: analyzer.Location{File: "testdata/" + test.file}}}) {
			got = string(f.Severity)
		}
		if got != test.want {
			t.Errorf("%s in %s has severity %q, want %q", test.rule, test.file, got, test.want)
		}
	}
}

func loadText(t *testing.T, text string) (*Config, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.WriteFile("c.yaml", []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load("c.yaml")
}

func TestSpellings(t *testing.T) {
	for _, text := range []string{
		"kubeVersion: 1.30",
		"\ufeffkubeVersion: '1.30'\r\nrules:\r\n",
		"---\n# a comment\nkubeVersion: 1.30\n---\n",
		`{"version": 1, "kubeVersion": "1.30", "exclude": ["*"]}`,
		"overrides:\n- {paths: [x], kubeVersion: &v 1.30}\nkubeVersion: *v\n",
	} {
		if c, err := loadText(t, text); err != nil || c.Options(".").KubeVersion != "1.30" || c.Excludes(".") {
			t.Errorf("%q: got %+v, %v", text, c, err)
		}
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"\nkube-version: 1.30":                    `:2: unknown key "kube-version"; did you mean kubeVersion?`,
		"customApis: []":                          `:1: unknown key "customApis"; did you mean customAPIs?`,
		"colour: true":                            `:1: unknown key "colour"; use one of apiVersions, `,
		"rules:\n  syntax: false":                 `:2: syntax: "false" is not one of error, warning, note, off`,
		"rules: [syntax]":                         ":1: rules must be a mapping",
		"- a":                                     ":1: the file must be a mapping",
		"exact: true\nexact: false":               ":2: exact is given twice, first on line 1",
		"exact: true\n---\nexact: false":          ":2: a second YAML document",
		"novelty: 1\nversion: 2":                  `:2: format version "2" is unknown`,
		"exact: true\nkubeVersion: >=1.25":        "put quotes around a value that starts with > or *",
		"exclude:\n  - **/tests":                  "put quotes around a value that starts with > or *",
		"rules:\n\tsyntax: off":                   "indent with spaces",
		"exact: true\n# caf\xe9\n":                ":2: not valid YAML",
		"exact:\u00a0true\nversion: 1":            ":1: not valid YAML: mapping values are not allowed in this context; a no-break space",
		"kubeVersion: latest":                     `:1: kubeVersion: "latest" is not a Kubernetes version`,
		"helmVersion: 2":                          `:1: helmVersion: "2" selects none`,
		"kubeVersion: [1.29, 1.30]":               ":1: kubeVersion must be a single value",
		"values:\n  - none.yaml":                  ":2: an entry of values: none.yaml: ",
		"failOn: fatal":                           `:1: failOn: "fatal" is not one of error, warning, note, never`,
		"baseline: ''":                            ":1: baseline: it is empty",
		"baseline: .":                             ":1: baseline: . is a folder",
		"baseline: ../b.json":                     "give it with --baseline",
		"overrides: [{paths: [a], failOn: note}]": `unknown key "failOn"`,
		"exclude: vendor":                         ":1: exclude must be a list",
		"exclude:\n  -\n":                         ":2: an entry of exclude: it is empty",
		"exclude: ['a[']":                         "unclosed",
		"exclude: ['!a']":                         "cannot be negated",
		"exclude:\n  - !a b":                      "starts with !",
		`exclude: ['a\b']`:                        "write / between folders",
		"overrides:\n  - exact: true":             ":2: an override needs paths",
		"overrides: [{paths: [a], exclude: [b]}]": `unknown key "exclude"`,
		"customAPIs: [{removed: 1.30}]":           "needs an apiVersion",
		"customAPIs: [{apiVersion: a.io/v1}]":     "needs at least one of",
		"customAPIs: [{removed: 30}]":             `"30" is not a minor`,

		"customAPIs: [{apiVersion: a.io/v1, deprecated: 1.30}]":                "needs a replacement",
		"customAPIs: [{apiVersion: a.io/v1, introduced: 1.30, removed: 1.20}]": "in that order",
		"customAPIs: [&a {apiVersion: a.io/v1, removed: 1.20}, *a]":            "listed twice",
	} {
		_, err := loadText(t, text)
		if err == nil || !strings.HasPrefix(err.Error(), "c.yaml:") || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q: got error %v, want one line with %q", text, err, want)
		}
	}
}
