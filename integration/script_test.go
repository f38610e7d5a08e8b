//go:build integration

// Package integration installs chartvet in each documented way, with the real programs. 'make integration' runs it.
package integration

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// TestScripts runs testdata/*.txtar. $SOURCE is a git repository with a copy of the work tree, and $EXAMPLE a chart with errors.
func TestScripts(t *testing.T) {
	source := snapshot(t)
	vars := map[string]string{"GOPROXY": "off", "GOOS": runtime.GOOS, "GOARCH": runtime.GOARCH}
	// Scripts get a new home, but share Go's caches: a build from nothing takes minutes.
	if err := json.Unmarshal([]byte(run(t, "..", "go", "env", "-json", "GOCACHE", "GOMODCACHE")), &vars); err != nil {
		t.Fatal(err)
	}
	vars["SOURCE"], vars["EXAMPLE"] = source, filepath.Join(source, "testdata", "example")
	vars["HELM3"], vars["HELM4"] = os.Getenv("HELM3"), os.Getenv("HELM4")
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"action": actionCommand, "set-up": setUpCommand},
		Setup: func(env *testscript.Env) error {
			for name, value := range vars {
				env.Setenv(name, value)
			}
			env.Setenv("HOME", filepath.Join(env.WorkDir, "home"))
			return os.MkdirAll(env.Getenv("HOME"), 0o755)
		},
	})
}

// snapshot commits the work tree to a new repository, so that changes can be tested before they are committed.
func snapshot(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "chartvet")
	names := run(t, "..", "git", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	for name := range strings.SplitSeq(strings.TrimSuffix(names, "\x00"), "\x00") {
		if err := copyFile(filepath.Join("..", name), filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			t.Fatal(err)
		}
	}
	run(t, dir, "git", "init", "--quiet", "--initial-branch=main")
	run(t, dir, "git", "add", "--all")
	run(t, dir, "git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgSign=false", "commit", "--quiet", "--message=Snapshot")
	return dir
}

func copyFile(from, to string) error {
	info, err := os.Stat(from)
	if err != nil {
		return err
	}
	data, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o755); err != nil {
		return err
	}
	return os.WriteFile(to, data, info.Mode())
}

// run returns what a program prints, and ends the test if it fails.
func run(t *testing.T, dir, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return string(out)
}
