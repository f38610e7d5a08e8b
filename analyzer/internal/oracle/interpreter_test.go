package oracle

import (
	"errors"
	"fmt"
	"text/template/parse"

	"github.com/chartvet/chartvet/analyzer/internal/bdd"
	"github.com/chartvet/chartvet/analyzer/internal/eval"
	"github.com/chartvet/chartvet/analyzer/internal/funcs"
	"github.com/chartvet/chartvet/analyzer/internal/inputs"
	"github.com/chartvet/chartvet/analyzer/internal/manifest"
	"github.com/chartvet/chartvet/analyzer/internal/run"
	"github.com/chartvet/chartvet/internal/chart"
	"github.com/chartvet/chartvet/internal/source"
	"github.com/chartvet/chartvet/parser"
)

// unknown stands in the interpreter's output for text that it does not work out.
const unknown = "\x00?\x00"

var classNames = map[funcs.Class]string{
	funcs.Refusal: refusal, funcs.Comparison: comparison, funcs.NilDereference: nilDereference,
	funcs.InvalidCall: invalidCall, funcs.UndefinedTemplate: undefinedTemplate,
}

// interpret runs the interpreter with all inputs fixed.
func interpret(input *parser.Input, in run.Input) (_ outcome, err error) {
	defer func() {
		if r := recover(); r != nil { // one row must not take the others with it
			err = fmt.Errorf("the interpreter panics: %v", r)
		}
	}()
	subject, err := run.NewSubject(input, inputs.Given{})
	if err != nil {
		return outcome{}, err
	}
	replay := subject.Replay(in)
	if replay == nil {
		return outcome{}, errors.New("the interpreter turns the values down")
	}
	for _, fault := range replay.Facts.Faults {
		if !fault.Legacy && fault.Guard == bdd.True {
			return outcome{stop: stopOf(fault)}, nil
		}
	}
	output := map[string]string{}
	for _, file := range replay.Facts.Outputs {
		if !file.Entry.IsCRD {
			output[file.Entry.Name] = manifest.Finished(file.Text, unknown)
		}
	}
	return outcome{output: output}, nil
}

func stopOf(fault *eval.Fault) *stop {
	s := &stop{class: classNames[fault.Class], message: oneLine(fault.Message)}
	add := func(at source.Site) {
		if at.File.Path != "" {
			line, _ := at.File.Position(int(at.Node.Position()))
			s.trace = append(s.trace, place{at.File.Path, line})
		}
	}
	for _, call := range fault.Calls {
		if call.At.Node.Type() != parse.NodeTemplate { // the action leaves no mark in Go's errors
			add(call.At)
		}
	}
	add(fault.At)
	s.shorten()
	return s
}

// useFilePaths puts paths in place of Helm's names, which go by a chart's name or alias and not by its folder.
func (s *stop) useFilePaths(input *parser.Input) error {
	if s == nil {
		return nil
	}
	release, err := input.WholeRelease(nil)
	if err != nil {
		return err
	}
	release.Root.Walk(func(c *chart.Chart, _ []string) {
		for _, t := range c.Templates {
			for i, at := range s.trace {
				if at.file == t.Name {
					s.trace[i].file = t.Path
				}
			}
		}
	})
	return nil
}
