package history

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/Masterminds/semver/v3"
	"go.yaml.in/yaml/v3"

	"github.com/chartvet/chartvet/internal/bounded"
	"github.com/chartvet/chartvet/internal/checkout"
)

const maxManifest = 4 * bounded.MiB

type dependency struct{ Name, Version, Repository string }

// dependencies completes a copied chart, whose folder in the work tree is today.
func (k copier) dependencies(chart, today string) error {
	resolved := checkout.Relative(k.root.Name(), checkout.Resolve(filepath.Join(k.root.Name(), chart)))
	if k.charted[resolved] || !filepath.IsLocal(resolved) {
		return nil
	}
	k.charted[resolved] = true
	subcharts, _ := fs.ReadDir(k.root.FS(), path.Join(chart, "charts"))
	for _, sub := range subcharts {
		if err := k.dependencies(path.Join(chart, "charts", sub.Name()), path.Join(today, "charts", sub.Name())); err != nil {
			return err
		}
	}
	locked := k.declared(chart, "Chart.lock", "requirements.lock")
	for _, d := range k.declared(chart, "Chart.yaml", "requirements.yaml") {
		local := ""
		if folder, ok := strings.CutPrefix(d.Repository, "file://"); ok && !path.IsAbs(folder) {
			local = path.Join(chart, folder)
			if err := errors.Join(k.copy(local, 0), k.dependencies(local, path.Join(today, folder))); err != nil {
				return err
			}
		}
		if slices.ContainsFunc(subcharts, func(sub fs.DirEntry) bool { return sub.Name() == d.Name || d.versionIn(sub.Name()) != nil }) {
			continue
		}
		if err := k.rebuild(d, locked, local, chart, today); err != nil {
			return err
		}
	}
	return nil
}

// declared leaves a damaged file for the loader to report.
func (k copier) declared(chart string, files ...string) (all []dependency) {
	for _, name := range files {
		var manifest struct{ Dependencies []dependency }
		if file, err := k.root.Open(path.Join(chart, name)); err == nil {
			if data, err := bounded.Read(file, maxManifest); err == nil {
				_ = yaml.Unmarshal(data, &manifest)
			}
			file.Close()
		}
		all = append(all, manifest.Dependencies...)
	}
	return all
}

// rebuild stands in for 'helm dependency build', where that has run in the work tree and its archive is not committed.
// Otherwise all that rests on the dependency would differ between the two.
func (k copier) rebuild(d dependency, locked []dependency, local, chart, today string) error {
	fetched, _ := os.ReadDir(filepath.Join(k.top, today, "charts"))
	for _, archive := range fetched {
		version, file := d.versionIn(archive.Name()), filepath.Join(k.top, today, "charts", archive.Name())
		if version == nil || checkout.Folder(k.top).Check(file) != nil {
			continue
		}
		var data []byte
		var err error
		switch {
		case local != "": // today's archive has today's changes
			data, err = k.pack(local, d.Name)
		case d.admits(version, locked):
			data, err = bounded.ReadFile(file, maxCopied)
		}
		if data == nil || err != nil {
			continue // it counts as missing
		}
		if err := k.write(entry{name: path.Join(chart, "charts", archive.Name())}, data); err != nil {
			return err
		}
	}
	return nil
}

// versionIn returns nil unless a file is named as an archive of the dependency.
func (d dependency) versionIn(file string) *semver.Version {
	rest, named := strings.CutPrefix(file, d.Name+"-")
	rest, packed := strings.CutSuffix(rest, ".tgz")
	if version, err := semver.NewVersion(rest); named && packed && err == nil {
		return version
	}
	return nil
}

// admits reports whether the commit would have fetched a version.
func (d dependency) admits(version *semver.Version, locked []dependency) bool {
	wanted := slices.DeleteFunc(slices.Clone(locked), func(l dependency) bool { return l.Name != d.Name })
	if len(wanted) == 0 {
		wanted = []dependency{d}
	}
	return slices.ContainsFunc(wanted, func(w dependency) bool {
		constraint, err := semver.NewConstraint(w.Version)
		return w.Version == "" || err == nil && constraint.Check(version)
	})
}

// pack makes an archive of a copied chart. As in Helm, a link to a file becomes that file.
func (k copier) pack(chart, name string) ([]byte, error) {
	folder, err := fs.Sub(k.root.FS(), chart)
	if err != nil {
		return nil, err
	}
	var packed bytes.Buffer
	compressed := gzip.NewWriter(&packed)
	archive, left := tar.NewWriter(compressed), int(maxCopied)
	err = fs.WalkDir(folder, ".", func(file string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() {
			return err
		}
		data, err := fs.ReadFile(folder, file)
		if err != nil {
			return err
		}
		if left -= len(data); left < 0 {
			return tar.ErrWriteTooLong
		}
		if err = archive.WriteHeader(&tar.Header{Name: path.Join(name, file), Size: int64(len(data)), Mode: 0o644}); err == nil {
			_, err = archive.Write(data)
		}
		return err
	})
	err = errors.Join(err, archive.Close(), compressed.Close())
	return packed.Bytes(), err
}
