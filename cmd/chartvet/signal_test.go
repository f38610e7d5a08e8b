//go:build unix

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// wantSilentDeath waits for a command whose Stderr is a strings.Builder.
func wantSilentDeath(t *testing.T, cmd *exec.Cmd, signal syscall.Signal) {
	t.Helper()
	err := cmd.Wait()
	if stderr := cmd.Stderr.(*strings.Builder).String(); cmd.ProcessState.Sys().(syscall.WaitStatus).Signal() != signal || stderr != "" {
		t.Errorf("it ended with %v, and wrote %q", err, stderr)
	}
}

func TestClosedPipeLeavesWholeFiles(t *testing.T) {
	file := filepath.Join(t.TempDir(), "report.json")
	reader, writer, err := os.Pipe()
	must(t, err)
	defer writer.Close()
	must(t, reader.Close())
	cmd := exec.Command("chartvet", "../../testdata/example", "--output", "json="+file)
	cmd.Stdout, cmd.Stderr = writer, new(strings.Builder)
	must(t, cmd.Start())
	wantSilentDeath(t, cmd, syscall.SIGPIPE)
	if data, err := os.ReadFile(file); !json.Valid(data) {
		t.Errorf("the report is %q: %v", data, err)
	}
}

func TestInterruptLeavesNoFile(t *testing.T) {
	dir := t.TempDir()
	cmd := exec.Command("chartvet", "-", "--output", "json=report.json", "--write-baseline", "baseline.json")
	cmd.Dir, cmd.Stderr = dir, new(strings.Builder)
	stdin, err := cmd.StdinPipe()
	must(t, err)
	must(t, cmd.Start())
	_, err = stdin.Write(make([]byte, 1<<20)) // more than a pipe holds, so the program is at work when this returns
	must(t, err)
	must(t, cmd.Process.Signal(syscall.SIGTERM)) // a test in the background of a shell ignores SIGINT
	wantSilentDeath(t, cmd, syscall.SIGTERM)
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("it left %v", left)
	}
}
