package lsp

import (
	"context"
	"slices"
	"sync"

	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/parser"
)

// A loadedChart is one as it was read. It does not change, so it can be used while an analysis runs.
type loadedChart struct {
	// line is where a release that installs it starts, in a file that may hold several. It is 0 elsewhere.
	line int
	// release has no root for a plain template.
	release func() (*chart.Release, error)
}

func newLoadedChart(input *parser.Input, line int) loadedChart {
	return loadedChart{line, sync.OnceValues(func() (*chart.Release, error) {
		if input == nil || input.Plain() != nil {
			return &chart.Release{}, nil
		}
		return input.WholeRelease(nil)
	})}
}

// loadedCharts are those of a unit. There is at least one.
type loadedCharts []loadedChart

// at returns the chart that a place in the unit's document belongs to.
func (all loadedCharts) at(p position) (*chart.Release, error) {
	for _, c := range slices.Backward(all) {
		if 0 < c.line && c.line <= int(p.Line)+1 {
			return c.release()
		}
	}
	return all[0].release()
}

// lastLoaded returns the last state of a file's unit that could be read, or nil. It waits only if there has been none yet.
func (w *workspace) lastLoaded(ctx context.Context, name string) *loadedCharts {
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
