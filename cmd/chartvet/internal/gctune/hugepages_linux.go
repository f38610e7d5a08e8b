package gctune

import (
	"runtime"
	"runtime/debug"
	"syscall"
)

// A large chart spends a seventh of its time on the first touch of each page of the heap. Many kernels give huge pages only on request,
// and Go does not ask. So the heap is grown once, untouched, and marked; a collection then frees that room for use.
func askForHugePages() {
	const small = 12 << 20                           // what a small chart needs, for which a huge page would be a waste
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // or growing it would collect too
	heap := make([]byte, firstHeap)
	_ = syscall.Madvise(heap[small:], syscall.MADV_HUGEPAGE) // it is only a hint
	runtime.GC()
}
