package history

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/chartvet/chartvet/internal/bounded"
)

// maxLinkChain ends a loop of links, as Linux does.
const maxLinkChain = 40

// A copier is one call of Copy. It writes through an os.Root, so no name or link of the commit can lead it elsewhere.
type copier struct {
	*Commit
	blobs            *blobReader
	visited, charted map[string]bool // by copy, and by dependencies
}

// copy writes a file or a folder. What the commit lacks, or what lies outside it, is left for the loader to miss.
func (k copier) copy(name string, links int) error {
	if k.visited[name] || links > maxLinkChain || !filepath.IsLocal(name) {
		return nil
	}
	k.visited[name] = true
	for above := name; above != "."; above = path.Dir(above) {
		if i, ok := k.find(above); ok {
			return k.copyEntry(k.entries[i], name[len(above):], links)
		}
	}
	for _, e := range k.below(name) {
		if err := k.copyEntry(e, "", links); err != nil {
			return err
		}
	}
	return nil
}

// copyEntry follows a link to the rest of a path that leads through it.
func (k copier) copyEntry(e entry, rest string, links int) error {
	if k.copied[e.name] && !e.link || slices.Contains(strings.Split(strings.ToLower(e.name), "/"), ".git") {
		return nil
	}
	data, err := k.blobs.read(e.id)
	if err == nil && !k.copied[e.name] {
		err = k.write(e, data)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", e.name, bounded.Cause(err))
	}
	if !e.link || path.IsAbs(string(data)) {
		return nil
	}
	return k.copy(path.Join(path.Dir(e.name), string(data), rest), links+1)
}

func (k copier) write(e entry, data []byte) error {
	if err := k.root.MkdirAll(path.Dir(e.name), 0o700); err != nil {
		return err
	}
	k.copied[e.name] = true
	// Where the system allows no links, git too writes a file in the place of one.
	if e.link && k.root.Symlink(string(data), e.name) == nil {
		return nil
	}
	return k.root.WriteFile(e.name, data, 0o600)
}
