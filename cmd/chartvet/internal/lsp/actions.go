package lsp

import (
	"context"
	"maps"
	"slices"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/fix"
	"github.com/chartvet/chartvet/internal/terminal"
)

const quickFix = "quickfix"

// codeActions offers the fixes for the findings on the lines of a range. Each costs an analysis, so they are remembered.
func (s *snapshot) codeActions(ctx context.Context, d *document, params documentParams) (any, error) {
	actions := []codeAction{}
	if only := params.Context.Only; s.analysis == nil || len(only) > 0 && !slices.Contains(only, quickFix) && !slices.Contains(only, "") {
		return actions, nil
	}
	for _, f := range s.findings {
		if f.Location.File != d.file.Path {
			continue
		}
		_, shown := s.diagnostic(f)
		if shown.Range.End.Line < params.Range.Start.Line || shown.Range.Start.Line > params.Range.End.Line {
			continue
		}
		fixes, known := s.fixes[f.Fingerprint]
		if !known {
			if fixes = fix.Verified(ctx, s.analyzer, s.input, s.analysis.Report, f); ctx.Err() != nil {
				return nil, ctx.Err()
			}
			s.fixes[f.Fingerprint] = fixes
		}
		for _, offered := range fixes {
			if edit, ok := s.workspaceEdit(offered.Edits); ok {
				if offered.Unsafe {
					offered.Title += " (may change what renders)"
				}
				actions = append(actions, codeAction{terminal.Safe(offered.Title), quickFix, []diagnostic{shown}, edit})
			}
		}
	}
	return actions, nil
}

// workspaceEdit names the versions of the buffers if the client can check them, so that a late edit is turned down.
func (s *snapshot) workspaceEdit(edits []analyzer.Edit) (out workspaceEdit, ok bool) {
	byFile := map[string][]textEdit{}
	for _, edit := range edits {
		name := edit.Location.File
		if s.document(name) == nil {
			return out, false
		}
		byFile[name] = append(byFile[name], textEdit{s.document(name).rangeOf(edit.Location), edit.NewText})
	}
	out.Changes = map[string][]textEdit{}
	for _, name := range slices.Sorted(maps.Keys(byFile)) {
		if d := s.document(name); s.client.Workspace.WorkspaceEdit.DocumentChanges {
			out.DocumentChanges = append(out.DocumentChanges, documentEdit{versionedDocument{d.uri, d.version}, byFile[name]})
		} else {
			out.Changes[d.uri] = byFile[name]
		}
	}
	return out, true
}
