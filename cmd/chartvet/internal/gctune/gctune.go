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
	// firstPercent puts the first collection at 64 MiB, which most charts never reach.
	firstPercent = 1600
	laterPercent = 400
	// softLimit keeps a run over many charts under 1 GiB. One chart that needs more still gets it.
	softLimit = 768 << 20
)

func init() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softLimit)
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(firstPercent)
		runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, laterPercent)
	}
}
