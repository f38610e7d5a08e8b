// Package history gives charts and files as a git commit had them.
//
// It copies them to a temporary folder, where they load as any others do. It only reads the repository, and fetches nothing.
package history

import (
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/internal/checkout"
)

// A Ref is one commit in each repository that it is asked about. It is not safe for concurrent use.
type Ref struct {
	name    string
	commits map[string]*Commit // by the root of the work tree
	scratch *scratch
}

// Open takes anything that git reads as a commit. The copies last until Close.
func Open(ref string) (*Ref, error) {
	if ref == "" || strings.HasPrefix(ref, "-") {
		return nil, fmt.Errorf("%q is not the name of a commit", ref)
	}
	s, err := newScratch()
	if err != nil {
		return nil, err
	}
	return &Ref{ref, map[string]*Commit{}, s}, nil
}

// Close removes the copies.
func (r *Ref) Close() { r.scratch.remove() }

// Commit returns the commit in the repository that holds a chart or a file.
func (r *Ref) Commit(target string) (*Commit, error) {
	dir := checkout.Resolve(target)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		dir = filepath.Dir(dir)
	}
	top, err := topOf(dir)
	if err != nil {
		return nil, err
	}
	if top = checkout.Resolve(top); r.commits[top] != nil {
		return r.commits[top], nil
	}
	id, err := resolve(top, r.name)
	if err != nil {
		return nil, err
	}
	c := &Commit{id: id, top: top, renamed: renames(top, id), copied: map[string]bool{}}
	if c.entries, err = list(top, id); err != nil {
		return nil, err
	}
	if c.root, err = r.scratch.newRepository(); err != nil {
		return nil, err
	}
	r.commits[top] = c
	return c, nil
}

// A Commit is an earlier state of one repository. Within it, files are named from the root, with forward slashes.
type Commit struct {
	id      string
	top     string // the work tree
	root    *os.Root
	entries []entry
	renamed map[string]string
	copied  map[string]bool
}

// Copy returns the absolute path of a copy of what a chart or a file of the work tree was, or "" if it is new.
// It follows a rename, and brings along what the copy needs: the targets of links, and dependencies.
func (c *Commit) Copy(target string) (string, error) {
	name := checkout.Relative(c.top, checkout.Resolve(target))
	info, err := os.Stat(target)
	if err != nil || !filepath.IsLocal(name) {
		return "", err
	}
	marker := "" // the file that tells whether the commit has the target
	if info.IsDir() {
		marker = "Chart.yaml"
	}
	old, ok := c.formerName(name, marker)
	if !ok {
		return "", nil
	}
	blobs, err := openBlobs(c.top)
	if err != nil {
		return "", err
	}
	defer blobs.close()
	k := copier{c, blobs, map[string]bool{}, map[string]bool{}}
	if err = k.copy(old, 0); err == nil && info.IsDir() {
		err = k.dependencies(old, name)
	}
	return filepath.ToSlash(filepath.Join(c.root.Name(), old)), err
}

// CopyEach copies the files whose names are wanted.
func (c *Commit) CopyEach(wanted func(name string) bool) error {
	missing := slices.DeleteFunc(slices.Clone(c.entries), func(e entry) bool { return c.copied[e.name] || !wanted(e.name) })
	if len(missing) == 0 {
		return nil
	}
	blobs, err := openBlobs(c.top)
	if err != nil {
		return err
	}
	defer blobs.close()
	k := copier{c, blobs, map[string]bool{}, map[string]bool{}}
	for _, e := range missing {
		if err := k.copyEntry(e, "", 0); err != nil {
			return err
		}
	}
	return nil
}

// Folder returns where the copies are.
func (c *Commit) Folder() string { return c.root.Name() }

// Top returns the root of the work tree.
func (c *Commit) Top() string { return c.top }

// ShortID names the commit after its branch has moved on.
func (c *Commit) ShortID() string { return c.id[:12] }

// HasRebuilt reports whether a copied chart got dependencies that are not committed.
func (c *Commit) HasRebuilt(copied string) bool {
	charts := path.Join(checkout.Relative(c.root.Name(), copied), "charts")
	for name := range c.copied {
		if _, committed := c.find(name); !committed && path.Dir(name) == charts {
			return true
		}
	}
	return false
}

// Today returns the absolute path that a copied file has in the work tree, or would have if it were still there.
func (c *Commit) Today(copied string) string {
	name := checkout.Relative(c.root.Name(), copied)
	if renamed, ok := c.renamed[name]; ok {
		name = renamed
	}
	return filepath.Join(c.top, name)
}

// formerName lets a chart's renamed files vote, since git may pair any one of them with its like in another chart.
func (c *Commit) formerName(name, marker string) (best string, ok bool) {
	if _, ok := c.find(path.Join(name, marker)); ok {
		return name, true
	}
	votes := map[string]int{}
	for old, renamed := range c.renamed {
		if rest, inside := strings.CutPrefix(renamed+"/", name+"/"); inside {
			if dir, ok := strings.CutSuffix("./"+old+"/", "/"+rest); ok {
				votes[path.Clean(dir)]++
			}
		}
	}
	for _, old := range slices.Sorted(maps.Keys(votes)) {
		_, had := c.find(path.Join(old, marker))
		if _, err := os.Lstat(filepath.Join(c.top, old, marker)); had && err != nil && votes[old] > votes[best] {
			best = old
		}
	}
	return best, best != ""
}

// find returns the index of an entry, or where it would stand.
func (c *Commit) find(name string) (int, bool) {
	return slices.BinarySearchFunc(c.entries, name, func(e entry, name string) int { return strings.Compare(e.name, name) })
}

// below returns the entries in a folder, at any depth.
func (c *Commit) below(dir string) []entry {
	if dir == "." {
		return c.entries
	}
	start, _ := c.find(dir + "/")
	end, _ := c.find(dir + "0") // the character after the slash
	return c.entries[start:end]
}
