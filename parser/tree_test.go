package parser

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// A tree gives the content of files by path. "-> target" makes a symbolic link.
type tree map[string]string

func manifest(name string, more ...string) string {
	return "apiVersion: v2\nname: " + name + "\nversion: 1.0.0\n" + strings.Join(more, "\n")
}

func localDependency(name, folder string) string {
	return fmt.Sprintf("dependencies:\n- name: %s\n  version: 1.0.0\n  repository: file://%s", name, folder)
}

// enter writes the files, with a chart in app/, to a new working directory.
func (files tree) enter(t testing.TB) {
	t.Helper()
	t.Chdir(t.TempDir())
	t.Setenv("GITHUB_WORKSPACE", "")
	t.Setenv("CI_PROJECT_DIR", "")
	all := tree{"app/Chart.yaml": manifest("app")}
	maps.Copy(all, files)
	for name, text := range all {
		must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		if target, isLink := strings.CutPrefix(text, "-> "); !isLink {
			must(t, os.WriteFile(name, []byte(text), 0o644))
		} else if err := os.Symlink(target, name); err != nil {
			t.Skip(err)
		}
	}
}

// packed returns the files as a .tgz.
func (files tree) packed() string {
	var data bytes.Buffer
	compressed, _ := gzip.NewWriterLevel(&data, gzip.BestSpeed)
	archive := tar.NewWriter(compressed)
	var err error
	for _, name := range slices.Sorted(maps.Keys(files)) {
		err = errors.Join(err, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(files[name])), Mode: 0o644}))
		_, written := archive.Write([]byte(files[name]))
		err = errors.Join(err, written)
	}
	if err = errors.Join(err, archive.Close(), compressed.Close()); err != nil {
		panic(err)
	}
	return data.String()
}

// numbered joins n copies of a format, each with its number.
func numbered(n int, format string) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, format, i, i+1)
	}
	return b.String()
}

func loadPath(path string) (*Input, error) {
	targets, errs := Find([]string{path})
	if errs != nil {
		return nil, errors.Join(errs...)
	}
	return Load(targets[0], nil)
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got %.400v, want an error with %q", err, part)
		}
	}
}
