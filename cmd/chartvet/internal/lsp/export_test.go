package lsp

import "context"

// No input is known to make the server panic, so the one that runs in the tests' process gets two methods that do.
func init() {
	handlers["test/panic"] = afterAnalysis(func(*snapshot, context.Context, *document, documentParams) (any, error) { panic("on purpose") })
	bufferEvents["test/breakAnalysis"] = func(w *workspace, name string, _ documentParams) error { //nolint:unparam // the table sets the type
		u := w.owners[name]
		u.loader.analyzer = nil
		w.start(u, 0)
		return nil
	}
}
