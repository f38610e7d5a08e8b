// Package gctune sets the garbage collector up for short runs, unless GOGC or GOMEMLIMIT does.
//
// It is a package so that it starts before Helm's, whose own start would set off a collection.
// Go starts packages in the order of their paths, once their imports have started.
package gctune

import (
	"os"
	"runtime/debug"
)

const (
	// percent is high since most of what a run allocates lives to its end.
	percent = 4800
	// serverPercent is lower, as a server stays beside an editor and drops each analysis at the next edit.
	serverPercent = 400
	// softLimit keeps a run over many charts under 1 GiB. One chart that needs more still gets it.
	softLimit = 768 << 20
)

func init() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softLimit)
	}
	setPercent(percent)
}

// ForServer sets it up for a process that runs for long.
func ForServer() { setPercent(serverPercent) }

func setPercent(n int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(n)
	}
}
