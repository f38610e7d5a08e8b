package parser

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"helm.sh/helm/v4/pkg/chart/loader/archive"
	"helm.sh/helm/v4/pkg/ignore"

	"github.com/chartvet/chartvet/internal/bounded"
)

// A folderReader lists a chart's files for Helm's loader, whose own walk follows links anywhere and for ever.
type folderReader struct {
	*intake
	dir   string
	rules *ignore.Rules
	files []*archive.BufferedFile
}

func (t *intake) readFolder(dir string, info fs.FileInfo) ([]*archive.BufferedFile, error) {
	rules, err := t.ignoreRules(path.Join(dir, ignore.HelmIgnore))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path.Join(dir, ignore.HelmIgnore), err)
	}
	rules.AddDefaults()
	r := folderReader{intake: t, dir: dir, rules: rules}
	err = r.walk("", []fs.FileInfo{info})
	return r.files, err
}

func (t *intake) ignoreRules(file string) (*ignore.Rules, error) {
	if _, err := os.Stat(file); err != nil {
		return ignore.Empty(), nil //nolint:nilerr // as in Helm; the walk reports a broken link
	}
	if err := t.links.Check(file); err != nil {
		return nil, err
	}
	data, err := bounded.ReadFile(file, maxIgnoreSize)
	if err != nil {
		return nil, err
	}
	return ignore.Parse(bytes.NewReader(data))
}

// walk reads a folder, named from the chart's. open lists it and those above it.
func (r *folderReader) walk(folder string, open []fs.FileInfo) error {
	entries, err := os.ReadDir(path.Join(r.dir, folder))
	if err != nil {
		return fmt.Errorf("%s: %w", path.Join(r.dir, folder), bounded.Cause(err))
	}
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		file := path.Join(r.dir, name)
		if err := r.quotas.files.spend(file, 1); err != nil {
			return err
		}
		if isLink(entry) {
			if err := r.quotas.links.spend(file, 1); err != nil {
				return err
			}
		}
		info, err := r.inspect(name, entry, open)
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", file, bounded.Cause(err))
		case info == nil:
		case info.IsDir():
			err = r.walk(name, append(open, info))
		default:
			err = r.read(name, info)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// inspect returns what an entry is or leads to, or nil if it is no part of the chart.
func (r *folderReader) inspect(name string, entry fs.DirEntry, open []fs.FileInfo) (fs.FileInfo, error) {
	file := path.Join(r.dir, name)
	info, err := os.Stat(file)
	switch {
	case entry.Name() == ".git":
		return nil, nil
	case err != nil && isLink(entry):
		return nil, fmt.Errorf("a broken symbolic link: %w", bounded.Cause(err))
	case err != nil:
		return nil, err
	case r.rules.Ignore(name, info):
		return nil, nil
	case isLink(entry):
		if err := r.links.Check(file); err != nil {
			return nil, fmt.Errorf("the symbolic link is not followed: %w", err)
		}
	}
	switch {
	case !info.IsDir() && !info.Mode().IsRegular():
		return nil, bounded.ErrIrregular
	case info.IsDir() && slices.ContainsFunc(open, func(outer fs.FileInfo) bool { return os.SameFile(outer, info) }):
		return nil, errors.New("a loop of symbolic links: it leads to a folder that holds it")
	}
	return info, nil
}

// isLink includes the junctions of Windows, which Go calls irregular.
func isLink(entry fs.DirEntry) bool { return entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0 }

func (r *folderReader) read(name string, info fs.FileInfo) error {
	file := path.Join(r.dir, name)
	if err := r.quotas.size.spend(file, bounded.Size(info.Size())); err != nil {
		return err
	}
	data, err := bounded.ReadStream(file, maxChartSize)
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	r.files = append(r.files, &archive.BufferedFile{Name: name, ModTime: info.ModTime(), Data: bytes.TrimPrefix(data, []byte("\ufeff"))})
	return nil
}
