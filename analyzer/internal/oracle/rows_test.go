package oracle

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// TestRows renders each line of testdata/rows as the only manifest of testdata/chart. Helm supplies the expected result.
//
// A row that starts with "! " must stop Helm and any other must not, so that a slip in a row cannot hide the rest of it.
// One that starts with "~ " may leave text unknown. A ¶ is a line break, and a § starts a file that is rendered later.
func TestRows(t *testing.T) { eachRow(t, testRow) }

type row struct {
	text            string
	stops, mayGuess bool
}

func eachRow(t *testing.T, test func(*testing.T, files, row)) {
	base := readFiles(t, "testdata/chart")
	for name, text := range readFiles(t, "testdata/rows") {
		for i, line := range strings.Split(text, "\n") {
			if line == "" || strings.HasPrefix(line, "# ") {
				continue
			}
			var r row
			line, r.stops = strings.CutPrefix(line, "! ")
			r.text, r.mayGuess = strings.CutPrefix(line, "~ ")
			c := maps.Clone(base)
			for i, file := range strings.Split(strings.ReplaceAll(r.text, "¶", "\n"), "§") {
				c[fmt.Sprintf("templates/%c.yaml", 'z'-i)] = file // Helm goes backwards through the alphabet
			}
			t.Run(fmt.Sprintf("%s:%d", name, i+1), func(t *testing.T) { test(t, c, r) })
		}
	}
}

func testRow(t *testing.T, c files, r row) {
	in := on(30)
	in.Changes = map[string]any{"set": int64(3)}
	helm, ours, err := runBoth(c.write(t, t.TempDir()), in)
	if err != nil {
		t.Fatalf("%s\n%v", r.text, err)
	}
	if r.stops != (helm.stop != nil) || r.stops && helm.stop.class == syntax {
		t.Fatalf("%s\nthe row is at fault; Helm gives %v", r.text, helm.stop)
	}
	if diff := difference(helm, ours, func(string) bool { return r.mayGuess }); diff != "" {
		t.Errorf("%s\n%s", r.text, diff)
	}
}

func readFiles(t *testing.T, dir string) files {
	t.Helper()
	all := files{}
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(filepath.Join(dir, name))
		all[name] = string(data)
		return err
	}))
	return all
}
