package lsp

import (
	"context"
	"maps"
	"slices"
	"time"
)

// A run analyses one state of a unit.
type run struct {
	ctx      context.Context // ends when a newer run takes over
	cancel   context.CancelFunc
	buffers  map[string]*document
	disk     int
	edited   string
	settings settings

	done     chan struct{}
	snapshot *snapshot // set before done is closed; nil if no chart or template could be read
}

func (r *run) finished() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

// start replaces a unit's run. The caller holds the workspace's lock.
func (w *workspace) start(u *unit, delay time.Duration) {
	if u.run != nil {
		u.run.cancel()
	}
	r := &run{buffers: w.buffersOf(u), disk: u.disk, edited: u.edited, settings: w.settings, done: make(chan struct{})}
	r.ctx, r.cancel = context.WithCancel(w.ctx)
	u.run, u.released = r, false
	go func() {
		select {
		case <-r.ctx.Done():
		case <-time.After(delay):
			w.perform(u, r)
		}
	}()
}

func (w *workspace) perform(u *unit, r *run) {
	u.work.Lock()
	defer u.work.Unlock()
	if r.ctx.Err() != nil {
		return
	}
	s := newSnapshot(w, u.root, r.buffers)
	var diagnostics map[string][]diagnostic
	var early []diagnostic
	err := guarded(func() (err error) {
		if u.configuration {
			diagnostics, err = s.checkConfiguration(r.ctx, &u.loader, r)
			if s.loaded != nil {
				u.loaded.Store(new(s.loaded))
			}
		} else if err = u.loader.update(u, r); err == nil && u.loader.input != nil {
			s.loaded = loadedCharts{newLoadedChart(u.loader.input, 0)}
			u.loaded.Store(new(s.loaded))
			showEarly := func(found []diagnostic) {
				early = found
				w.publishEarly(u, r, found)
			}
			if err = s.analyze(r.ctx, &u.loader, r.edited, showEarly); err == nil {
				diagnostics = s.diagnostics()
			}
		}
		return err
	})
	if err != nil && r.ctx.Err() == nil {
		diagnostics, s.loaded = s.failure(err, u.plain), nil
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	if r.ctx.Err() != nil {
		return
	}
	for _, source := range u.loader.sources {
		if !slices.Contains(u.sources, source) {
			u.sources = append(u.sources, source)
		}
	}
	if !maps.Equal(r.buffers, w.buffersOf(u)) { // a dependency has come to light in which a buffer is open
		w.start(u, 0)
		return
	}
	u.diagnostics, u.failed, u.released = diagnostics, err != nil, !w.isOpen(u)
	if err == nil {
		u.late = lateOf(r, diagnostics, early)
	}
	if u.released {
		u.loader = loader{}
		u.loaded.Store(nil)
	} else if s.loaded != nil {
		r.snapshot = s
	}
	close(r.done)
	w.publish()
	w.client.refreshHints()
}
