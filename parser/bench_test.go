package parser

import (
	"cmp"
	"os"
	"testing"
)

// benchTargets returns the charts below the folder that CHARTS names, or the example chart.
func benchTargets(b *testing.B) []Target {
	targets, errs := Find([]string{cmp.Or(os.Getenv("CHARTS"), "../testdata/example")})
	if errs != nil {
		b.Fatal(errs)
	}
	b.ReportAllocs()
	return targets
}

func BenchmarkLoad(b *testing.B) {
	targets := benchTargets(b)
	for b.Loop() {
		for _, target := range targets {
			if _, err := Load(target, nil); err != nil {
				b.Fatal(err)
			}
		}
	}
}

// BenchmarkRelease measures what each replayed witness pays.
func BenchmarkRelease(b *testing.B) {
	var inputs []*Input
	for _, target := range benchTargets(b) {
		input, err := Load(target, nil)
		if err != nil {
			b.Fatal(err)
		}
		inputs = append(inputs, input)
	}
	for b.Loop() {
		for _, input := range inputs {
			if _, err := input.Releaser().Release(map[string]any{"enabled": true}); err != nil {
				b.Fatal(err)
			}
		}
	}
}
