package releases

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/config"
	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/checkout"
	"github.com/chartvet/chartvet/internal/given"
	"github.com/chartvet/chartvet/internal/written"
)

// A reading turns one object into releases.
type reading struct {
	finder *Finder
	object
	config   *config.Config
	searched string // the folder in which it was found
}

func (o reading) releases() []*Release {
	switch {
	case o.group == fluxGroup && o.kind == "HelmRelease":
		return []*Release{o.helmRelease()}
	case o.group == argoGroup && o.kind == "Application":
		return o.application()
	case o.group == argoGroup && o.kind == "ApplicationSet":
		return o.applicationSet()
	}
	return nil
}

func (o reading) newRelease(at written.Value) *Release {
	options := o.config.Options(o.file)
	options.Exact, options.Values.Files = true, nil // those are for the charts of the repository
	return &Release{
		Title: o.kind + " " + path.Join(o.namespace, o.name), File: o.file, Line: at.KeySpan().Line(),
		Files: []string{o.file}, Config: o.config, Options: options,
	}
}

const isPatch = "it is a Kustomize patch, so the values that it sets are left free in the release that it changes"

// root returns the folder that the paths of a Git source start from.
func (o reading) root() string {
	if root, ok := checkout.Root(o.file); ok {
		return o.finder.name(root)
	}
	if Within(o.file, ".") {
		return o.finder.name(".")
	}
	return o.searched
}

// repository searches only what it was asked to if there is no checkout, since the working directory may be a home.
func (o reading) repository() *repository {
	if _, ok := checkout.Root(o.file); ok {
		return o.finder.repositoryAt(o.root())
	}
	return o.finder.repositoryAt(o.searched)
}

// locate returns a path that the object names from a folder. It must stay within the repository.
func (o reading) locate(folder, name string) (string, error) {
	boundary, ok := checkout.Repository(o.file)
	if !ok {
		boundary = checkout.Folder(o.root())
	}
	name = o.finder.name(filepath.Join(folder, name))
	return name, boundary.Check(name)
}

// useLocalChart takes the chart from a path in the repository, and reports whether one is there.
func (o reading) useLocalChart(r *Release, name string) bool {
	local, err := o.locate(o.root(), name)
	if err != nil || !chart.IsFolder(local) && (!strings.HasSuffix(local, ".tgz") || !o.finder.isFile(local)) {
		r.Skipped = fmt.Sprintf("its chart %s is not in this repository", name)
		return false
	}
	r.Chart = local
	return true
}

// addFile adds a values file that an entry names from a folder.
func (o reading) addFile(r *Release, entry written.Value, folder, name string, placeholder *regexp.Regexp) {
	file, err := o.locate(folder, name)
	var data []byte
	if err == nil {
		r.Files = append(r.Files, file)
		data, err = o.finder.read(file)
	}
	if err != nil {
		at := entry.Span()
		r.fail(fmt.Errorf("%s:%d: %s: %w", at.File.Path, at.Line(), name, bounded.Cause(err)))
	} else if layer, err := given.File(file, data); err != nil {
		r.fail(err)
	} else {
		r.add(layer.WithPlaceholders(placeholder), nil)
	}
}

// addChartFile adds a values file that an entry names from the chart's folder.
func (o reading) addChartFile(r *Release, entry written.Value, name string, optional bool, placeholder *regexp.Regexp) {
	file := o.finder.name(filepath.Join(r.Chart, name))
	switch {
	case path.Clean(name) == "values.yaml" && len(r.Options.Values.Beneath) == 0: // the defaults, over nothing else
	case !chart.IsFolder(r.Chart) || !Within(r.Chart, o.root()):
		r.addUnknown("") // it lies in a chart that was pulled
	case !optional || o.finder.isFile(file):
		o.addFile(r, entry, r.Chart, name, placeholder)
	}
}

// addInline adds a mapping, or a string of YAML, if it is there.
func addInline(r *Release, values written.Value, placeholder *regexp.Regexp) {
	if values.Node == nil {
		return
	}
	if values.Text() != "" && placeholder.FindString(values.Text()) == strings.TrimSpace(values.Text()) {
		r.addUnknown("")
	} else if layer, err := given.Inline(values); err != nil {
		r.fail(err)
	} else {
		r.add(layer.WithPlaceholders(placeholder), nil)
	}
}
