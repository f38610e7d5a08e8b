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
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/chartvet/chartvet/cmd/chartvet/internal/gctune"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/lsp"
	"github.com/chartvet/chartvet/parser"
)

// BenchmarkEdit times an edit to a template until its diagnostics arrive, and until all do, without the debounce, for each chart below CHARTS.
// The server runs in this process, so that its heap can be read. If HELM names a program, 'helm template' is timed too.
func BenchmarkEdit(b *testing.B) {
	benchmarkEdits(b, "templates/*.yaml", "{{/* %d */}}")
}

// BenchmarkHelperEdit is the same for a file of helpers.
func BenchmarkHelperEdit(b *testing.B) {
	benchmarkEdits(b, "templates/_*.tpl", "{{/* %d */}}")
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
	gctune.ForServer()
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
	e.settle()
	heap, cpu, start := liveHeap(), cpuTime(), time.Now()
	for b.Loop() {
		edit()
		b.StopTimer()
		e.settle()
		b.StartTimer()
	}
	runs := time.Duration(b.N)
	first, whole, cpu := b.Elapsed()/runs, time.Since(start)/runs, (cpuTime()-cpu)/runs
	b.ReportMetric(float64(whole), "whole-ns")
	b.ReportMetric(float64(cpu), "whole-cpu-ns")
	b.ReportMetric(heap, "MB-before")
	b.ReportMetric(liveHeap(), "MB-after")
	if helm, ok := timeHelm(dir); ok {
		b.ReportMetric(float64(helm), "helm-ns")
		b.ReportMetric(float64(first)/float64(helm), "of-helm")
		b.ReportMetric(float64(whole)/float64(helm), "whole-of-helm")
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

// timeHelm returns the median of five runs. It is not ok without HELM, or if Helm cannot render the chart.
func timeHelm(dir string) (median time.Duration, ok bool) {
	var times []time.Duration
	for range 5 {
		start := time.Now()
		if exec.Command(os.Getenv("HELM"), "template", dir).Run() != nil {
			return 0, false
		}
		times = append(times, time.Since(start))
	}
	slices.Sort(times)
	return times[len(times)/2], true
}
