package checkout

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestFromRoot(t *testing.T) {
	top := t.TempDir()
	t.Chdir(top)
	for _, dir := range []string{"repo/.git", "repo/charts/app", "repo/module/.git", "export/charts", "loose"} {
		if err := os.MkdirAll(dir, 0o700); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(os.Symlink("repo/charts", "shortcut"), os.Symlink("charts/app", "repo/alias")); err != nil {
		t.Skip(err)
	}
	t.Setenv("GITHUB_WORKSPACE", "")
	t.Setenv("CI_PROJECT_DIR", filepath.Join(top, "export"))
	for _, test := range []struct{ from, file, want string }{
		{"repo/charts/app", "a.yaml", "charts/app/a.yaml"},
		{"repo", "alias/x.tgz/x/a.yaml", "charts/app/x.tgz/x/a.yaml"},
		{"repo", "module/a.yaml", "module/a.yaml"},
		{"shortcut", "../a.yaml", "a.yaml"},
		{"loose", "../repo/charts/a.yaml", "charts/a.yaml"},
		{"export/charts", "a.yaml", "charts/a.yaml"},
		{"loose", "a.yaml", "a.yaml"},
	} {
		t.Chdir(filepath.Join(top, test.from))
		if got := FromRoot(test.file); got != test.want {
			t.Errorf("%s from %s: got %s, want %s", test.file, test.from, got, test.want)
		}
	}
}
