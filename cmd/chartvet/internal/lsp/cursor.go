package lsp

import (
	"github.com/chartvet/chartvet/cmd/chartvet/internal/symbols"
	"github.com/chartvet/chartvet/internal/chart"
)

// A cursor is a place in a document, with the helper or the values that are named there.
type cursor struct {
	*chart.Release
	index *symbols.Index
	names []symbols.Reference
	// onKey is set if it is on a key of a values file, and not in a template.
	onKey bool
}

func (s *snapshot) cursorAt(d *document, p position) (cursor, error) {
	release, err := s.loaded.at(p)
	if err != nil {
		return cursor{}, err
	}
	c, offset := cursor{Release: release}, d.offset(p)
	if release.Root != nil && holdsValues(d.file.Path) {
		if key, ok := keyAt(d.file, offset); ok {
			c.index, c.names, c.onKey = symbols.Of(release.Root, nil), []symbols.Reference{{At: key.at, Keys: key.path}}, true
			return c, nil
		}
	}
	c.index = symbols.Of(release.Root, symbols.ParseDraft(d.file))
	c.names = c.index.At(offset)
	return c, nil
}
