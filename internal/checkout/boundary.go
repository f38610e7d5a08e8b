package checkout

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Boundary is the folder that a stranger's links and paths must not lead out of.
type Boundary struct {
	dir  string // resolved
	name string // for messages
}

// Repository returns the boundary of the checkout that holds a path as it is written, if one does.
func Repository(path string) (Boundary, bool) {
	if root, ok := Root(path); ok {
		return Boundary{Resolve(root), "the repository"}, true
	}
	return Boundary{}, false
}

// Root returns the top folder of that checkout.
func Root(path string) (string, bool) {
	here := Resolve(".")
	if !filepath.IsAbs(path) {
		path = filepath.Join(here, path)
	}
	for _, root := range roots(here, path) {
		if filepath.IsLocal(Relative(root, path)) {
			return root, true
		}
	}
	return "", false
}

// Folder returns a boundary for files that are in no repository.
func Folder(dir string) Boundary {
	return Boundary{Resolve(dir), fmt.Sprintf("the folder %q, which is in no repository", filepath.ToSlash(dir))}
}

// Check fails if a path leads out of the boundary, or into a .git folder, where CI jobs keep their token.
// The error does not say where it leads.
func (b Boundary) Check(path string) error {
	inside := Relative(b.dir, Resolve(path))
	switch {
	case isBrokenLink(path): // writing to it would make a file elsewhere
		return errors.New("a broken symbolic link")
	case !filepath.IsLocal(inside):
		return errors.New("it leads out of " + b.name)
	case slices.ContainsFunc(strings.Split(inside, "/"), func(part string) bool { return strings.EqualFold(part, ".git") }):
		return errors.New("it leads into .git")
	}
	return nil
}

// CheckLinks fails if a file that seems to be in a repository is really elsewhere.
func CheckLinks(file string) error {
	repository, ok := Repository(file)
	if !ok {
		return nil
	}
	// A path with no link on it is what the user meant, even in .git.
	absolute, err := filepath.Abs(file)
	if err == nil && absolute == Resolve(file) && !isBrokenLink(file) {
		return nil
	}
	return repository.Check(file)
}

func isBrokenLink(path string) bool {
	_, followed := os.Stat(path)
	_, unfollowed := os.Lstat(path)
	return followed != nil && unfollowed == nil
}

// roots lists the folders that may be the root of a path's repository, likeliest first.
func roots(here, path string) []string {
	// The working directory's repository comes first, since the file may lie in a submodule of it.
	// A CI job without git gets its files with no .git beside them.
	all := []string{gitRoot(here), gitRoot(path), os.Getenv("GITHUB_WORKSPACE"), os.Getenv("CI_PROJECT_DIR")}
	return slices.DeleteFunc(all, func(root string) bool { return root == "" })
}
