package releases

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"helm.sh/helm/v4/pkg/helmpath"

	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/checkout"
	"github.com/chartvet/chartvet/internal/helmyaml"
	"github.com/chartvet/chartvet/internal/posix"
	"github.com/chartvet/chartvet/internal/source"
)

// A remoteChart is one that a release takes from a Helm repository or a registry.
type remoteChart struct {
	repository    string // empty if it is not known
	name, version string // the version may be a range, or empty for the newest
}

// A shelved chart has been pulled into a folder.
type shelved struct {
	path, name string
	version    *semver.Version
}

// helmCaches returns where Helm 3 and Helm 4 keep the charts that they have downloaded.
func helmCaches() []string {
	return []string{
		cmp.Or(os.Getenv("HELM_REPOSITORY_CACHE"), helmpath.CachePath("repository")),
		cmp.Or(os.Getenv("HELM_CONTENT_CACHE"), helmpath.CachePath("content")),
	}
}

// usePulledChart takes the newest version that fits from the first folder that has one.
func (o reading) usePulledChart(r *Release, wanted remoteChart) {
	versions, err := semver.NewConstraint(cmp.Or(wanted.version, "*"))
	if err != nil {
		r.Skipped = fmt.Sprintf("%q does not say which version of the chart %s it takes", wanted.version, wanted.name)
		return
	}
	folders := slices.Concat(o.finder.Charts, o.config.Charts())
	for _, folder := range slices.Concat(folders, helmCaches()) {
		for _, chart := range o.finder.shelf(folder) {
			if chart.name == path.Base(wanted.name) && versions.Check(chart.version) {
				r.Chart = chart.path
				return
			}
		}
	}
	r.Skipped = fmt.Sprintf("its chart %s is not in --charts or in Helm's cache", strings.TrimSpace(wanted.name+" "+wanted.version))
	r.Pull = wanted.pullInto(folders)
}

// shelf returns the charts below a folder, the newest first. What cannot be read is not among them.
func (f *Finder) shelf(folder string) []shelved {
	charts, known := f.shelves[folder]
	if known {
		return charts
	}
	add := func(name string, manifest []byte) {
		documents, _ := parse(name, source.Decode(manifest))
		for _, document := range documents {
			if version, err := semver.NewVersion(document.Get("version").Text()); err == nil {
				charts = append(charts, shelved{f.name(name), document.Get("name").Text(), version})
			}
		}
	}
	_ = filepath.WalkDir(folder+string(filepath.Separator), func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fs.SkipDir
		case entry.IsDir() && entry.Name() == ".git":
			return fs.SkipDir
		case entry.IsDir() && chart.IsFolder(name):
			manifest, _ := f.read(filepath.Join(name, chart.ManifestName))
			add(name, manifest)
			return fs.SkipDir
		case slices.Contains([]string{".tgz", ".chart"}, filepath.Ext(name)) && f.isFile(name) && checkout.CheckLinks(name) == nil:
			add(name, packagedManifest(name))
		}
		return nil
	})
	slices.SortStableFunc(charts, func(a, b shelved) int { return b.version.Compare(a.version) })
	f.shelves[folder] = charts
	return charts
}

// packagedManifest unpacks an archive only as far as its Chart.yaml, which Helm puts first. It returns nil if there is none.
func packagedManifest(name string) []byte {
	const maxUnpacked = 100 * bounded.MiB // as for a chart that is loaded
	file, err := os.Open(name)
	if err != nil {
		return nil
	}
	defer file.Close()
	unzipped, err := gzip.NewReader(file)
	if err != nil {
		return nil
	}
	for entries := tar.NewReader(io.LimitReader(unzipped, int64(maxUnpacked))); ; {
		header, err := entries.Next()
		if err != nil {
			return nil
		}
		if _, inChart, _ := strings.Cut(header.Name, "/"); inChart == chart.ManifestName {
			manifest, _ := bounded.Read(entries, helmyaml.MaxSize)
			return manifest
		}
	}
}

// plausibleWord matches what a name, a URL, a range of versions or a folder may be. Helm takes none of them for a flag.
var plausibleWord = regexp.MustCompile(`^[\w./<>=~^*][\w./:@+<>=~^*|, !-]*$`)

// pullInto returns a command that is safe to paste into a POSIX shell, or "" if there is none.
func (c remoteChart) pullInto(folders []string) string {
	repository, err := url.Parse(c.repository)
	if err != nil || repository.Host == "" {
		return ""
	}
	repository.User, repository.RawQuery = nil, "" // they may hold a password
	words := []string{c.name, "--repo", repository.String()}
	if repository.Scheme == "oci" {
		words = []string{repository.JoinPath(c.name).String()}
	}
	if c.version != "" {
		words = append(words, "--version", c.version)
	}
	if len(folders) > 0 {
		words = append(words, "--destination", folders[0])
	}
	for operand := range slices.Chunk(words, 2) {
		if !plausibleWord.MatchString(operand[0]) {
			return ""
		}
	}
	return "helm pull " + posix.Shell(words)
}
