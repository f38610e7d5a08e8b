package fix

import (
	"strings"

	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
	"github.com/chartvet/chartvet/parser"
)

// A file is one that findings may point into.
type file struct {
	*source.File
	isTemplate bool
	// foreign is set if the user does not maintain it.
	foreign bool
}

// filesOf returns the files of an input by path.
func filesOf(input *parser.Input) (map[string]file, error) {
	if plain := input.Plain(); plain != nil {
		return map[string]file{plain.Path: {File: plain.File, isTemplate: true}}, nil
	}
	release, err := input.WholeRelease(nil)
	if err != nil {
		return nil, err
	}
	files := map[string]file{}
	release.Root.Walk(func(c *chart.Chart, _ []string) {
		foreign := c.ThirdParty || inArchive(c.Manifest.Path)
		for _, t := range c.Templates {
			files[t.Path] = file{t.File, true, foreign}
		}
		for _, t := range c.CRDs {
			files[t.Path] = file{t.File, false, foreign}
		}
		for _, f := range []*source.File{c.Manifest, c.Requirements, c.ValuesFile} {
			if f != nil {
				files[f.Path] = file{f, false, foreign}
			}
		}
	})
	return files, nil
}

// inArchive is needed beside ThirdParty, which is false for a packaged root and for a packaged file:// dependency.
func inArchive(path string) bool {
	return strings.Contains(path, ".tgz/") || strings.Contains(path, ".tar.gz/")
}
