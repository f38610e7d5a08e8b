package gctune

import (
	"runtime"
	"syscall"
)

// firstHeap is about what the largest charts need. Pages that are never used cost nothing.
const firstHeap = 192 << 20

// Page faults take a quarter of a run, and most systems give huge pages only to memory that asks for them.
// So a block is marked for them and freed again, and the heap grows into it.
func init() {
	if syscall.Madvise(make([]byte, firstHeap), syscall.MADV_HUGEPAGE) == nil {
		runtime.GC()
	}
}
