package releases

import (
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/config"
	"github.com/chartvet/chartvet/internal/checkout"
)

// A Finder reads each file once. It is not safe for concurrent use.
type Finder struct {
	// ConfigFor returns the configuration that applies at a path.
	ConfigFor func(path string) (*config.Config, error)
	// Charts are the folders of --charts.
	Charts []string
	// Absolute makes it name files by their absolute paths, and not from the working directory.
	Absolute bool
	// Buffers are texts to read in place of files.
	Buffers map[string]string

	manifests    map[string]*manifest
	repositories map[string]*repository // by the folder that is searched
	shelves      map[string][]shelved   // by folder
}

// Find returns the releases at or below a path. charts are those that the path stands for.
// Its error is a mistake in a .chartvet.yaml; that of a release's own files is in the release.
func (f *Finder) Find(name string, charts ...string) ([]*Release, error) {
	if f.manifests == nil {
		f.manifests, f.repositories, f.shelves = map[string]*manifest{}, map[string]*repository{}, map[string][]shelved{}
	}
	name = f.name(name)
	found, err := f.environments(name, charts)
	if err != nil {
		return nil, err
	}
	if chart, inChart := enclosingChart(name); chart != "" {
		if found != nil || !isValuesFile(inChart) || !f.isFile(name) {
			return found, nil
		}
		r, err := f.valuesFile(f.name(chart), name)
		return []*Release{r}, err
	}
	declared, err := f.declared(name)
	return append(found, declared...), err
}

// declared returns the Flux and Argo CD releases at or below a path, or else those that take values from that file.
func (f *Finder) declared(name string) ([]*Release, error) {
	if !f.isFile(name) {
		return f.releasesIn(f.yamlBelow(name), name)
	}
	if !isYAML(name) {
		return nil, nil
	}
	found, err := f.releasesIn([]string{name}, path.Dir(name))
	root, inRepository := checkout.Root(name)
	if found != nil || err != nil || !inRepository {
		return found, err
	}
	found, err = f.releasesIn(f.repositoryAt(f.name(root)).files, path.Dir(name))
	return slices.DeleteFunc(found, func(r *Release) bool { return !slices.Contains(r.Files, name) }), err
}

func (f *Finder) releasesIn(files []string, searched string) (found []*Release, err error) {
	for _, file := range files {
		m := f.manifest(file)
		if !m.mayDeclareRelease {
			continue
		}
		c, err := f.ConfigFor(file)
		if err != nil {
			return nil, err
		}
		switch {
		case c.Excludes(file):
		case m.err != nil && m.isTemplate:
			found = append(found, &Release{Title: "its release", File: file, Line: 1, Config: c, Skipped: "the file is a template, and no YAML yet"})
		case m.err != nil:
			found = append(found, &Release{File: file, Line: 1, Files: []string{file}, Config: c, Err: m.err})
		default:
			for _, o := range m.objects {
				found = append(found, reading{f, o, c, searched}.releases()...)
			}
		}
	}
	return found, nil
}

// name returns a path as reports show it.
func (f *Finder) name(file string) string {
	if f.Absolute && filepath.IsAbs(file) {
		return filepath.ToSlash(filepath.Clean(file))
	}
	here := checkout.Resolve(".")
	if !filepath.IsAbs(file) {
		file = filepath.Join(here, file)
	} else if !filepath.IsLocal(checkout.Relative(here, file)) { // a link may lead to the working directory
		file = filepath.Join(checkout.Resolve(filepath.Dir(file)), filepath.Base(file))
	}
	if f.Absolute {
		return filepath.ToSlash(file)
	}
	return checkout.Relative(here, file)
}

func (f *Finder) isFile(name string) bool {
	info, err := os.Stat(name)
	_, isBuffer := f.Buffers[name]
	return isBuffer || err == nil && info.Mode().IsRegular()
}

// Within reports whether a path is a folder, or lies below it.
func Within(name, folder string) bool {
	return filepath.IsLocal(checkout.Relative(checkout.Resolve(folder), checkout.Resolve(name)))
}

// MayBeConfiguration reports whether Find can have a release for a file, by its name and place alone.
func MayBeConfiguration(file string) bool {
	chart, inChart := enclosingChart(file)
	return chart == "" && isYAML(file) || chart != "" && isValuesFile(inChart)
}
