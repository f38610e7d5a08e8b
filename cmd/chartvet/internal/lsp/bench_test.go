//go:build unix

package lsp_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/lsp"
	"github.com/chartvet/chartvet/parser"
)

// BenchmarkEdit times an edit to a template until its diagnostics arrive, without the debounce, for each chart below CHARTS.
// The server runs in this process, so that its heap can be read. If HELM names a program, 'helm template' is timed too.
func BenchmarkEdit(b *testing.B) {
	benchmarkEdits(b, "templates/*.yaml", "{{/* %d */}}")
}

// BenchmarkValuesEdit is the same for values.yaml, which makes the server load the chart again.
func BenchmarkValuesEdit(b *testing.B) {
	benchmarkEdits(b, "values.yaml", "# %d\n")
}

// BenchmarkCompletion times the completion of .Values. in a template, right after the edit that types it.
func BenchmarkCompletion(b *testing.B) {
	forEachChart(b, "templates/*.yaml", func(b *testing.B, dir, name string) { benchmarkCompletion(b, dir, name, "{{ .Values.") })
}

// BenchmarkKeyCompletion is the same for a key at the top of values.yaml.
func BenchmarkKeyCompletion(b *testing.B) {
	forEachChart(b, "values.yaml", func(b *testing.B, dir, name string) { benchmarkCompletion(b, dir, name, "a") })
}

// benchmarkCompletion lets each analysis end off the clock, so that no request finds what the one before has worked out.
func benchmarkCompletion(b *testing.B, dir, name, typed string) {
	e := serveHere(b, dir, lsp.DefaultDebounce).initialize(object{"textDocument": allCapabilities["textDocument"]})
	e.open(name)
	text := e.read(name)
	var times []time.Duration
	for b.Loop() {
		b.StopTimer()
		e.retype(name, text)
		e.settle()
		b.StartTimer()
		start := time.Now()
		e.change(name, replacement(at(0, 0), at(0, 0), typed+"\n"))
		e.ask("completion", name, object{"position": at(0, len(typed))}, new([]completion))
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	b.ReportMetric(float64(times[len(times)/2]), "median-ns")
	b.ReportMetric(float64(times[len(times)-1]), "worst-ns")
}

func benchmarkEdits(b *testing.B, pattern, insertion string) {
	forEachChart(b, pattern, func(b *testing.B, dir, name string) { benchmarkFile(b, dir, name, insertion) })
}

// forEachChart measures with the first file of each chart that matches a pattern.
func forEachChart(b *testing.B, pattern string, measure func(b *testing.B, dir, name string)) {
	if os.Getenv("GOGC") == "" {
		defer debug.SetGCPercent(debug.SetGCPercent(3200)) // as in the command
	}
	targets, errs := parser.Find([]string{cmp.Or(os.Getenv("CHARTS"), "../../../../testdata/example")})
	if errs != nil {
		b.Fatal(errs)
	}
	for _, target := range targets {
		dir, _ := filepath.Abs(target.Path)
		b.Run(filepath.Base(dir), func(b *testing.B) {
			files, _ := fs.Glob(os.DirFS(dir), pattern)
			if files == nil {
				files, _ = fs.Glob(os.DirFS(dir), "templates/*/*.yaml")
			}
			if files == nil {
				b.Skip("nothing to edit")
			}
			measure(b, dir, files[0])
		})
	}
}

func benchmarkFile(b *testing.B, dir, name, insertion string) {
	e := serveHere(b, dir, 0).initialize(object{"textDocument": allCapabilities["textDocument"]})
	e.open(name)
	end := at(0, 0)
	edit := func() {
		text := fmt.Sprintf(insertion, e.versions[name])
		e.change(name, replacement(at(0, 0), end, text))
		if end = at(0, len(text)); strings.HasSuffix(text, "\n") {
			end = at(1, 0)
		}
		for shown := new(0); shown == nil || *shown != e.versions[name]; shown = e.shown[e.uri(name)].Version {
			e.next()
		}
	}
	edit()
	edit()
	heap, cpu := liveHeap(), cpuTime()
	for b.Loop() {
		edit()
	}
	wall, cpu := b.Elapsed()/time.Duration(b.N), (cpuTime()-cpu)/time.Duration(b.N)
	b.ReportMetric(float64(cpu), "cpu-ns/op")
	b.ReportMetric(heap, "MB-before")
	b.ReportMetric(liveHeap(), "MB-after")
	if helmWall, helmCPU, ok := timeHelm(dir); ok {
		b.ReportMetric(float64(helmWall), "helm-ns")
		b.ReportMetric(float64(wall)/float64(helmWall), "of-helm")
		b.ReportMetric(float64(cpu)/float64(helmCPU), "of-helm-cpu")
	}
}

func liveHeap() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc) / 1e6
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only for bad arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// timeHelm returns the medians of three runs. It is not ok without HELM, or if Helm cannot render the chart.
func timeHelm(dir string) (wall, cpu time.Duration, ok bool) {
	var walls, cpus []time.Duration
	for range 3 {
		cmd, start := exec.Command(os.Getenv("HELM"), "template", dir), time.Now()
		if cmd.Run() != nil {
			return 0, 0, false
		}
		walls, cpus = append(walls, time.Since(start)), append(cpus, cmd.ProcessState.UserTime()+cmd.ProcessState.SystemTime())
	}
	slices.Sort(walls)
	slices.Sort(cpus)
	return walls[1], cpus[1], true
}
