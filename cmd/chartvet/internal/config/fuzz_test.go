package config

import (
	"os"
	"regexp"
	"testing"

	"github.com/chartvet/chartvet/analyzer"
)

// FuzzParse checks that a file is either refused with a line number, or gives settings that can be used.
func FuzzParse(f *testing.F) {
	stored, err := os.ReadFile("testdata/version1.yaml")
	if err != nil {
		f.Fatal(err)
	}
	f.Add(stored)
	f.Add([]byte("exclude: &x ['{a,b}/**', c]\noverrides:\n- &o {paths: *x, exact: true, rules: {syntax: off}}\n- *o\n---\n"))
	f.Add([]byte("\xff\xfee\x00x\x00a\x00c\x00t\x00:\x00 \x00t\x00r\x00u\x00e\x00"))
	f.Add([]byte("overrides: &a\n- *a\nkubeVersion: >=1.25\r\n\thelmVersion:\u00a03"))
	located := regexp.MustCompile(`^testdata/c\.yaml:[1-9]\d*: .`)
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := parse("testdata/c.yaml", data)
		if err != nil {
			if !located.MatchString(err.Error()) {
				t.Errorf("the error has no place: %v", err)
			}
			return
		}
		options := c.Options("testdata/charts/legacy-app")
		options.Values.Files = nil // they need only exist
		if _, err := analyzer.New(options); err != nil {
			t.Errorf("the options are accepted, but: %v", err)
		}
		finding := analyzer.Finding{Rule: "syntax", Severity: analyzer.Error, Location: analyzer.Location{File: "testdata/a/b.yaml"}}
		for _, kept := range c.Apply([]analyzer.Finding{finding}) {
			if s := kept.Severity; s != analyzer.Error && s != analyzer.Warning && s != analyzer.Note {
				t.Errorf("the severity is %q", s)
			}
		}
	})
}
