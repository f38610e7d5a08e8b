// Package checkout gives the paths in a report a meaning that does not depend on the working directory.
package checkout

import (
	"os"
	"path/filepath"
)

// Resolve returns the absolute path without symbolic links. The end of the path need not exist: it may lie in an archive.
func Resolve(path string) string {
	if !filepath.IsAbs(path) {
		// The system reads ".." from the real working directory, and filepath.Abs from $PWD.
		if here, err := filepath.Abs("."); err == nil {
			path = filepath.Join(followLinks(here), path)
		}
	}
	return followLinks(path)
}

func followLinks(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if dir := filepath.Dir(path); dir != path {
		return filepath.Join(followLinks(dir), filepath.Base(path))
	}
	return path
}

// Relative returns a path as seen from dir, with forward slashes. Both are absolute.
func Relative(dir, path string) string {
	if relative, err := filepath.Rel(dir, path); err == nil {
		path = relative
	}
	return filepath.ToSlash(path)
}

// FromRoot returns a file's path from the root of its repository, or from the working directory if it is in none.
func FromRoot(file string) string {
	here, path := Resolve("."), Resolve(file)
	for _, root := range roots(here, path) {
		if relative := Relative(Resolve(root), path); filepath.IsLocal(relative) {
			return relative
		}
	}
	return Relative(here, path)
}

func gitRoot(dir string) string {
	for ; ; dir = filepath.Dir(dir) {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
}
