package releases

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/checkout"
	"github.com/chartvet/chartvet/internal/helmyaml"
	"github.com/chartvet/chartvet/internal/source"
	"github.com/chartvet/chartvet/internal/written"
	"github.com/chartvet/chartvet/internal/yamlerror"
)

// A manifest is a YAML file outside any chart.
type manifest struct {
	objects []object
	// These go by its text alone, so that they hold for a file that does not parse.
	mayDeclareRelease, isTemplate bool
	err                           error
}

// An object is a document of a manifest.
type object struct {
	written.Value
	file                         string
	group, kind, name, namespace string
}

const (
	fluxGroup       = "helm.toolkit.fluxcd.io"
	fluxSourceGroup = "source.toolkit.fluxcd.io"
	argoGroup       = "argoproj.io"
)

var (
	releaseKind = regexp.MustCompile(`(?m)(^ *|[{,] *)"?kind"?: *["']?(HelmRelease|Application|ApplicationSet)\b`)
	// Parsing only these saves most of the time in a repository of CRDs and dashboards.
	usefulKind = regexp.MustCompile(`(?m)(^ {0,4}|[{,] *)"?kind"?: *["']?(HelmRelease|Application|ApplicationSet|ConfigMap|Kustomization|HelmRepository|OCIRepository|HelmChart)\b`)
)

// read returns the content of a file, or of its buffer.
func (f *Finder) read(file string) ([]byte, error) {
	if text, ok := f.Buffers[file]; ok {
		return []byte(text), nil
	}
	if err := checkout.CheckLinks(file); err != nil {
		return nil, err
	}
	return bounded.ReadFile(file, helmyaml.MaxSize)
}

func (f *Finder) manifest(file string) *manifest {
	if f.manifests[file] != nil {
		return f.manifests[file]
	}
	m := &manifest{}
	f.manifests[file] = m
	data, _ := f.read(file) // nothing says that a file which cannot be read has to do with Helm
	text := source.Decode(data)
	if !isKustomization(file) && !slices.ContainsFunc(linesWithKind(text), usefulKind.MatchString) {
		return m
	}
	m.mayDeclareRelease = (strings.Contains(text, fluxGroup+"/") || strings.Contains(text, argoGroup+"/")) && slices.ContainsFunc(linesWithKind(text), releaseKind.MatchString)
	m.isTemplate = strings.Contains(text, "{{") || strings.Contains(text, "{%")
	documents, err := parse(file, text)
	m.err = err
	for _, document := range documents {
		m.objects = append(m.objects, objectsIn(file, document)...)
	}
	return m
}

// linesWithKind spares the regular expressions the rest of a large file.
func linesWithKind(text string) (lines []string) {
	for line := range strings.Lines(text) {
		if strings.Contains(line, "kind") {
			lines = append(lines, line)
		}
	}
	return lines
}

func parse(file, text string) ([]written.Value, error) {
	if _, err := helmyaml.Size(file, []byte(text)); err != nil {
		return nil, err
	}
	documents, err := written.Documents(&source.File{Path: file, Text: text})
	if err != nil {
		return nil, cmp.Or(yamlerror.Find(file, []byte(text)), fmt.Errorf("%s: %w", file, err))
	}
	return documents, nil
}

func objectsIn(file string, document written.Value) (objects []object) {
	o := object{Value: document, file: file, kind: document.Get("kind").Text()}
	if o.kind == "List" {
		for _, item := range document.Get("items").Items() {
			objects = append(objects, objectsIn(file, item)...)
		}
		return objects
	}
	o.group = path.Dir(document.Get("apiVersion").Text())
	o.name, o.namespace = document.Get("metadata", "name").Text(), document.Get("metadata", "namespace").Text()
	return []object{o}
}

func isKustomization(file string) bool {
	return isYAML(file) && strings.TrimSuffix(path.Base(file), path.Ext(file)) == "kustomization"
}

// yamlBelow lists the YAML files below a folder that are in no chart. The search for charts reports a folder that cannot be read.
func (f *Finder) yamlBelow(folder string) (files []string) {
	// The separator makes the walk follow a root that is a symbolic link.
	_ = filepath.WalkDir(folder+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fs.SkipDir
		case entry.IsDir() && (entry.Name() == ".git" || chart.IsFolder(name)):
			return fs.SkipDir
		case !entry.IsDir() && isYAML(name):
			files = append(files, name)
		}
		return nil
	})
	for i, name := range files {
		files[i] = f.name(name)
	}
	return files
}
