package parser

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/chartvet/chartvet/internal/source"
)

// With returns the input as it would be if some files had other texts. The keys are paths as reports show them.
// If only templates change, the rest is shared and nothing is read again.
// An Input of which only a chart's Target is set is loaded, so the files that are replaced need not be valid.
func (in *Input) With(texts map[string]string) (*Input, error) {
	out := *in
	out.edits = map[string]string{}
	maps.Copy(out.edits, in.edits)
	for name, text := range texts {
		out.edits[name] = strings.TrimPrefix(text, "\ufeff")
	}
	reparse := func(t *source.Template) *source.Template {
		if text, edited := out.edits[t.Path]; edited && text != t.Text {
			return source.Parse(&source.File{Path: t.Path, Text: text})
		}
		return t
	}
	if in.template != nil {
		out.template = reparse(in.template)
		return &out, nil
	}
	out.templates = make(map[*common.File]*source.Template, len(in.templates))
	others := maps.Clone(texts)
	for file, t := range in.templates {
		out.templates[file] = reparse(t)
		delete(others, t.Path)
	}
	maps.DeleteFunc(others, func(name, _ string) bool { return in.hasEdit(name, out.edits[name]) })
	if len(others) == 0 && in.root != nil {
		return &out, nil
	}
	out.origins, out.templates = map[*common.File]*origin{}, map[*common.File]*source.Template{}
	var err error
	if out.root, err = out.loadChart(in.Path, nil); err != nil {
		return nil, fmt.Errorf("%s: %w", in.Path, cause(err))
	}
	return &out, nil
}

func (in *Input) hasEdit(name, text string) bool {
	old, ok := in.edits[name]
	return ok && old == text
}

// loadEdited loads a folder again with the edits that lie in it. Helm keeps the files of one that it failed to load.
func (in *Input) loadEdited(dir string, c *helmchart.Chart, loadErr error) (*helmchart.Chart, error) {
	// At a Chart.yaml that does not parse, it stops before it has listed the rest.
	if c == nil || c.Raw == nil || loadErr != nil && strings.HasPrefix(loadErr.Error(), "cannot load "+manifestName) {
		return c, loadErr
	}
	contents := map[string][]byte{}
	for _, f := range c.Raw {
		contents[f.Name] = f.Data
	}
	for name, text := range in.edits {
		if inChart, err := filepath.Rel(dir, name); err == nil && filepath.IsLocal(inChart) {
			inChart = path.Clean(filepath.ToSlash(inChart))
			_, loaded := contents[inChart]
			if _, err := os.Lstat(name); loaded || err != nil { // or else .helmignore leaves it out
				contents[inChart] = []byte(text)
			}
		}
	}
	var files []*archive.BufferedFile
	for _, name := range slices.Sorted(maps.Keys(contents)) {
		files = append(files, &archive.BufferedFile{Name: name, Data: contents[name]})
	}
	return loader.LoadFiles(files)
}
