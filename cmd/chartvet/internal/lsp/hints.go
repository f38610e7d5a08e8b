package lsp

import (
	"cmp"
	"context"
	"slices"
)

// inlayHints puts the versions that take a branch behind its action.
func (s *snapshot) inlayHints(_ context.Context, d *document, params documentParams) (any, error) {
	hints := []inlayHint{}
	for _, c := range s.conditionsIn(d) {
		hint := inlayHint{Position: d.rangeOf(c.Action).End, Label: c.Versions, PaddingLeft: true}
		if c.Versions != "" && params.Range.touches(textRange{hint.Position, hint.Position}) && !slices.Contains(hints, hint) {
			hints = append(hints, hint)
		}
	}
	slices.SortStableFunc(hints, func(a, b inlayHint) int { return cmp.Compare(d.index(a.Position), d.index(b.Position)) })
	return hints, nil
}
