package lsp

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"
)

// watchProcess calls gone when a process ends. One that cannot be seen at first, as from a container, is not watched.
func watchProcess(ctx context.Context, id int, gone func()) {
	if id <= 0 || !isRunning(id) {
		return
	}
	go func() {
		for isRunning(id) {
			select {
			case <-ctx.Done():
				return
			case <-time.After(time.Second):
			}
		}
		gone()
	}()
}

// On Windows the search fails for a process that has ended; elsewhere the null signal does.
func isRunning(id int) bool {
	process, err := os.FindProcess(id)
	if err != nil {
		return false
	}
	defer func() { _ = process.Release() }()
	return !errors.Is(process.Signal(syscall.Signal(0)), os.ErrProcessDone)
}
