package lsp

import (
	"context"
	"sync"

	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/parser"
)

// A loadedChart is a unit as it was read. It does not change, so it can be used while an analysis runs.
// Outside a chart, its release has no root.
type loadedChart struct {
	release func() (*chart.Release, error)
}

func newLoadedChart(input *parser.Input) *loadedChart {
	return &loadedChart{sync.OnceValues(func() (*chart.Release, error) {
		if input.Plain() != nil {
			return &chart.Release{}, nil
		}
		return input.WholeRelease(nil)
	})}
}

// lastLoaded returns the last state of a file's unit that could be read, or nil. It waits only if there has been none yet.
func (w *workspace) lastLoaded(ctx context.Context, name string) *loadedChart {
	for ctx.Err() == nil {
		_, u, r := w.current(name)
		if u == nil {
			return nil
		}
		if ended, loaded := r.finished(), u.loaded.Load(); loaded != nil || ended {
			return loaded
		}
		select {
		case <-ctx.Done():
		case <-r.ctx.Done():
		case <-r.done:
		}
	}
	return nil
}
