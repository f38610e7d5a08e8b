package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"
)

// readCore reads a module with one package, in whose source ' stands for a backquote.
func readCore(t *testing.T, source string) (release, error) {
	t.Helper()
	folder := t.TempDir()
	if err := os.CopyFS(folder, fstest.MapFS{
		"core/v1/register.go": {Data: []byte(`package v1; const GroupName = ""`)},
		"core/v1/types.go":    {Data: []byte("package v1\n" + strings.ReplaceAll(source, "'", "`"))},
	}); err != nil {
		t.Fatal(err)
	}
	return readRelease(map[string]string{apiModule: folder})
}

func sameSpelling(a, b field) bool { return a.spelling == b.spelling }

func TestReadReleaseNamesFieldsAsJSONDoes(t *testing.T) {
	got, err := readCore(t, `
		type Pod struct {
			Hiding  *int32            'json:"name,omitempty"'
			Common                    'json:",inline"'
			Data    map[string][]byte 'json:"data"'
			Skipped string            'json:"-"'
			Untagged, hidden []Phase
		}
		type Common struct {
			Name  string 'json:"name"'
			Ready bool   'json:"ready"'
		}
		type Phase string
		type Unreached struct{}`)
	if err != nil {
		t.Fatal(err)
	}
	want := spellings{
		"v1.Pod":    {"name": "int32", "ready": "bool", "data": "{}bytes", "Untagged": "[]string"},
		"v1.Common": {"name": "string", "ready": "bool"},
	}
	if diff := cmp.Diff(untraited([]spellings{want})[0], got, cmp.Comparer(sameSpelling)); diff != "" {
		t.Error(diff)
	}
}

func TestReadReleaseRefusesToGuess(t *testing.T) {
	for source, want := range map[string]string{
		"type Pod struct{ A float64 }": "float64 is not known",
		"type Pod struct{ A Own }; type Own string; func (*Own) UnmarshalJSON([]byte) error": "Own is not known",
		`import "time"; type Pod struct{ A time.Time }`:                                      "time is outside",
	} {
		if _, err := readCore(t, source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got error %v, want %q", source, err, want)
		}
	}
}
