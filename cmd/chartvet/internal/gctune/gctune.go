// Package gctune sets the garbage collector up for short runs, unless GOGC or GOMEMLIMIT does.
//
// It is a package so that it starts before Helm's, whose own start would set off a collection.
// Go starts packages in the order of their paths, once their imports have started.
package gctune

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// firstHeap holds all that nearly any one chart allocates, so such a run never collects.
	firstHeap = 128 << 20
	// minHeap is where Go starts the first collection at 100 percent.
	minHeap = 4 << 20
	// percent applies after that. It is high since most of what a run allocates lives to its end. A higher one saves no more.
	percent = 400
	// softLimit keeps a run over many charts under 1 GiB. One chart that needs more still gets it.
	softLimit = 768 << 20
)

func init() {
	askForHugePages()
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softLimit)
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(100 * firstHeap / minHeap)
		runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, percent) // runs after the next collection
	}
}
