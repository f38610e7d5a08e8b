package main

import (
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/mattn/go-isatty"
)

// A progress keeps one line of a terminal up to date. It is safe for concurrent use.
type progress struct {
	mu          sync.Mutex
	terminal    io.Writer
	done, total int
	width       int
}

// newProgress shows nothing unless w is a terminal and there are several inputs.
func newProgress(w io.Writer, total int) *progress {
	file, ok := w.(*os.File)
	if !ok || total < 2 || !isatty.IsTerminal(file.Fd()) && !isatty.IsCygwinTerminal(file.Fd()) {
		w = io.Discard
	}
	return &progress{terminal: w, total: total}
}

// advance counts one input, and wipes the line after the last. It needs no escape sequence, which not all terminals have.
func (p *progress) advance() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.done++; p.done == p.total {
		fmt.Fprintf(p.terminal, "\r%*s\r", p.width, "")
		return
	}
	line := fmt.Sprintf("checked %d of %d", p.done, p.total)
	p.width = len(line)
	fmt.Fprint(p.terminal, "\r"+line)
}
