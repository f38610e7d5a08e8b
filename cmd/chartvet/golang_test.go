package main

import (
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// goEnvCommand is "go-env": it gives a script the user's build cache, so that the standard library is not compiled again.
func goEnvCommand(ts *testscript.TestScript, _ bool, _ []string) {
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	ts.Check(err)
	ts.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
	ts.Setenv("GOPATH", filepath.Join(ts.Getenv("TMPDIR"), "gopath"))
}

// vetToolCommand is "vet-tool NAME": it sets a variable to the path of chartvet.
func vetToolCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: vet-tool NAME")
	}
	tool, err := exec.LookPath("chartvet")
	ts.Check(err)
	ts.Setenv(args[0], tool)
}
