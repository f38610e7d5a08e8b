package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/hex"
	"encoding/json"
	"errors"
	"flag"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/chartvet/chartvet/analyzer"
)

var update = flag.Bool("update", false, "rewrite the expected output in scripts")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"chartvet": main})
}

// TestScripts runs testdata/script/*.txtar. Scripts have the program chartvet and the commands below.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                "testdata/script",
		UpdateScripts:      *update,
		RequireUniqueNames: true,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status":       statusCommand,
			"pack":         packCommand,
			"resave":       resaveCommand,
			"unescape":     unescapeCommand,
			"fingerprints": fingerprintsCommand,
			"go-env":       goEnvCommand,
			"vet-tool":     vetToolCommand,
		},
	})
}

// statusCommand is "status N PROGRAM ARG...": like exec, but it tells one failing status from another.
func statusCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARG...")
	}
	got, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// packCommand is "pack ARCHIVE FOLDER": it writes what FOLDER holds to a .tgz.
func packCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: pack ARCHIVE FOLDER")
	}
	var data bytes.Buffer
	compressed := gzip.NewWriter(&data)
	archive := tar.NewWriter(compressed)
	ts.Check(errors.Join(archive.AddFS(os.DirFS(ts.MkAbs(args[1]))), archive.Close(), compressed.Close()))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), data.Bytes(), 0o644))
}

// unescapeCommand is "unescape FILE": it expands \xNN, so that scripts need no raw control characters.
func unescapeCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: unescape FILE")
	}
	text := hexEscape.ReplaceAllStringFunc(ts.ReadFile(args[0]), func(escape string) string {
		b, err := hex.DecodeString(escape[2:])
		ts.Check(err)
		return string(b)
	})
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(text), 0o644))
}

var hexEscape = regexp.MustCompile(`\\x[0-9a-f]{2}`)

// resaveCommand is "resave FORM FILE...": it saves files as another editor would.
func resaveCommand(ts *testscript.TestScript, negated bool, args []string) {
	forms := map[string]func(string) (string, error){
		"crlf":    func(text string) (string, error) { return strings.ReplaceAll(text, "\n", "\r\n"), nil }, //nolint:unparam // the others can fail
		"bom":     unicode.UTF8BOM.NewEncoder().String,
		"utf16le": unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String,
		"utf16be": unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String,
		"latin1":  charmap.ISO8859_1.NewEncoder().String,
	}
	if negated || len(args) < 2 || forms[args[0]] == nil {
		ts.Fatalf("usage: resave crlf|bom|utf16le|utf16be|latin1 FILE...")
	}
	for _, file := range args[1:] {
		text, err := forms[args[0]](ts.ReadFile(file))
		ts.Check(errors.Join(err, os.WriteFile(ts.MkAbs(file), []byte(text), 0o644)))
	}
}

// fingerprintsCommand is "fingerprints FILE": it lists those of the JSON report on stdout, and fails if one repeats.
func fingerprintsCommand(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 1 {
		ts.Fatalf("usage: fingerprints FILE")
	}
	var report analyzer.Report
	ts.Check(json.Unmarshal([]byte(ts.ReadFile("stdout")), &report))
	var all []string
	for _, f := range report.Findings {
		if slices.Contains(all, f.Fingerprint) {
			ts.Fatalf("two findings have the fingerprint %q", f.Fingerprint)
		}
		all = append(all, f.Fingerprint)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Join(all, "\n")+"\n"), 0o644))
}
