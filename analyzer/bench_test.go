package analyzer_test

import (
	"cmp"
	"os"
	"testing"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/parser"
)

// BenchmarkCheck loads and analyses each chart below the folder that CHARTS names, or the example chart.
func BenchmarkCheck(b *testing.B) {
	targets, errs := parser.Find([]string{cmp.Or(os.Getenv("CHARTS"), "../testdata/example")})
	if errs != nil {
		b.Fatal(errs)
	}
	a, err := analyzer.New(analyzer.Options{})
	if err != nil {
		b.Fatal(err)
	}
	b.ReportAllocs()
	for b.Loop() {
		for _, target := range targets {
			input, err := parser.Load(target, nil)
			if err != nil {
				b.Fatal(err)
			}
			if _, err := a.Analyze(input); err != nil {
				b.Fatal(err)
			}
		}
	}
}
