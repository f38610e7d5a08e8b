package parser

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/loader/archive"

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
	reparse := func(t *source.Template) (*source.Template, error) {
		if text, edited := out.edits[t.Path]; edited && text != t.Text {
			return parseTemplate(&source.File{Path: t.Path, Text: text})
		}
		return t, nil
	}
	var err error
	if in.template != nil {
		if out.template, err = reparse(in.template); err != nil {
			return nil, err
		}
		return &out, nil
	}
	out.templates = make(map[*common.File]*source.Template, len(in.templates))
	others := maps.Clone(texts)
	for file, t := range in.templates {
		if out.templates[file], err = reparse(t); err != nil {
			return nil, err
		}
		delete(others, t.Path)
	}
	maps.DeleteFunc(others, func(name, _ string) bool { return in.hasEdit(name, out.edits[name]) })
	if len(others) == 0 && in.root != nil {
		return &out, nil
	}
	if err := out.loadRoot(); err != nil {
		return nil, err
	}
	return &out, nil
}

func (in *Input) hasEdit(name, text string) bool {
	old, ok := in.edits[name]
	return ok && old == text
}

// edited lays the edits that lie in a folder over its files.
func (in *Input) edited(dir string, files []*archive.BufferedFile) []*archive.BufferedFile {
	for _, name := range slices.Sorted(maps.Keys(in.edits)) {
		inChart, err := filepath.Rel(dir, name)
		if err != nil || !filepath.IsLocal(inChart) {
			continue
		}
		file := &archive.BufferedFile{Name: filepath.ToSlash(inChart), Data: []byte(in.edits[name])}
		if i := slices.IndexFunc(files, func(f *archive.BufferedFile) bool { return f.Name == file.Name }); i >= 0 {
			files[i] = file
		} else if _, err := os.Lstat(name); err != nil { // or else .helmignore leaves it out
			files = append(files, file)
		}
	}
	return files
}
