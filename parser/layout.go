package parser

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	"helm.sh/helm/v4/pkg/chart/loader/archive"
	helmchart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"

	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/helmyaml"
	"github.com/chartvet/chartvet/internal/source"
)

// A layout says where the files of a chart and its subcharts lie, which Helm's loader does not keep.
type layout struct {
	location  string // the folder or the archive
	isArchive bool
	files     []*archive.BufferedFile // with those of subcharts
	subcharts []*layout
}

var yamlFiles = []string{chart.ManifestName, "Chart.lock", "values.yaml", "requirements.yaml", "requirements.lock"}

// survey finds the subcharts, and holds all that Helm would decode to the limits. depth counts the charts above.
func (t *intake) survey(l *layout, depth int) error {
	if depth > maxSubchartNest {
		return fmt.Errorf("%s: subcharts are nested deeper than the limit of %d levels", l.location, maxSubchartNest)
	}
	below := map[string]*layout{}
	for _, f := range l.files {
		rest, inCharts := strings.CutPrefix(f.Name, "charts/")
		if !inCharts {
			if err := t.admit(path.Join(l.location, f.Name), f); err != nil {
				return err
			}
			continue
		}
		name, inner, _ := strings.Cut(rest, "/")
		if strings.IndexAny(name, "_.") == 0 || path.Ext(rest) == ".prov" { // Helm leaves these alone
			continue
		}
		if below[name] == nil {
			below[name] = &layout{location: path.Join(l.location, "charts", name), isArchive: path.Ext(name) == ".tgz"}
		}
		if sub := below[name]; inner != "" || sub.isArchive {
			sub.files = append(sub.files, &archive.BufferedFile{Name: inner, Data: f.Data})
		}
	}
	for _, name := range slices.Sorted(maps.Keys(below)) {
		sub := below[name]
		err := t.quotas.subcharts.spend(sub.location, 1)
		if err == nil && sub.isArchive {
			sub.files, err = t.unpack(sub.location, sub.files[0].Data)
		}
		if err == nil {
			err = t.survey(sub, depth+1)
		}
		if err != nil {
			return err
		}
		l.subcharts = append(l.subcharts, sub)
	}
	return nil
}

func (t *intake) admit(name string, f *archive.BufferedFile) error {
	switch size := bounded.Size(len(f.Data)); {
	case slices.Contains(yamlFiles, f.Name):
		size, err := helmyaml.Size(name, f.Data)
		if err != nil {
			return err
		}
		return t.quotas.yaml.spend(name, size)
	case f.Name == "values.schema.json":
		return t.quotas.schemas.spend(name, size)
	case strings.HasPrefix(f.Name, "templates/"):
		if size > maxTemplateSize {
			return fmt.Errorf("%s: larger than the limit of %v", name, maxTemplateSize)
		}
		if source.IsUTF16(f.Data) && !strings.HasSuffix(name, "NOTES.txt") {
			return fmt.Errorf("%s: Helm cannot read a template in UTF-16; save the file as UTF-8", name)
		}
		return t.quotas.templates.spend(name, size)
	}
	return nil
}

// A placed chart is one that Helm has loaded, with its layout.
type placed struct {
	chart *helmchart.Chart
	*layout
}

// place finds where each subchart of c lies, and gives them a fixed order. Helm's is that of a Go map.
func (l *layout) place(c *helmchart.Chart) (all []placed) {
	same := func(a *archive.BufferedFile, b *common.File) bool {
		return a.Name == b.Name && bytes.Equal(a.Data, b.Data)
	}
	left := slices.Clone(c.Dependencies())
	for _, sub := range l.subcharts {
		i := slices.IndexFunc(left, func(c *helmchart.Chart) bool { return slices.EqualFunc(sub.files, c.Raw, same) })
		all = append(all, placed{left[i], sub})
		left = slices.Delete(left, i, i+1)
	}
	slices.SortStableFunc(all, func(a, b placed) int {
		return strings.Compare(a.chart.Name()+" "+a.chart.Metadata.Version, b.chart.Name()+" "+b.chart.Metadata.Version)
	})
	for i, sub := range all {
		c.Dependencies()[i] = sub.chart
	}
	return all
}

// firstFault loads one chart at a time, since Helm names no path, and picks among faulty subcharts at random.
func (l *layout) firstFault() error {
	own := slices.DeleteFunc(slices.Clone(l.files), func(f *archive.BufferedFile) bool { return strings.HasPrefix(f.Name, "charts/") })
	if _, err := loader.LoadFiles(own); err != nil {
		for _, f := range own {
			if cause, ok := strings.CutPrefix(err.Error(), "cannot load "+f.Name+": "); ok {
				return helmyaml.Fault(path.Join(l.location, f.Name), f.Data, cause)
			}
		}
		if invalid, ok := errors.AsType[helmchart.ValidationError](err); ok {
			return fmt.Errorf("%s: %s", path.Join(l.location, chart.ManifestName), string(invalid))
		}
		return fmt.Errorf("%s: %w", l.location, err)
	}
	for _, sub := range l.subcharts {
		if err := sub.firstFault(); err != nil {
			return err
		}
	}
	return nil
}
