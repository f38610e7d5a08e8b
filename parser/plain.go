package parser

import (
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/chartvet/chartvet/internal/bounded"
)

// goAction matches what Go's templates have, and Jinja's, Handlebars' and Vue's do not.
var goAction = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{-?\s*(\.[A-Za-z_]|end\s*-?\}\}|(define|template|block)\s+"|(if|range|with)\s+[.$]|[^{}]*[\s(]\.[A-Z])`)
})

// templatesBelow returns the plain templates of a folder that has no chart.
func templatesBelow(root string) (targets []Target, err error) {
	root += string(filepath.Separator) // as in chartsBelow
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != root && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || entry.Name() == "vendor"):
			return fs.SkipDir
		case entry.Type().IsRegular() && isGoTemplate(path):
			targets = append(targets, Target{Path: relative(path), plain: true})
		}
		return nil
	})
	if err == nil && targets == nil {
		err = errors.New("no Chart.yaml in this folder or below it, and no Go template")
	}
	return targets, err
}

func isGoTemplate(path string) bool {
	onlyGo := slices.Contains([]string{".gotmpl", ".gohtml", ".gotpl"}, filepath.Ext(path))
	if !onlyGo && !slices.Contains([]string{".tmpl", ".tpl", ".html"}, filepath.Ext(path)) {
		return false
	}
	data, err := bounded.ReadFile(path, maxTemplateSize)
	if err != nil {
		return onlyGo // loading it will say what is wrong
	}
	return onlyGo && strings.Contains(string(data), "{{") || goAction().Match(data)
}
