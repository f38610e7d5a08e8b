//go:build unix

package parser

import (
	"os"
	"syscall"
	"testing"
)

// Opening a pipe that nobody writes to would hang these tests.
func TestPipeIsRefused(t *testing.T) {
	for pipe, path := range map[string]string{"app/values.yaml": "app", "app/.helmignore": "app", "a.tgz": "a.tgz"} {
		tree{}.enter(t)
		must(t, syscall.Mkfifo(pipe, 0o600))
		_, err := loadPath(path)
		wantError(t, err, pipe+": not a regular file")
	}
}

func TestLinkToDeviceIsRefused(t *testing.T) {
	tree{"app/values.yaml": "-> " + os.DevNull}.enter(t)
	_, err := loadPath("app")
	wantError(t, err, "app/values.yaml: the symbolic link is not followed")
}

// A shell gives -f <(…) as a pipe.
func TestValuesFromPipe(t *testing.T) {
	tree{}.enter(t)
	must(t, syscall.Mkfifo("pipe", 0o600))
	go func() { _ = os.WriteFile("pipe", []byte("a: 1"), 0o600) }()
	if values, err := (Values{Files: []string{"pipe"}}).Merge(); err != nil || values["a"] != 1.0 {
		t.Errorf("got %v, %v", values, err)
	}
}
