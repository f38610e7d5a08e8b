//go:build !linux

package gctune

func askForHugePages() {}
