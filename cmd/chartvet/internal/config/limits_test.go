package config

import (
	"os"
	"strings"
	"testing"
)

func TestExcessIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	for want, text := range map[string]string{
		"c.yaml: larger than the limit of 256 KiB":  strings.Repeat("#", 256<<10+1),
		"c.yaml:1: its YAML aliases make it larger": "exclude: &e [" + strings.Repeat("a,", 10_000) + "]\noverrides: [" + strings.Repeat("{paths: *e},", 10_000) + "]",
		"its YAML aliases":                          "overrides: &o [*o]",
		"exceeded max depth":                        "exclude: " + strings.Repeat("[", 100_000),
		"limit of 1000 combinations":                "exclude: ['" + strings.Repeat("{*,*}", 40) + "x']",
		"../values.yaml: it leads out of":           "values: [../values.yaml]",
	} {
		if err := os.WriteFile("c.yaml", []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load("c.yaml"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %.300v, want %q", err, want)
		}
	}
}
