package lsp

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/sourcegraph/jsonrpc2"

	"github.com/chartvet/chartvet/internal/chart"
)

// A workspace holds the open buffers, and each chart in which one has been open. Its maps have paths as keys.
type workspace struct {
	ctx      context.Context
	cancel   context.CancelFunc
	client   *client
	debounce time.Duration

	mu        sync.Mutex
	settings  settings
	buffers   map[string]*document
	spellings map[string]string // the client's URI of each file that it has opened
	owners    map[string]*unit  // of the buffers that have one
	units     map[string]*unit
	published map[string]publishParams
}

func newWorkspace(ctx context.Context, c *client, debounce time.Duration) *workspace {
	w := &workspace{
		client: c, debounce: debounce, buffers: map[string]*document{}, spellings: map[string]string{},
		owners: map[string]*unit{}, units: map[string]*unit{}, published: map[string]publishParams{},
	}
	w.ctx, w.cancel = context.WithCancel(ctx)
	return w
}

// current returns a file's buffer, its unit and that unit's latest run. Each may be nil.
func (w *workspace) current(name string) (*document, *unit, *run) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if u := w.owners[name]; u != nil {
		return w.buffers[name], u, u.run
	}
	return w.buffers[name], nil, nil
}

var bufferEvents = map[string]func(w *workspace, name string, params documentParams) error{
	"textDocument/didOpen":   (*workspace).opened,
	"textDocument/didChange": (*workspace).edited,
	"textDocument/didSave":   (*workspace).saved,
	"textDocument/didClose":  (*workspace).closed,
}

func (w *workspace) bufferEvent(r *jsonrpc2.Request) error {
	var params documentParams
	if err := decode(r, &params); err != nil {
		return err
	}
	name, ok := pathOf(params.TextDocument.URI)
	if !ok {
		return nil
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	return bufferEvents[r.Method](w, name, params)
}

func (w *workspace) opened(name string, params documentParams) error {
	item := params.TextDocument
	w.buffers[name], w.spellings[name] = newDocument(name, item.URI, &item.Version, item.Text), item.URI
	if last, ok := w.published[name]; ok {
		last.URI = "" // so that they are sent again: a client may drop diagnostics with the buffer
		w.published[name] = last
	}
	w.reread(0, name)
	return nil
}

func (w *workspace) edited(name string, params documentParams) error {
	if w.buffers[name] == nil {
		return errors.New(params.TextDocument.URI + " is not open")
	}
	w.buffers[name] = w.buffers[name].changed(params.TextDocument.Version, params.ContentChanges)
	for _, u := range w.units {
		if u.reads(name) {
			u.edited = name
			w.start(u, w.debounce)
		}
	}
	return nil
}

func (w *workspace) saved(name string, _ documentParams) error {
	w.reread(0, name)
	return nil
}

func (w *workspace) closed(name string, _ documentParams) error {
	delete(w.buffers, name)
	w.reread(0, name)
	return nil
}

func (w *workspace) filesChanged(r *jsonrpc2.Request) error {
	var params struct{ Changes []struct{ URI string } }
	if err := decode(r, &params); err != nil {
		return err
	}
	var names []string
	for _, change := range params.Changes {
		if name, ok := pathOf(change.URI); ok && !strings.Contains(name+"/", "/.git/") {
			names = append(names, name)
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.reread(w.debounce, names...)
	return nil
}

// reread loads again the units that some files or folders bear on. Charts may have come and gone with them.
func (w *workspace) reread(delay time.Duration, names ...string) {
	clear(w.owners)
	for name := range w.buffers {
		if root, plain := rootOf(name); root != "" {
			if w.units[root] == nil {
				w.units[root] = newUnit(root, plain)
			}
			w.owners[name] = w.units[root]
		}
		w.addConfiguration(name)
	}
	maps.DeleteFunc(w.units, func(_ string, u *unit) bool {
		gone := !w.isOpen(u) && (u.plain || !chart.IsFolder(u.root))
		if gone && u.run != nil {
			u.run.cancel()
		}
		return gone
	})
	for _, u := range w.units {
		if u.run == nil || slices.ContainsFunc(names, u.dependsOn) || w.isOpen(u) && u.released {
			u.disk++
			w.start(u, delay)
		}
	}
	w.publish()
}

func (w *workspace) isOpen(u *unit) bool {
	return u.configuration && w.buffers[u.root] != nil || slices.Contains(slices.Collect(maps.Values(w.owners)), u)
}

// buffersOf returns the buffers that a unit reads.
func (w *workspace) buffersOf(u *unit) map[string]*document {
	buffers := maps.Clone(w.buffers)
	maps.DeleteFunc(buffers, func(name string, _ *document) bool { return !u.reads(name) })
	return buffers
}

func (w *workspace) uri(name string) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.spelling(name)
}

func (w *workspace) spelling(name string) string {
	if uri, ok := w.spellings[name]; ok {
		return uri
	}
	return uriOf(name)
}
