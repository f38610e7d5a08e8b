package parser

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/chartvet/chartvet/internal/source"
)

const (
	manifestName = "Chart.yaml"
	// maxPlainSize is Helm 3's limit for one file of a chart.
	maxPlainSize = 5 << 20
)

// An Input is a loaded chart or plain template. It does not change.
type Input struct {
	Target

	root      *helmchart.Chart
	origins   map[*common.File]*origin // by the chart's Chart.yaml, which its copies share
	templates map[*common.File]*source.Template
	template  *source.Template  // for a plain template
	edits     map[string]string // see With
}

// An origin is what Helm's loader does not keep about a chart.
type origin struct {
	dir                            string
	packaged                       bool
	manifest, requirements, values *source.File
	defaults                       map[string]any
}

// Load reads a target. stdin is read only for the path Stdin.
func Load(target Target, stdin io.Reader) (*Input, error) {
	in := &Input{Target: target, origins: map[*common.File]*origin{}, templates: map[*common.File]*source.Template{}}
	var err error
	if target.plain {
		err = in.loadPlain(stdin)
	} else {
		in.root, err = in.loadChart(target.Path, nil)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", target.Path, cause(err))
	}
	return in, nil
}

func (in *Input) loadPlain(reader io.Reader) error {
	name := "<stdin>"
	if in.Path != Stdin {
		file, err := os.Open(in.Path)
		if err != nil {
			return err
		}
		defer file.Close()
		name, reader = in.Path, file
	}
	data, err := io.ReadAll(io.LimitReader(reader, maxPlainSize+1))
	switch {
	case err != nil:
		return err
	case len(data) > maxPlainSize:
		return fmt.Errorf("larger than %d MiB, the limit for a template", maxPlainSize>>20)
	case bytes.IndexByte(data, 0) >= 0:
		return errors.New("neither a chart nor a Go template: it is not UTF-8 text")
	case !bytes.Contains(data, []byte("{{")):
		return errors.New("neither a chart nor a Go template: it has no {{ action }}, and no Chart.yaml is above it")
	}
	in.template = source.Parse(&source.File{Path: name, Text: strings.TrimPrefix(string(data), "\ufeff")})
	return nil
}

// loadChart loads a folder or an archive. loading lists the folders that wait for it as a file:// dependency.
func (in *Input) loadChart(location string, loading []os.FileInfo) (*helmchart.Chart, error) {
	info, err := os.Stat(location)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(loading, func(outer os.FileInfo) bool { return os.SameFile(outer, info) }) {
		return nil, errors.New("the chart depends on itself")
	}
	c, err := loader.Load(location)
	if info.IsDir() && in.edits != nil {
		c, err = in.loadEdited(location, c, err)
	}
	if err != nil {
		return nil, err
	}
	if !info.IsDir() {
		location = path.Join(location, c.Name())
	}
	return c, in.adopt(c, location, !info.IsDir(), append(loading, info))
}

// adopt parses the files of a chart and its subcharts, and adds its file:// dependencies.
func (in *Input) adopt(c *helmchart.Chart, dir string, packaged bool, loading []os.FileInfo) error {
	sourceOf := func(f *common.File) *source.File {
		if f == nil {
			return nil
		}
		return &source.File{Path: path.Join(dir, f.Name), Text: string(f.Data)}
	}
	if rawFile(c, manifestName) == nil {
		return fmt.Errorf("%s has no %s", dir, manifestName)
	}
	in.origins[rawFile(c, manifestName)] = &origin{
		dir: dir, packaged: packaged, defaults: c.Values,
		manifest:     sourceOf(rawFile(c, manifestName)),
		requirements: sourceOf(rawFile(c, "requirements.yaml")),
		values:       sourceOf(rawFile(c, "values.yaml")),
	}
	for _, f := range c.Templates {
		if runs(c, f) {
			in.templates[f] = source.Parse(sourceOf(f))
		}
	}
	// Helm's order is that of a Go map.
	slices.SortFunc(c.Dependencies(), func(a, b *helmchart.Chart) int {
		return strings.Compare(a.Name()+" "+a.Metadata.Version, b.Name()+" "+b.Metadata.Version)
	})
	for _, sub := range c.Dependencies() {
		folder, inArchive := subchartFolder(c, sub)
		if err := in.adopt(sub, path.Join(dir, folder), packaged || inArchive, loading); err != nil {
			return err
		}
	}
	if packaged {
		return nil
	}
	return in.addLocalDependencies(c, dir, loading)
}

// runs reports whether Helm parses a template: of a library that others use, it takes only the helpers.
func runs(c *helmchart.Chart, f *common.File) bool {
	return c.Metadata.Type != "library" || strings.HasPrefix(path.Base(f.Name), "_")
}

func (in *Input) addLocalDependencies(c *helmchart.Chart, dir string, loading []os.FileInfo) error {
	for _, dependency := range c.Metadata.Dependencies {
		folder, local := strings.CutPrefix(dependency.Repository, "file://")
		if !local || hasSubchart(c, dependency.Name) {
			continue
		}
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(dir, folder)
		}
		if !isChart(folder) {
			continue // reported as missing
		}
		if !filepath.IsAbs(in.Path) { // all files of an input are named alike
			folder = relative(folder)
		}
		sub, err := in.loadChart(filepath.ToSlash(filepath.Clean(folder)), loading)
		if err != nil {
			return fmt.Errorf("dependency %s: %w", dependency.Repository, err)
		}
		c.AddDependency(sub)
	}
	return nil
}

func hasSubchart(c *helmchart.Chart, name string) bool {
	return slices.ContainsFunc(c.Dependencies(), func(sub *helmchart.Chart) bool { return sub.Name() == name })
}

func rawFile(c *helmchart.Chart, name string) *common.File {
	if i := slices.IndexFunc(c.Raw, func(f *common.File) bool { return f.Name == name }); i >= 0 {
		return c.Raw[i]
	}
	return nil
}

// subchartFolder finds where a subchart lies in its parent, which need not be under its own name.
func subchartFolder(parent, sub *helmchart.Chart) (folder string, inArchive bool) {
	usual := "charts/" + sub.Name() + "-" + sub.Metadata.Version + ".tgz"
	archive, manifest := usual, rawFile(sub, manifestName)
	for _, f := range parent.Raw {
		if ok, _ := path.Match("charts/*/"+manifestName, f.Name); ok && manifest != nil && bytes.Equal(f.Data, manifest.Data) {
			return path.Dir(f.Name), false
		}
		if strings.HasPrefix(f.Name, "charts/"+sub.Name()) && path.Ext(f.Name) == ".tgz" && rawFile(parent, usual) == nil {
			archive = f.Name
		}
	}
	return path.Join(archive, sub.Name()), true
}
