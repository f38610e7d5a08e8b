package lsp_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/lsp"
)

var binDir string

func TestMain(m *testing.M) {
	var err error
	if binDir, err = os.MkdirTemp("", "chartvet-lsp"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(binDir)
	m.Run()
}

// program builds the command, with the race detector if the tests have it.
var program = sync.OnceValues(func() (string, error) {
	info, _ := debug.ReadBuildInfo()
	race := slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
	cmd := exec.Command("go", "build", fmt.Sprint("-race=", race), "-buildvcs=false", "-ldflags=-w", "-o", binDir, "../..")
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w\n%s", err, out)
	}
	return filepath.Join(binDir, "chartvet"), nil
})

// A process is an editor whose server is the real command.
type process struct {
	*editor
	status func() int // waits for the end
}

const manifest = "apiVersion: v2\nname: app\nversion: 1.0.0\n"

// launch starts a server, elsewhere than the files. They are a txtar archive, and get a Chart.yaml if they have none.
func launch(t *testing.T, files string, flags ...string) process {
	t.Helper()
	name, err := program()
	if err != nil {
		t.Fatal(err)
	}
	t.Parallel()
	cmd := exec.Command(name, append([]string{"lsp", "--stdio", "--debounce=0"}, flags...)...)
	var stderr strings.Builder
	cmd.Dir, cmd.Stderr, cmd.Env = t.TempDir(), &stderr, append(os.Environ(), "GORACE=atexit_sleep_ms=0")
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	p := process{newEditor(t, t.TempDir(), in, out), sync.OnceValue(func() int {
		defer time.AfterFunc(patience, func() { _ = cmd.Process.Kill() }).Stop()
		_ = cmd.Wait() // the status says it all
		return cmd.ProcessState.ExitCode()
	})}
	t.Cleanup(func() {
		in.Close()
		if status := p.status(); status != 0 && status != 1 || strings.Contains(stderr.String(), "goroutine ") {
			t.Errorf("the server ended with status %d:\n%s", status, &stderr)
		}
	})
	if !strings.Contains(files, "Chart.yaml --") {
		p.write("Chart.yaml", manifest)
	}
	for _, f := range txtar.Parse([]byte(files)).Files {
		p.write(f.Name, string(f.Data))
	}
	return p
}

func start(t *testing.T, files string, flags ...string) *editor {
	t.Helper()
	return launch(t, files, flags...).initialize(allCapabilities)
}

// serveHere runs a server in this process.
func serveHere(tb testing.TB, dir string, debounce time.Duration) *editor {
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	tb.Cleanup(func() { in.Close() })
	go func() {
		defer serverOut.Close()
		_ = lsp.Serve(tb.Context(), serverIn, serverOut, lsp.Options{Debounce: debounce, Log: os.Stderr}) // it gets no shutdown
	}()
	return newEditor(tb, dir, in, out)
}

// settle waits until the charts of the open files are analysed: a request is answered after that is published.
func (e *editor) settle() {
	e.Helper()
	for name := range e.versions {
		e.ask("definition", name, object{"position": at(0, 0)}, new(any))
	}
}

// expect checks all that is shown, each diagnostic as "file range code".
func (e *editor) expect(want ...string) {
	e.Helper()
	e.settle()
	var got []string
	for uri, p := range e.shown {
		for _, d := range p.Diagnostics {
			got = append(got, strings.TrimSpace(fmt.Sprint(strings.TrimPrefix(uri, e.uri(".")+"/"), " ", d.Range, " ", d.Code)))
		}
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) {
		e.Fatalf("got diagnostics\n\t%s\nwant\n\t%s\nall: %+v", strings.Join(got, "\n\t"), strings.Join(want, "\n\t"), e.shown)
	}
}

func (e *editor) diagnostics(name string) []diagnostic {
	e.Helper()
	e.settle()
	return e.shown[e.uri(name)].Diagnostics
}

// configMap puts lines into a valid document, from line 4 on as the protocol counts.
func configMap(data string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n" + data + "\n"
}
