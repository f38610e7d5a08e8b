package releases

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/config"
)

// TestFind runs testdata/*.txtar. The comment of each lists the releases below its folder apps, one a line.
func TestFind(t *testing.T) {
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		t.Run(filepath.Base(name), func(t *testing.T) {
			archive, err := txtar.ParseFile(name)
			if err != nil {
				t.Fatal(err)
			}
			archive.Files = append(archive.Files, txtar.File{Name: ".git/HEAD"}, txtar.File{Name: "app/Chart.yaml", Data: []byte("name: app\nversion: 1.0.0\n")})
			files, err := txtar.FS(archive)
			if err != nil {
				t.Fatal(err)
			}
			t.Chdir(t.TempDir())
			t.Setenv("HELM_REPOSITORY_CACHE", "none")
			t.Setenv("HELM_CONTENT_CACHE", "none")
			if err := os.CopyFS(".", files); err != nil {
				t.Fatal(err)
			}
			found, err := (&Finder{ConfigFor: new(config.Finder).For}).Find("apps")
			if err != nil {
				t.Fatal(err)
			}
			var got strings.Builder
			for _, r := range found {
				fmt.Fprintln(&got, strings.TrimSpace(describe(r)))
			}
			if got.String() != string(archive.Comment) {
				t.Errorf("got\n%s\nwant\n%s", &got, archive.Comment)
			}
		})
	}
}

func describe(r *Release) string {
	if r.Skipped != "" {
		return r.Title + " skipped. " + r.Pull
	}
	if _, err := r.Analyzer(r.Options); err != nil {
		return err.Error()
	}
	stack, _ := r.Options.Values.Stack()
	values, _ := json.Marshal(stack.Values())
	return fmt.Sprintf("%s as %s/%s: %s unknown %q", r.Title, r.Options.Namespace, r.Options.ReleaseName, values, stack.Unknown())
}
