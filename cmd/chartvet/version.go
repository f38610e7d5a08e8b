package main

import "runtime/debug"

// stampedVersion is set by 'make dist', through the linker.
var stampedVersion string

// version falls back on what Go recorded: the module's version, or the commit that was built.
func version() string {
	if stampedVersion != "" {
		return stampedVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
