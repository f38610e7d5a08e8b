package lsp

import (
	"context"

	"github.com/sourcegraph/jsonrpc2"
)

// A query answers a request about an open document of a chart that could be analysed.
type query func(s *snapshot, ctx context.Context, d *document, params documentParams) (any, error)

// A handler answers a request about an open document.
type handler func(w *workspace, ctx context.Context, d *document, params documentParams) (any, error)

var handlers = map[string]handler{
	"textDocument/completion": (*workspace).complete,
	"textDocument/hover":      afterAnalysis((*snapshot).hover),
	"textDocument/definition": afterAnalysis((*snapshot).definition),
	"textDocument/references": afterAnalysis((*snapshot).references),
	"textDocument/inlayHint":  afterAnalysis((*snapshot).inlayHints),
	"textDocument/codeAction": afterAnalysis((*snapshot).codeActions),
}

func afterAnalysis(q query) handler {
	return func(w *workspace, ctx context.Context, d *document, params documentParams) (any, error) {
		return w.answer(ctx, q, d, params)
	}
}

var (
	errCancelled = &jsonrpc2.Error{Code: codeCancelled, Message: "the request was cancelled"}
	errModified  = &jsonrpc2.Error{Code: codeContentModified, Message: "the document has changed"}
)

// ask ties a request to the text that the client had when it asked, and answers in the background.
func (s *server) ask(ctx context.Context, conn *jsonrpc2.Conn, r *jsonrpc2.Request) error {
	var params documentParams
	if err := decode(r, &params); err != nil {
		return err
	}
	name, _ := pathOf(params.TextDocument.URI)
	d, _, _ := s.workspace.current(name)
	asked, cancel := context.WithCancel(s.workspace.ctx)
	s.pending.Store(r.ID, cancel)
	s.replies.Go(func() {
		defer cancel()
		var result any
		err := guarded(func() (err error) {
			if d != nil {
				result, err = handlers[r.Method](s.workspace, asked, d, params)
			}
			return err
		})
		if s.pending.Delete(r.ID); asked.Err() != nil {
			err = errCancelled
		}
		s.reply(ctx, conn, r, result, err)
	})
	return nil
}

func (s *server) cancelRequest(r *jsonrpc2.Request) error {
	var params struct{ ID signedID }
	if err := decode(r, &params); err != nil {
		return err
	}
	if cancel, ok := s.pending.Load(jsonrpc2.ID(params.ID)); ok {
		cancel.(context.CancelFunc)()
	}
	return nil
}

// answer starts again if another file changes meanwhile, since the question still stands.
func (w *workspace) answer(ctx context.Context, q query, d *document, params documentParams) (any, error) {
	for ctx.Err() == nil {
		now, u, r := w.current(d.file.Path)
		switch {
		case now != d:
			return nil, errModified
		case u == nil:
			return nil, nil
		}
		select {
		case <-ctx.Done():
		case <-r.ctx.Done():
		case <-r.done:
			if result, err := u.consult(ctx, r, q, d, params); r.ctx.Err() == nil {
				return result, err
			}
		}
	}
	return nil, ctx.Err()
}

// consult gives way to a newer run, which waits for the same lock.
func (u *unit) consult(ctx context.Context, r *run, q query, d *document, params documentParams) (any, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.ctx, cancel)()
	u.work.Lock()
	defer u.work.Unlock()
	if r.snapshot == nil || ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return q(r.snapshot, ctx, d, params)
}
