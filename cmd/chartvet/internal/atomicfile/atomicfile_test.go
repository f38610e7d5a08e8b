//go:build unix

package atomicfile

import (
	"os"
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

func TestReplaceKeepsTheOwner(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a file away")
	}
	const owner, colleague, group = 1234, 1235, 5678
	for who, user := range map[string]int{"root": 0, "a colleague": colleague} {
		t.Run(who, func(t *testing.T) {
			t.Chdir(t.TempDir())
			must(t, os.Chmod(".", 0o777))
			must(t, os.WriteFile("a.yaml", []byte("a longer text"), 0o600))
			must(t, os.Chmod("a.yaml", 0o666))
			if err := os.Chown("a.yaml", owner, group); err != nil {
				t.Skip(err)
			}
			must(t, syscall.Seteuid(user))
			err := Replace("a.yaml", []byte("new"))
			must(t, syscall.Seteuid(0))
			must(t, err)
			info, err := os.Stat("a.yaml")
			must(t, err)
			data, _ := os.ReadFile("a.yaml")
			files, _ := os.ReadDir(".")
			if stat := info.Sys().(*syscall.Stat_t); stat.Uid != owner || stat.Gid != group || info.Mode() != 0o666 || string(data) != "new" || len(files) != 1 {
				t.Errorf("got %d:%d %v with %q, among %v", stat.Uid, stat.Gid, info.Mode(), data, files)
			}
		})
	}
}

func TestHelmWouldNotRunALeftover(t *testing.T) {
	dir, name := filepath.Split(temporaryName("templates/web/a.yaml"))
	if dir != "templates/web/" || !strings.HasPrefix(name, "_") || name < "_zz.tpl" {
		t.Errorf("got %s%s", dir, name)
	}
}
