package main

import (
	"io"
	"strings"
	"testing"

	"github.com/chartvet/chartvet/analyzer"
	"github.com/chartvet/chartvet/cmd/chartvet/internal/config"
	"github.com/chartvet/chartvet/parser"
)

type faultyReader struct{}

func (faultyReader) Read([]byte) (int, error) { panic("a bug") }

func TestInternalFaultSparesOtherInputs(t *testing.T) {
	targets, errs := parser.Find([]string{parser.Stdin, "../../testdata/example"})
	a, err := analyzer.New(analyzer.Options{})
	if errs != nil || err != nil {
		t.Fatal(errs, err)
	}
	jobs := []job{{target: targets[0], config: &config.Config{}, analyzer: a}, {target: targets[1], config: &config.Config{}, analyzer: a}}
	r, errs := merge(analyzeEach(jobs, faultyReader{}, io.Discard))
	if len(errs) != 1 || !strings.HasPrefix(errs[0].Error(), "-: internal error in chartvet: a bug\n") {
		t.Errorf("the errors are %v", errs)
	}
	if len(r.Charts) != 1 || len(r.Findings) == 0 {
		t.Errorf("the report has %d charts and %d findings", len(r.Charts), len(r.Findings))
	}
}

func TestProgressIsWipedAtTheEnd(t *testing.T) {
	var screen strings.Builder
	p := progress{terminal: &screen, total: 3}
	for range 3 {
		p.advance()
	}
	if want := "\rchecked 1 of 3\rchecked 2 of 3\r              \r"; screen.String() != want {
		t.Errorf("got %q", screen.String())
	}
}
