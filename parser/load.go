package parser

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"helm.sh/helm/v4/pkg/chart/common"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/checkout"
	"github.com/chartvet/chartvet/internal/source"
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
	dir                                    string
	packaged, unbuilt                      bool
	manifest, requirements, values, schema *source.File
	defaults                               map[string]any
	crds                                   map[string]*source.Template // by their names in the chart
	trials                                 func() []map[string]any
}

func (in *Input) originOf(c *helmchart.Chart) *origin {
	return in.origins[rawFile(c, chart.ManifestName)]
}

// Load reads a target. stdin is read only for the path Stdin.
func Load(target Target, stdin io.Reader) (in *Input, err error) {
	in = &Input{Target: target}
	if target.plain {
		in.template, err = loadPlain(target.Path, stdin)
	} else {
		err = in.loadRoot()
	}
	if err != nil {
		return nil, err
	}
	return in, nil
}

// An intake is the loading of one chart with all its dependencies.
type intake struct {
	*Input
	quotas quotas
	// links is where the symbolic links of the chart at hand may lead.
	links   checkout.Boundary
	waiting []fs.FileInfo // the charts that need the one at hand as a file:// dependency
	// The templates are parsed last, all at once.
	unparsed []*common.File
	sources  []*source.File
}

func (in *Input) loadRoot() (err error) {
	defer recoverInto(&err, in.Path)
	earlier := map[string]*source.Template{}
	for _, parsed := range in.templates {
		earlier[parsed.Path] = parsed
	}
	in.origins, in.templates = map[*common.File]*origin{}, map[*common.File]*source.Template{}
	t := &intake{Input: in, quotas: newQuotas(), links: in.boundary()}
	if err := t.links.Check(in.Path); err != nil {
		return fmt.Errorf("%s: %w", in.Path, err)
	}
	if in.root, err = t.loadChart(in.Path, 0); err != nil {
		return err
	}
	parsed, err := parseAll(t.sources, earlier)
	if err != nil {
		return err
	}
	for i, f := range t.unparsed {
		in.templates[f] = parsed[i]
	}
	_, err = in.checkBulk(in.root, 0)
	return err
}

// recoverInto turns a panic into an error, so that one input does not take the others with it.
func recoverInto(err *error, name string) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("%s: internal error in chartvet: %v\n%s", name, r, debug.Stack())
	}
}

// loadChart loads a folder or an archive. depth counts the charts above it.
func (t *intake) loadChart(location string, depth int) (*helmchart.Chart, error) {
	info, err := os.Stat(location)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", location, bounded.Cause(err))
	}
	if slices.ContainsFunc(t.waiting, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) }) {
		return nil, fmt.Errorf("%s: the chart depends on itself", location)
	}
	l, err := t.read(location, info)
	if err == nil {
		err = t.survey(l, depth)
	}
	if err != nil {
		return nil, err
	}
	c, err := loader.LoadFiles(l.files)
	if err != nil {
		return nil, cmp.Or(l.firstFault(), fmt.Errorf("%s: %w", location, err))
	}
	t.waiting = append(t.waiting, info)
	defer func() { t.waiting = t.waiting[:len(t.waiting)-1] }()
	return c, t.adopt(c, l, location, false, depth)
}

func (t *intake) read(location string, info fs.FileInfo) (*layout, error) {
	if info.IsDir() {
		files, err := t.readFolder(location, info)
		return &layout{location: location, files: t.edited(location, files)}, err
	}
	data, err := bounded.ReadFile(location, maxChartSize)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", location, err)
	}
	files, err := t.unpack(location, data)
	return &layout{location: location, isArchive: true, files: files}, err
}

// adopt names the files of a chart and its subcharts, and adds its file:// dependencies.
func (t *intake) adopt(c *helmchart.Chart, l *layout, dir string, packaged bool, depth int) error {
	if rawFile(c, chart.ManifestName) == nil {
		return fmt.Errorf("%s has no %s", dir, chart.ManifestName)
	}
	if l.isArchive {
		dir, packaged = path.Join(dir, c.Name()), true
	}
	textOf := func(name string) *source.File {
		if f := rawFile(c, name); f != nil {
			return &source.File{Path: path.Join(dir, name), Text: source.Decode(f.Data)}
		}
		return nil
	}
	from := &origin{
		dir: dir, packaged: packaged, defaults: c.Values, crds: map[string]*source.Template{},
		manifest: textOf(chart.ManifestName), requirements: textOf("requirements.yaml"), values: textOf("values.yaml"), schema: textOf("values.schema.json"),
	}
	links := t.links
	from.trials = sync.OnceValue(func() []map[string]any { return readTrials(c, from, links) })
	t.origins[rawFile(c, chart.ManifestName)] = from
	for _, f := range c.Files {
		if isCRDFile(f.Name) {
			from.crds[f.Name] = headsOf(textOf(f.Name))
		}
	}
	for _, f := range c.Templates {
		if !runs(c, f) {
			continue
		}
		file := &source.File{Path: path.Join(dir, f.Name), Text: string(f.Data)}
		if err := t.quotas.actions.spend(file.Path, bounded.Size(actionsSize(file))); err != nil {
			return err
		}
		t.unparsed, t.sources = append(t.unparsed, f), append(t.sources, file)
	}
	for _, sub := range l.place(c) {
		if err := t.adopt(sub.chart, sub.layout, path.Join(dir, "charts", path.Base(sub.location)), packaged, depth+1); err != nil {
			return err
		}
	}
	if packaged {
		return nil
	}
	return t.addLocalDependencies(c, dir, depth)
}

// runs reports whether Helm parses a template: of a library that others use, it takes only the helpers.
func runs(c *helmchart.Chart, f *common.File) bool {
	return c.Metadata.Type != "library" || strings.HasPrefix(path.Base(f.Name), "_")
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
